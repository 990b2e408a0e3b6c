#include "cli/record/headless.h"

#include <unistd.h>

#include "cli/command.h"
#include "control/supervisor/signals.h"
#include "control/supervisor/supervisor.h"

/* What has been said so far. */
typedef struct {
    RunState state;
    uint32_t period, snapshots;
    size_t warnings;
    bool address;
    bool attached;
} Narrator;

/* A run that logs from start to end has no switching to tell of. */
static void narrate_logging(const Narrator *narrator, const RunStatus *status, bool began_paused)
{
    if (status->state == narrator->state && status->period == narrator->period)
        return;
    if (status->state == RUN_LOGGING && (began_paused || status->period > 1))
        inform("logging, period %u%s%s", status->period, *status->cause ? ": " : "", status->cause);
    else if (status->state == RUN_PAUSED)
        inform("paused; %skill -USR1 %d turns logging on", status->armed ? "a condition or " : "",
               getpid());
}

static void narrate(Narrator *narrator, const RunStatus *status, const Session *session)
{
    if (status->address[0] && !narrator->address)
        inform("serving %s", status->address);
    if (status->attached && status->state == RUN_LOGGING && !session_starts_paused(session) &&
        !narrator->attached) {
        inform("attached to process %d", status->pid);
        narrator->attached = true;
    }
    if (status->snapshots != narrator->snapshots)
        inform("took a heap snapshot");
    narrate_logging(narrator, status, session_starts_paused(session));
    if (status->state == RUN_EXITED && status->exit_signal && !status->stopping)
        inform("the program was ended by signal %d (%s)", status->exit_signal,
               strsignal(status->exit_signal));
    if (run_is_over(status) && access(status->log, F_OK) == 0)
        inform("the log is %s", status->log);
    narrator->state = status->state;
    narrator->period = status->period;
    narrator->snapshots = status->snapshots;
    narrator->address = status->address[0];
}

int record_headless(const Session *session, int signals, bool quiet)
{
    Supervisor *supervisor = supervisor_new(session, NULL);
    const RunStatus *status = supervisor_status(supervisor);
    const StringList *warnings = supervisor_warnings(supervisor);
    Narrator narrator = { 0 };

    while (!run_is_over(status)) {
        for (Order order; signals_take(signals, &order);)
            supervisor_order(supervisor, order);
        supervisor_step(supervisor, &(struct pollfd){ signals, POLLIN, 0 }, 1);
        while (narrator.warnings < warnings->count)
            warn(warnings->items[narrator.warnings++]);
        if (!quiet)
            narrate(&narrator, status, session);
    }

    int exit_status = status->state == RUN_FAILED ? failure(&status->problem) : status->exit_status;
    supervisor_free(supervisor);
    return exit_status;
}
