/* Starts processes, and builds their environments. */
#ifndef PROWL_CONTROL_SPAWN_H
#define PROWL_CONTROL_SPAWN_H

#include <sys/types.h>

#include "util/error.h"
#include "util/memory.h"

/* In place of a descriptor. */
enum { SPAWN_INHERIT = -1, SPAWN_NULL = -2 };

typedef struct {
    const char *path;
    char *const *arguments, *const *environment;
    const char *folder;
    int input, output, errors;
    bool owns_terminal; /* leads a new session, with `output` as its terminal */
    bool outlives;      /* us and our terminal; otherwise it gets SIGTERM if this process dies */

    /* If set, it runs while the child waits between fork and exec, and may call the start off. */
    bool (*hold)(void *context, pid_t pid, Error *err);
    void *context;
} Spawn;

/* Returns once the program is running, or -1 if it could not be started. */
pid_t spawn(const Spawn *how, Error *err);

/* Starts a process that is nobody's child, has no terminal, and has only these descriptors. */
bool spawn_detached(const char *path, char *const arguments[], int input, int output, Error *err);

/* A wait status as a shell reports it. */
int shell_status(int wait_status);

StringList environment_copy(void);
const char *environment_get(const StringList *environment, const char *name);
void environment_put(StringList *environment, const char *assignment);
void environment_set(StringList *environment, const char *name, const char *value);

/* Adds to the end of a variable that holds a list. */
void environment_append(StringList *environment, const char *name, const char *separator,
                        const char *item);

#endif
