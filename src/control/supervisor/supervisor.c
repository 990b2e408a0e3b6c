#include "control/supervisor/supervisor.h"

#include <sys/prctl.h>

#include "control/launch/address.h"
#include "control/supervisor/state.h"

/* How often to look at what gives no sign by itself: while something is awaited, and otherwise. */
#define QUICK_CHECK (25 * MILLISECOND)
#define SLOW_CHECK (500 * MILLISECOND)

#define ANSWER_PATIENCE (10 * SECOND)

Supervisor *supervisor_new(const Session *session, const int *terminals)
{
    Supervisor *supervisor = xcalloc(1, sizeof *supervisor);
    Error err;

    supervisor->session = session;
    supervisor->terminals = terminals;
    supervisor->wants_logging = !session_starts_paused(session);
    supervisor->keeps = session->keep;
    supervisor->has_news = true;
    supervisor->status.attached = session->attach != 0;
    supervisor->status.since = clock_now();
    jobs_init(supervisor);

    /* Orphans stay our descendants, where a stop can find them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    children_spare(supervisor);
    triggers_init(&supervisor->triggers, &session->when,
                  settings_modes(&session->record) & MODE_HEAP);
    if (!recording_init(&supervisor->recording, session, triggers_events(&supervisor->triggers),
                        &err))
        phases_fail(supervisor, &err);
    return supervisor;
}

void supervisor_free(Supervisor *supervisor)
{
    if (!supervisor)
        return;
    recording_clear(&supervisor->recording);
    for (size_t i = 0; i < supervisor->jobs.count; i++)
        launch_clear(&supervisor->jobs.items[i].launch);
    array_free(&supervisor->jobs);
    array_free(&supervisor->spared);
    triggers_clear(&supervisor->triggers);
    meter_clear(&supervisor->meter);
    free(supervisor);
}

static const TargetJob *running_site(const Supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->jobs.count; i++) {
        const TargetJob *job = &supervisor->jobs.items[i];

        if (job->launch.address && child_runs(&job->child))
            return job;
    }
    return NULL;
}

/* The first site, from its launch until its address has been told. */
static const TargetJob *awaited_site(const Supervisor *supervisor)
{
    return supervisor->status.address[0] ? NULL : running_site(supervisor);
}

static void check_answers(Supervisor *supervisor, int64_t now)
{
    Recording *recording = &supervisor->recording;

    agents_prune(&recording->context.agents);
    if (supervisor->status.switching && now - supervisor->asked_at > ANSWER_PATIENCE)
        journal_warn(&recording->journal,
                     "a process does not answer; it may be stopped or in a debugger");
    if (supervisor->status.state == RUN_RUNNING && now - supervisor->status.since > ANSWER_PATIENCE)
        context_explain_silence(&recording->context);
}

static void check_periodically(Supervisor *supervisor)
{
    const TargetJob *site = awaited_site(supervisor);
    RunStatus *status = &supervisor->status;
    int64_t now = clock_now();

    if (now < supervisor->checked_at + QUICK_CHECK)
        return;
    supervisor->checked_at = now;
    check_answers(supervisor, now);
    if (site && port_is_listening(site->launch.port))
        snprintf(status->address, sizeof status->address, "%s", site->launch.address);
}

static RunState current_state(const Supervisor *supervisor)
{
    const RunStatus *status = &supervisor->status;

    if (supervisor->phase == PHASE_OVER)
        return supervisor->has_failed ? RUN_FAILED : RUN_EXITED;
    if (!status->log[0])
        return RUN_STARTING;

    if (status->switching && status->state != RUN_STARTING)
        return status->state;
    if (status->switching || supervisor->phase > PHASE_WATCH || supervisor->recording.is_broken ||
        !context_is_heard(&supervisor->recording.context))
        return RUN_RUNNING;
    return supervisor->recording.is_on ? RUN_LOGGING : RUN_PAUSED;
}

static pid_t running_target(const Supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->jobs.count; i++)
        if (child_runs(&supervisor->jobs.items[i].child))
            return supervisor->jobs.items[i].child.pid;
    return (pid_t)supervisor->session->attach;
}

static void update_status(Supervisor *supervisor)
{
    const Recording *recording = &supervisor->recording;
    RunStatus *status = &supervisor->status;
    bool switching = !context_has_answered(&recording->context);

    if (switching && !status->switching)
        supervisor->asked_at = clock_now();
    status->switching = switching;
    status->pid = running_target(supervisor);

    RunState state = current_state(supervisor);
    uint32_t period = switching ? status->period : recording->periods;
    if (state != status->state || period != status->period)
        status->since = clock_now();
    status->state = state;
    status->period = period;
    status->armed = supervisor->triggers.all.count && !recording->is_broken;
    memcpy(status->cause, recording->cause, sizeof status->cause);
    if (!switching)
        status->snapshots = recording->snapshots_asked;
}

/* In milliseconds, for poll. */
static int time_to_wait(const Supervisor *supervisor)
{
    bool is_awaiting = supervisor->status.switching || awaited_site(supervisor) ||
                       supervisor->phase == PHASE_FLUSH || supervisor->phase == PHASE_END;
    int64_t wait = is_awaiting ? QUICK_CHECK : SLOW_CHECK;
    int64_t deadline =
        supervisor->phase == PHASE_WATCH ? orders_due_at(supervisor) : supervisor->deadline;
    int64_t left = deadline - clock_now();

    if (supervisor->phase == PHASE_OVER)
        return -1;
    if (supervisor->has_news)
        return 0;
    if (deadline)
        wait = MIN(wait, left > 0 ? left + MILLISECOND : QUICK_CHECK);
    return (int)(wait / MILLISECOND);
}

static void await_work(Supervisor *supervisor, struct pollfd *others, size_t count)
{
    struct pollfd *all = xcalloc(count + 1, sizeof *all);

    memcpy(all, others, count * sizeof *all);
    all[count] = (struct pollfd){ context_descriptor(&supervisor->recording.context), POLLIN, 0 };
    poll(all, count + 1, time_to_wait(supervisor));
    memcpy(others, all, count * sizeof *all);
    free(all);
}

void supervisor_step(Supervisor *supervisor, struct pollfd *others, size_t count)
{
    await_work(supervisor, others, count);
    supervisor->has_news = false;

    /* In this order, so that all that a process said is known by the time that its end is. */
    children_reap(supervisor);
    recording_work(&supervisor->recording);
    check_periodically(supervisor);
    phases_advance(supervisor);
    if (supervisor->phase == PHASE_WATCH)
        orders_give_own(supervisor);

    /* A site that is left running has its compiled pages in the folder. */
    if (supervisor->phase == PHASE_OVER)
        recording_give_up_folder(&supervisor->recording,
                                 supervisor->is_released && running_site(supervisor));
    update_status(supervisor);
}

const RunStatus *supervisor_status(const Supervisor *supervisor)
{
    return &supervisor->status;
}

const StringList *supervisor_warnings(const Supervisor *supervisor)
{
    return &supervisor->recording.journal.warnings;
}

const char *supervisor_run_folder(const Supervisor *supervisor)
{
    return supervisor->recording.run_folder;
}
