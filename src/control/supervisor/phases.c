/* A run from start to end. Each phase's function does what it can, and is true if it has more. */
#include <sys/wait.h>

#include "control/launch/spawn.h"
#include "control/supervisor/state.h"
#include "record/recorders.h"

/* A recorder may be taking a heap snapshot; a program may be saving its work. */
#define FLUSH_PATIENCE (10 * SECOND)
#define END_PATIENCE (3 * SECOND)
#define AFTER_PATIENCE (30 * SECOND)

static bool enter(Supervisor *supervisor, RunPhase phase, int64_t patience)
{
    supervisor->phase = phase;
    supervisor->cursor = 0;
    supervisor->deadline = patience ? clock_now() + patience : 0;
    return true;
}

static bool is_overdue(const Supervisor *supervisor)
{
    return supervisor->deadline && clock_now() >= supervisor->deadline;
}

void phases_wind_down(Supervisor *supervisor, int signal)
{
    Recording *recording = &supervisor->recording;

    if (supervisor->phase >= PHASE_FLUSH)
        return;
    supervisor->stop_signal = signal;
    recording_order(recording, (Order){ ORDER_OFF, 0 });
    recording_order(recording, (Order){ ORDER_FLUSH, 0 });
    enter(supervisor, PHASE_FLUSH, FLUSH_PATIENCE);
}

void phases_fail(Supervisor *supervisor, const Error *err)
{
    supervisor->status.problem = *err;
    supervisor->has_failed = true;
    phases_wind_down(supervisor, SIGTERM);
}

static bool give_up(Supervisor *supervisor, const Error *err)
{
    phases_fail(supervisor, err);
    return true;
}

/* The exit status of a chore that has ended, which is then forgotten. */
static int take_chore_status(Supervisor *supervisor)
{
    int status = shell_status(supervisor->chore.wait_status);

    supervisor->chore = (Child){ 0 };
    return status;
}

/* Starts the command at the cursor, or else moves past it. False, and why, if it failed. */
static bool step_commands(Supervisor *supervisor, const StringList *commands, Error *err)
{
    const char *command = commands->items[supervisor->cursor];

    if (!supervisor->chore.pid && chore_start_shell(supervisor, command, err))
        return true;
    supervisor->cursor++;
    if (!supervisor->chore.pid)
        return false;

    int status = take_chore_status(supervisor);
    return status == 0 || fail(err, "the command '%s' failed with status %d", command, status);
}

static bool run_before(Supervisor *supervisor)
{
    const StringList *commands = &supervisor->session->before;
    Error err;

    if (child_runs(&supervisor->chore))
        return false;
    if (supervisor->cursor == commands->count)
        return enter(supervisor, PHASE_PREPARE, 0);
    return step_commands(supervisor, commands, &err) || give_up(supervisor, &err);
}

static bool step_preparation(Supervisor *supervisor, TargetJob *job, Error *err)
{
    Launch *launch = &job->launch;
    Chore chore = { 0 };

    if (!launch->folder)
        return job_find(supervisor, job, err);
    if (supervisor->chore.has_ended)
        launch->chore_status = take_chore_status(supervisor);

    bool going = recorders_prepare(launch, supervisor->recording.run_folder, &chore, err) &&
                 (launch->is_ready || chore_start(supervisor, launch, &chore, err));
    strings_free(&chore.arguments);
    return going;
}

static void confirm_log(Supervisor *supervisor)
{
    log_place_confirm(&supervisor->recording.place);
    snprintf(supervisor->status.log, sizeof supervisor->status.log, "%s",
             supervisor->recording.place.path);
}

static bool attach(Supervisor *supervisor, Error *err)
{
    pid_t pid = (pid_t)supervisor->session->attach;

    if (!process_is_alive(pid))
        return fail(err, "there is no process %d", pid);
    if (!context_follow(&supervisor->recording.context, pid, err))
        return false;
    confirm_log(supervisor);
    return true;
}

