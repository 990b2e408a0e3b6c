/* The supervisor's processes: starting, reaping and signalling them. */
#include <sys/stat.h>
#include <sys/wait.h>

#include "control/launch/spawn.h"
#include "control/supervisor/state.h"
#include "util/environment.h"

static int compare_launch_order(const void *left, const void *right)
{
    const TargetJob *a = left, *b = right;
    int order = ORDER(a->target->order, b->target->order);

    return order ? order : ORDER(a->target, b->target);
}

void jobs_init(Supervisor *supervisor)
{
    const Session *session = supervisor->session;

    for (size_t i = 0; i < session->targets.count; i++)
        array_push(&supervisor->jobs, (TargetJob){ .target = &session->targets.items[i] });
    array_sort(&supervisor->jobs, compare_launch_order);
}

bool job_find(const Supervisor *supervisor, TargetJob *job, Error *err)
{
    const Target *target = job->target;

    job->launch = (Launch){
        .command = &target->command,
        .folder = session_resolve(supervisor->session, target->folder),
        .environment = environment_copy(),
        .port = (uint16_t)target->port,
    };
    for (size_t i = 0; i < target->environment.count; i++) {
        const char *variable = target->environment.items[i];

        if (strchr(variable, '='))
            environment_put(&job->launch.environment, variable);
        else if (!getenv(variable))
            return fail(err, "%s is to be passed on to %s, but is not set; export it first",
                        variable, target_name(target));
    }
    return launch_find(&job->launch, err);
}

static bool follow(void *context, pid_t pid, Error *err)
{
    return context_follow(context, pid, err);
}

static bool start(Child *child, const Spawn *how, Error *err)
{
    pid_t pid = spawn(how, err);

    *child = (Child){ .pid = MAX(pid, 0) };
    return pid > 0;
}

static bool input_is_redirected(void)
{
    struct stat input;

    return fstat(STDIN_FILENO, &input) == 0 && (S_ISREG(input.st_mode) || S_ISFIFO(input.st_mode));
}

bool job_launch(Supervisor *supervisor, TargetJob *job, Error *err)
{
    Launch *launch = &job->launch;
    RecordContext *context = &supervisor->recording.context;
    ptrdiff_t index = job->target - supervisor->session->targets.items;
    int terminal = supervisor->terminals ? supervisor->terminals[index] : SPAWN_INHERIT;

    /* For every target: the folder leads `prowl attach` to the keeper, but alone loads nothing. */
    environment_set(&launch->environment, ENV_RUN_FOLDER, context->run_folder);
    if (!job->target->unprofiled && !context_equip(context, launch, err))
        return false;

    Spawn how = {
        .path = launch->executable,
        .arguments = launch->arguments.items,
        .environment = launch->environment.items,
        .folder = launch->folder,
        .input = input_is_redirected() ? SPAWN_INHERIT : terminal,
        .output = terminal,
        .errors = terminal,
        .owns_terminal = supervisor->terminals != NULL,
        .outlives = supervisor->keeps,
        .hold = job->target->unprofiled ? NULL : follow,
        .context = context,
    };
    return start(&job->child, &how, err);
}

/* Standard input and output belong to the programs, so a chore has only standard error. */
static Spawn chore_spawn(const Supervisor *supervisor, bool is_quiet)
{
    int shown = supervisor->terminals ? supervisor->terminals[0] : STDERR_FILENO;
    int output = is_quiet ? SPAWN_NULL : shown;

    return (Spawn){ .input = SPAWN_NULL, .output = output, .errors = output };
}

bool chore_start(Supervisor *supervisor, const Launch *launch, const Chore *chore, Error *err)
{
    Spawn how = chore_spawn(supervisor, chore->is_quiet);

    how.path = chore->arguments.items[0];
    how.arguments = chore->arguments.items;
    how.environment = launch->environment.items;
    how.folder = launch->folder;
    return start(&supervisor->chore, &how, err);
}

bool chore_start_shell(Supervisor *supervisor, const char *command, Error *err)
{
    StringList arguments = { 0 }, environment = environment_copy();
    char *folder = session_resolve(supervisor->session, NULL);
    Spawn how = chore_spawn(supervisor, false);

    strings_add(&arguments, "sh");
    strings_add(&arguments, "-c");
    strings_add(&arguments, command);
    environment_set(&environment, "PROWL_REPORT", supervisor->status.log);
    how.path = "/bin/sh";
    how.arguments = arguments.items;
    how.environment = environment.items;
    how.folder = folder;

    bool started = start(&supervisor->chore, &how, err);
    free(folder);
    strings_free(&environment);
    strings_free(&arguments);
    return started;
}

static void note_end(Child *child, pid_t pid, int wait_status)
{
    if (child_runs(child) && child->pid == pid)
        *child = (Child){ pid, true, wait_status };
}

void children_reap(Supervisor *supervisor)
{
    int wait_status;

    for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;) {
        note_end(&supervisor->chore, pid, wait_status);
        for (size_t i = 0; i < supervisor->jobs.count; i++)
            note_end(&supervisor->jobs.items[i].child, pid, wait_status);
    }
}

static PidList own_descendants(const Supervisor *supervisor)
{
    pid_t own = getpid();
    PidList roots = { &own, 1, 1 };

    return process_descendants(&roots, &supervisor->spared);
}

void children_spare(Supervisor *supervisor)
{
    array_free(&supervisor->spared);
    supervisor->spared = own_descendants(supervisor);
}

size_t children_signal(const Supervisor *supervisor, int signal)
{
    PidList descendants = own_descendants(supervisor);
    size_t reached = 0;

    for (size_t i = 0; i < descendants.count; i++) {
        reached += kill(descendants.items[i], signal) == 0;

        /* A stopped process would not act on the signal. */
        if (signal != 0 && signal != SIGKILL)
            kill(descendants.items[i], SIGCONT);
    }
    array_free(&descendants);
    return reached;
}
