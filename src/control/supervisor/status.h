/* How a recording stands. Plain data, so that the keeper can send it as it is. */
#ifndef PROWL_CONTROL_SUPERVISOR_STATUS_H
#define PROWL_CONTROL_SUPERVISOR_STATUS_H

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

#include "util/error.h"

typedef enum {
    RUN_STARTING, /* building, or running the commands that come before */
    RUN_RUNNING,  /* no recorder has answered yet, the log is full, or the run is ending */
    RUN_LOGGING,
    RUN_PAUSED,
    RUN_EXITED, /* or detached; the log is complete */
    RUN_FAILED, /* could not start; `problem` says why */
} RunState;

typedef struct {
    RunState state;     /* moves between logging and paused only when the recorders acknowledge */
    bool switching;     /* an order awaits that acknowledgement */
    bool stopping;      /* the program has been asked to end */
    bool attached;      /* prowl did not start the program, and never ends it */
    uint32_t period;    /* the current one, or else the last; 0 before the first */
    uint32_t snapshots; /* that were asked for and have been taken */
    int64_t since;      /* clock_now() when `state` last changed */
    pid_t pid;          /* of a running target, for `prowl attach` */
    int exit_status;    /* as a shell gives it: 128 plus the signal, if one ended it */
    int exit_signal;
    bool armed;         /* a trigger may turn logging on */
    char cause[96];     /* of the period, if a trigger began it */
    char log[PATH_MAX]; /* absolute; empty until the file exists, and new after a restart */
    char address[320];  /* of the site being served, or empty */
    Error problem;
} RunStatus;

static inline bool run_is_over(const RunStatus *status)
{
    return status->state == RUN_EXITED || status->state == RUN_FAILED;
}

#endif
