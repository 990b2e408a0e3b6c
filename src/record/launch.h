/* Works out what a target is and how to start it. */
#ifndef PROWL_RECORD_LAUNCH_H
#define PROWL_RECORD_LAUNCH_H

#include "control/session/session.h"

typedef enum {
    PROGRAM_COMMAND,  /* a native program or a script */
    PROGRAM_ASSEMBLY, /* runs under mono */
    PROGRAM_PROJECT,  /* becomes one of the others once it is built */
    PROGRAM_SITE,
} ProgramKind;

typedef struct {
    const Target *target;
    ProgramKind kind;
    char *folder;           /* to start in */
    StringList environment; /* the recorders' part is added at the launch */
    char *file;             /* absolute: what the target names, or what was built from it */

    bool is_ready;        /* the rest is filled in */
    char *executable;     /* absolute */
    StringList arguments; /* from the zeroth */
    bool is_managed;      /* known to run on Mono */
    uint16_t port;        /* of a site */
    char *address;
} Program;

/* A command that has to run before the program can. */
typedef struct {
    StringList arguments;
    bool is_quiet;
} Chore;

/* Finds the target's file. Clear the program whatever the result. */
bool program_find(Program *program, const Session *session, const Target *target, Error *err);
void program_clear(Program *program);

/*
 * Either makes the program ready or asks for a chore. Run that, pass its exit status to
 * program_chore_done, and go on until it is ready. `scratch` is a private folder.
 */
bool program_prepare(Program *program, const char *scratch, Chore *chore, Error *err);
bool program_chore_done(Program *program, const char *scratch, int status, Error *err);

/* The absolute path of a command on the program's PATH, or NULL. The caller frees it. */
char *program_search(const Program *program, const char *command);

/* Makes it ready to run as `mono ASSEMBLY`; the caller adds the arguments. */
bool program_use_mono(Program *program, const char *assembly, Error *err);

#endif
