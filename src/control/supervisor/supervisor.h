/*
 * Runs a session from its first command to its last, and switches its logging.
 *
 * It takes charge of all of this process's children, orphans included, so a process has one at a
 * time. The caller sees to it that supervisor_step returns on SIGCHLD; see signals.h.
 */
#ifndef PROWL_CONTROL_SUPERVISOR_SUPERVISOR_H
#define PROWL_CONTROL_SUPERVISOR_SUPERVISOR_H

#include <poll.h>

#include "control/session/session.h"
#include "control/supervisor/status.h"
#include "record/order.h"

typedef struct Supervisor Supervisor;

/*
 * `terminals` has a pty for each target; if it is NULL, programs share our descriptors. Both
 * must outlive the supervisor. Nothing starts before the first step, and a failure shows in the
 * status.
 */
Supervisor *supervisor_new(const Session *session, const int *terminals);

/* Only once the run is over. Accepts NULL. */
void supervisor_free(Supervisor *supervisor);

/* Waits for work or for one of the caller's descriptors, whose `revents` it fills, and does it. */
void supervisor_step(Supervisor *supervisor, struct pollfd *others, size_t count);

const RunStatus *supervisor_status(const Supervisor *supervisor);

/* All so far; the list only grows. */
const StringList *supervisor_warnings(const Supervisor *supervisor);

/* NULL once the run is over. */
const char *supervisor_run_folder(const Supervisor *supervisor);

/* Every order comes through here, whatever gave it. The status follows once it is carried out. */
void supervisor_order(Supervisor *supervisor, Order order);

/* Takes a value of --slow. If it cannot, it warns. */
bool supervisor_keep_slow(Supervisor *supervisor, const char *wish);

#endif
