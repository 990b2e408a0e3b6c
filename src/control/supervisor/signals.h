/* The signals that steer a supervisor, read from a descriptor so that no handler is needed. */
#ifndef PROWL_CONTROL_SUPERVISOR_SIGNALS_H
#define PROWL_CONTROL_SUPERVISOR_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

#include "record/order.h"
#include "util/error.h"

#define SNAPSHOT_SIGNAL SIGRTMIN

/* Blocks them for good, SIGCHLD too, and gives a descriptor to poll; -1 on failure. */
int signals_open(Error *err);

/* The order of the next signal that gives one. Of on and off together, off comes last. */
bool signals_take(int descriptor, Order *order);

#endif