static bool begin_recording(Supervisor *supervisor, Error *err)
{
    LaunchList profiled = { 0 };

    for (size_t i = 0; i < supervisor->jobs.count; i++)
        if (!supervisor->jobs.items[i].target->unprofiled)
            array_push(&profiled, &supervisor->jobs.items[i].launch);

    bool has_begun = recording_begin(&supervisor->recording, &profiled, err) &&
                     orders_arm_triggers(supervisor, &profiled, err);

    array_free(&profiled);
    if (!has_begun || (supervisor->session->attach && !attach(supervisor, err)))
        return false;

    /* A daemon that a command has started is for the commands that come after to end. */
    children_spare(supervisor);
    recording_order(&supervisor->recording,
                    (Order){ supervisor->wants_logging ? ORDER_ON : ORDER_OFF, 0 });
    recording_stand_by(&supervisor->recording);
    return enter(supervisor, PHASE_LAUNCH, 0);
}

static bool prepare(Supervisor *supervisor)
{
    Error err;

    if (child_runs(&supervisor->chore))
        return false;
    if (supervisor->cursor == supervisor->jobs.count)
        return begin_recording(supervisor, &err) || give_up(supervisor, &err);

    TargetJob *job = &supervisor->jobs.items[supervisor->cursor];
    if (!step_preparation(supervisor, job, &err))
        return give_up(supervisor, &err);
    supervisor->cursor += job->launch.is_ready;
    return true;
}

static bool start_jobs(Supervisor *supervisor)
{
    Error err;

    if (supervisor->cursor == supervisor->jobs.count) {
        int64_t duration = supervisor->session->duration;

        supervisor->end_time = duration ? clock_now() + duration : 0;
        return enter(supervisor, PHASE_WATCH, 0);
    }

    TargetJob *job = &supervisor->jobs.items[supervisor->cursor];
    if (!supervisor->deadline)
        supervisor->deadline = clock_now() + job->target->delay;
    if (!is_overdue(supervisor))
        return false;
    if (!job_launch(supervisor, job, &err))
        return give_up(supervisor, &err);
    if (supervisor->cursor++ == 0)
        confirm_log(supervisor);
    supervisor->deadline = 0;
    return true;
}

static bool any_job_runs(const Supervisor *supervisor, bool background)
{
    for (size_t i = 0; i < supervisor->jobs.count; i++) {
        const TargetJob *job = &supervisor->jobs.items[i];

        if (job->target->background == background && child_runs(&job->child))
            return true;
    }
    return false;
}

/* The first failure among the targets that are waited for. */
static void take_exit_status(Supervisor *supervisor)
{
    RunStatus *status = &supervisor->status;

    for (size_t i = 0; i < supervisor->jobs.count && status->exit_status == 0; i++) {
        const TargetJob *job = &supervisor->jobs.items[i];
        int wait_status = job->child.wait_status;

        if (job->target->background)
            continue;
        status->exit_status = shell_status(wait_status);
        status->exit_signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    }
    if (!status->log[0] && !supervisor->has_failed) {
        supervisor->has_failed = true;
        fail(&status->problem, "stopped before the program had started");
    }
}

/* Nothing waits for these, so a server that had crashed would otherwise go unnoticed. */
static void warn_of_background_failures(Supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->jobs.count; i++) {
        const TargetJob *job = &supervisor->jobs.items[i];
        int status = job->child.has_ended ? shell_status(job->child.wait_status) : 0;

        if (job->target->background && status != 0)
            journal_warn(&supervisor->recording.journal,
                         "the target %s ended early, with status %d", target_name(job->target),
                         status);
    }
}

static bool watch(Supervisor *supervisor)
{
    pid_t attached = (pid_t)supervisor->session->attach;
    bool is_alive = attached ? process_is_alive(attached) : any_job_runs(supervisor, false);

    warn_of_background_failures(supervisor);
    if (!is_alive)
        phases_wind_down(supervisor, any_job_runs(supervisor, true) ? SIGTERM : 0);
    return !is_alive;
}

