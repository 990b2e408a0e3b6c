#include "control/supervisor/supervisor.h"

#include <sys/prctl.h>

#include "control/supervisor/state.h"
#include "record/mono/site.h"

/* How often to look at what gives no sign by itself: while something is awaited, and otherwise. */
#define QUICK_CHECK (25 * MILLISECOND)
#define SLOW_CHECK (500 * MILLISECOND)

#define ANSWER_PATIENCE (10 * SECOND)

Supervisor *supervisor_new(const Session *session, const SamplerOps *sampler, const int *terminals)
{
    Supervisor *supervisor = xcalloc(1, sizeof *supervisor);
    Error err;

    supervisor->session = session;
    supervisor->terminals = terminals;
    supervisor->wants_logging = !session->paused;
    supervisor->has_news = true;
    supervisor->status.attached = session->attach != 0;
    supervisor->status.since = clock_now();
    jobs_init(supervisor);

    /* Orphans stay our descendants, where a stop can find them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    children_spare(supervisor);
    if (!recording_init(&supervisor->recording, session, sampler, &err))
        phases_fail(supervisor, &err);
    return supervisor;
}

void supervisor_free(Supervisor *supervisor)
{
    if (!supervisor)
        return;
    recording_clear(&supervisor->recording);
    for (size_t i = 0; i < supervisor->jobs.count; i++)
        program_clear(&supervisor->jobs.items[i].program);
    array_free(&supervisor->jobs);
    array_free(&supervisor->spared);
    free(supervisor);
}

static const Job *running_site(const Supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->jobs.count; i++) {
        const Job *job = &supervisor->jobs.items[i];

        if (job->program.address && child_runs(&job->child))
            return job;
    }
    return NULL;
}

/* The first site, from its launch until its address has been told. */
static const Job *awaited_site(const Supervisor *supervisor)
{
    return supervisor->status.address[0] ? NULL : running_site(supervisor);
}

static void check_answers(Supervisor *supervisor, int64_t now)
{
    Recording *recording = &supervisor->recording;

    recorders_prune(&recording->recorders);
    if (supervisor->status.switching && now - supervisor->asked_at > ANSWER_PATIENCE)
        recording_warn(recording, "a process does not answer; it may be stopped or in a debugger");
    if (supervisor->status.state == RUN_RUNNING && now - supervisor->status.since > ANSWER_PATIENCE)
        recording_explain_silence(recording);
}

static void check_periodically(Supervisor *supervisor)
{
    const Job *site = awaited_site(supervisor);
    RunStatus *status = &supervisor->status;
    int64_t now = clock_now();

    if (now < supervisor->checked_at + QUICK_CHECK)
        return;
    supervisor->checked_at = now;
    check_answers(supervisor, now);
    if (site && site_is_listening(&site->program))
        snprintf(status->address, sizeof status->address, "%s", site->program.address);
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
    if (status->switching || supervisor->phase > PHASE_WATCH ||
        !recording_is_heard(&supervisor->recording))
        return RUN_RUNNING;
    return recording_is_on(&supervisor->recording) ? RUN_LOGGING : RUN_PAUSED;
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
    bool switching = !recorders_have_answered(&recording->recorders);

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
    if (!switching)
        status->snapshots = recording->snapshots_asked;
}

/* In milliseconds, for poll. */
static int time_to_wait(const Supervisor *supervisor)
{
    bool is_awaiting = supervisor->status.switching || awaited_site(supervisor) ||
                       supervisor->phase == PHASE_FLUSH || supervisor->phase == PHASE_END;
    int64_t wait = is_awaiting ? QUICK_CHECK : SLOW_CHECK;
    int64_t left = supervisor->deadline - clock_now();

    if (supervisor->phase == PHASE_OVER)
        return -1;
    if (supervisor->has_news)
        return 0;
    if (supervisor->deadline)
        wait = MIN(wait, left > 0 ? left + MILLISECOND : QUICK_CHECK);
    return (int)(wait / MILLISECOND);
}

/* True if the sampler has work. */
static bool await_work(Supervisor *supervisor, struct pollfd *others, size_t count)
{
    struct pollfd *all = xcalloc(count + RECORDING_DESCRIPTORS, sizeof *all);

    memcpy(all, others, count * sizeof *all);
    recording_descriptors(&supervisor->recording, all + count);
    poll(all, count + RECORDING_DESCRIPTORS, time_to_wait(supervisor));
    memcpy(others, all, count * sizeof *all);
    bool sampler_is_ready = all[count + RECORDING_SAMPLER].revents;
    free(all);
    return sampler_is_ready;
}

/* A site that is left running has its compiled pages there. */
static void give_up_run_folder(Supervisor *supervisor)
{
    if (supervisor->is_released && running_site(supervisor))
        recorders_leave(&supervisor->recording.recorders);
    else
        recorders_close(&supervisor->recording.recorders);
}

void supervisor_step(Supervisor *supervisor, struct pollfd *others, size_t count)
{
    bool sampler_is_ready = await_work(supervisor, others, count);

    supervisor->has_news = false;

    /* In this order, so that all that a process said is known by the time that its end is. */
    children_reap(supervisor);
    recording_work(&supervisor->recording, sampler_is_ready);
    check_periodically(supervisor);
    phases_advance(supervisor);
    if (supervisor->phase == PHASE_OVER)
        give_up_run_folder(supervisor);
    update_status(supervisor);
}

const RunStatus *supervisor_status(const Supervisor *supervisor)
{
    return &supervisor->status;
}

const StringList *supervisor_warnings(const Supervisor *supervisor)
{
    return &supervisor->recording.warnings;
}

const char *supervisor_run_folder(const Supervisor *supervisor)
{
    return supervisor->recording.recorders.folder;
}

bool supervisor_wants_logging(const Supervisor *supervisor)
{
    return supervisor->phase < PHASE_LAUNCH ? supervisor->wants_logging
                                            : recording_is_on(&supervisor->recording);
}

void supervisor_switch(Supervisor *supervisor, bool on)
{
    supervisor->wants_logging = on;
    supervisor->has_news = true;
    if (supervisor->phase <= PHASE_WATCH)
        recording_switch(&supervisor->recording, on);
}

void supervisor_snapshot(Supervisor *supervisor)
{
    supervisor->has_news = true;
    if (supervisor->phase <= PHASE_WATCH)
        recording_snapshot(&supervisor->recording);
}

void supervisor_stop(Supervisor *supervisor, int signal)
{
    supervisor->has_news = supervisor->status.stopping = true;
    if (supervisor->phase <= PHASE_WATCH)
        supervisor->stop_signal = signal;
    phases_wind_down(supervisor);
}

void supervisor_release(Supervisor *supervisor)
{
    if (supervisor->phase < PHASE_LAUNCH) {
        supervisor_stop(supervisor, SIGHUP);
    } else if (supervisor->phase <= PHASE_WATCH) {
        supervisor->has_news = supervisor->is_released = true;
        phases_wind_down(supervisor);
    }
}
