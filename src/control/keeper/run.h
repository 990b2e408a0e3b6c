/*
 * A recording with a screen. A detached keeper process runs the session and holds each target's
 * pty; this is the handle on it. Nothing here waits for the program or needs a signal handler.
 */
#ifndef PROWL_CONTROL_KEEPER_RUN_H
#define PROWL_CONTROL_KEEPER_RUN_H

#include "control/session/session.h"
#include "control/supervisor/status.h"
#include "record/order.h"

#define OWN_PROGRAM "/proc/self/exe"

typedef struct Run Run;

/*
 * Starts the session, with `prowl` (normally OWN_PROGRAM) as the keeper. If the session attaches
 * to a program that was left running, this takes up its keeper instead. The session is copied.
 * Most failures come later, as RUN_FAILED. The keeper puts each log in the recent list.
 *
 * The program gets this process's environment, so restore TERM first if it was changed.
 */
Run *run_start(const Session *session, const char *prowl, Error *err);

/* Whether run_start would take up a keeper. It does not if the session says how to sample. */
bool run_would_take_up(const Session *session);

/*
 * Lets go. Unless the run is over or was left, that is a hang-up: the keeper flushes the log and
 * ends the program, or leaves it running if the session says `keep`. Accepts NULL.
 */
void run_free(Run *run);

/* Call run_update when this is readable; it is -1 once the keeper has gone. */
int run_descriptor(const Run *run);

/* Does a bounded amount of work. True if the status changed. */
bool run_update(Run *run);

const RunStatus *run_status(const Run *run);

/* Tells the targets and modes. Taking up a keeper replaces it in an update. */
const Session *run_session(const Run *run);

/* The next warning for the user, or NULL. The caller frees it. */
char *run_take_notice(Run *run);

/*
 * Raw bytes that a target has printed since the last take; they hold until the next update. Of a
 * flood only the newest are kept. Builds and the session's commands print to target 0.
 */
Slice run_take_output(Run *run, size_t target);
void run_send_keys(Run *run, size_t target, Slice bytes);
void run_resize(Run *run, uint16_t columns, uint16_t rows);

/* Passes it on to the supervisor. After ORDER_LEAVE the program outlives run_free. */
void run_order(Run *run, Order order);

/* Adds a value of --slow to the recording, and to the runs after it. */
void run_keep_slow(Run *run, const char *wish);

/* Stops if need be, and runs the session again into a new log. */
void run_restart(Run *run);

#endif