static bool flush(Supervisor *supervisor)
{
    Recording *recording = &supervisor->recording;

    agents_prune(&recording->context.agents);
    if (!context_has_answered(&recording->context)) {
        if (!is_overdue(supervisor))
            return false;
        journal_warn(&recording->journal,
                     "a process did not answer, so the end of its log may be missing");
    }
    if (supervisor->stop_signal)
        children_signal(supervisor, supervisor->stop_signal);
    else if (recording->context.agents.live.count && !supervisor->is_released)
        journal_warn(&recording->journal,
                     "process %d outlives the program, and is no longer recorded",
                     recording->context.agents.live.items[0].pid);
    return enter(supervisor, PHASE_END, END_PATIENCE);
}

/* A crash counts even on the way out. */
static ProgramEnding ending_of(const Supervisor *supervisor)
{
    const RunStatus *status = &supervisor->status;
    int signal = status->exit_signal;
    bool was_asked = status->stopping || supervisor->ran_out_of_time;

    if (status->attached || supervisor->is_released)
        return (ProgramEnding){ was_asked || supervisor->is_released ? ENDING_LEFT_RUNNING
                                                                     : ENDING_UNKNOWN,
                                0 };
    if (was_asked
            ? !signal || signal == supervisor->stop_signal || signal == SIGKILL || signal == SIGINT
            : signal == SIGINT && (supervisor->was_interrupted || supervisor->terminals))
        return (ProgramEnding){ ENDING_STOPPED, 0 };
    return signal ? (ProgramEnding){ ENDING_KILLED, signal }
                  : (ProgramEnding){ ENDING_EXITED, status->exit_status };
}

static bool end(Supervisor *supervisor)
{
    if (supervisor->stop_signal) {
        size_t left = children_signal(supervisor, is_overdue(supervisor) ? SIGKILL : 0);

        /* Not even SIGKILL ends a process that is stuck in the kernel. */
        if (left && clock_now() < supervisor->deadline + END_PATIENCE)
            return false;
        children_reap(supervisor);
    }
    if (!supervisor->ran_out_of_time)
        take_exit_status(supervisor);
    if (supervisor->status.log[0])
        recording_finish(&supervisor->recording, ending_of(supervisor));
    else
        recording_abandon(&supervisor->recording);
    supervisor->chore = (Child){ 0 };
    return enter(supervisor, supervisor->is_released ? PHASE_OVER : PHASE_AFTER, 0);
}

/* These commands clean up, so they all run whatever has happened. A stop only limits their time. */
static bool run_after(Supervisor *supervisor)
{
    const StringList *commands = &supervisor->session->after;
    Error err;

    if (supervisor->status.stopping && !supervisor->deadline)
        supervisor->deadline = clock_now() + AFTER_PATIENCE;
    if (child_runs(&supervisor->chore)) {
        if (is_overdue(supervisor))
            children_signal(supervisor, SIGKILL);
        return false;
    }
    if (supervisor->cursor == commands->count)
        return enter(supervisor, PHASE_OVER, 0);
    if (!step_commands(supervisor, commands, &err))
        journal_warn(&supervisor->recording.journal, "%s", err.message);
    return true;
}

void phases_advance(Supervisor *supervisor)
{
    static bool (*const phases[PHASE_OVER])(Supervisor *) = {
        [PHASE_BEFORE] = run_before, [PHASE_PREPARE] = prepare, [PHASE_LAUNCH] = start_jobs,
        [PHASE_WATCH] = watch,       [PHASE_FLUSH] = flush,     [PHASE_END] = end,
        [PHASE_AFTER] = run_after,
    };

    while (supervisor->phase != PHASE_OVER && phases[supervisor->phase](supervisor))
        continue;
}
