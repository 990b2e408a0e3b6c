/* A program on its way from what the user named to what is executed. */
#ifndef PROWL_RECORD_LAUNCH_H
#define PROWL_RECORD_LAUNCH_H

#include <stdint.h>

#include "util/error.h"
#include "util/memory.h"

/* All that it points to is its own, but for `command`. */
typedef struct {
    const StringList *command; /* as the user gave it */
    char *folder;              /* to start in */
    StringList environment;
    char *file;    /* absolute: what the command names, or what was built from it */
    uint16_t port; /* of a site; 0 until a free one is taken */

    const struct RecorderOps *runtime; /* the recorder that knows how to start it, or NULL */
    int chore_status;                  /* of the chore that was asked for last, or NO_CHORE */

    bool is_ready;        /* the rest is filled in */
    char *executable;     /* absolute */
    StringList arguments; /* from the zeroth */
    char *address;        /* that a site will answer at */
} Launch;

enum { NO_CHORE = -1 };

/* A command that has to run before the program can. */
typedef struct {
    StringList arguments;
    bool is_quiet;
} Chore;

/* Finds the file, given the first three fields. */
bool launch_find(Launch *launch, Error *err);
void launch_clear(Launch *launch);

/* As the user spelled it. */
static inline const char *launch_name(const Launch *launch)
{
    return launch->command->items[0];
}

/* The absolute path of a command on the program's PATH, or NULL. The caller frees it. */
char *launch_search(const Launch *launch, const char *command);

/* A shell, or env. */
bool is_starter(const char *program);

/* Whether it may only start other programs: a script, a shell or env. */
bool launch_is_script(const Launch *launch);

/* Makes it ready to run the file itself. */
bool launch_directly(Launch *launch, Error *err);

/* Checks that the port is free on the loopback address, or takes one that is. */
bool launch_choose_port(Launch *launch, Error *err);

/* Has it and its children load a library, in front of any other. */
void launch_preload(Launch *launch, const char *library);

/* Adds the user's arguments to those that are there. */
void launch_pass_arguments(Launch *launch);

#endif
