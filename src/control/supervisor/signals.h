/* The signals that steer a supervisor, read from a descriptor so that no handler is needed. */
#ifndef PROWL_CONTROL_SUPERVISOR_SIGNALS_H
#define PROWL_CONTROL_SUPERVISOR_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

#include "util/error.h"

typedef struct {
    bool logging_on, logging_off, snapshot;
    bool hang_up;
    int stop;       /* SIGTERM, SIGINT or SIGQUIT from another process, or 0 */
    bool interrupt; /* Ctrl-C or Ctrl-\ at the terminal, which the program gets as well */
} Signals;

#define SNAPSHOT_SIGNAL SIGRTMIN

/* Blocks them for good, SIGCHLD too, and gives a descriptor to poll; -1 on failure. */
int signals_open(Error *err);

/* Those that have come since the last time. */
Signals signals_take(int descriptor);

#endif
