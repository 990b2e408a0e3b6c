/* Starts processes. */
#ifndef PROWL_CONTROL_LAUNCH_SPAWN_H
#define PROWL_CONTROL_LAUNCH_SPAWN_H

#include <sys/types.h>

#include "util/error.h"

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

#endif
