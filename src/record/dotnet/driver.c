/*
 * The row of .NET, which is CoreCLR. All but exact counts comes through the runtime's diagnostics
 * socket, whether prowl started the process or not. Others sample it, and get their names here.
 */
#include <sys/epoll.h>

#include "dotnet/names/spelling.h"
#include "record/dotnet/counting.h"
#include "record/dotnet/gate.h"
#include "record/dotnet/hosts.h"
#include "record/dotnet/process.h"
#include "record/dotnet/sessions.h"
#include "record/dotnet/starting.h"
#include "record/installed.h"
#include "record/leftovers.h"
#include "record/owners.h"
#include "record/spool/spool.h"
#include "util/process.h"

#define TICK (125 * MILLISECOND)

/* Samples of a process that has gone may still be on their way. */
#define KEEP_NAMES_FOR (3 * SECOND)

typedef enum { UNSEEN, IS_PROGRAM, IS_TOOL } Standing;

typedef struct {
    int epoll;
    Gate gate;
    SpoolShared counts;
    Spool *spool; /* NULL unless the profiler is wanted */
    ARRAY(DotnetProcess *) processes;
    uint32_t events;
    uint16_t period; /* 0 while logging is off */
    int64_t flushed_at;

    Map standings; /* by pid, of those that came to the gate */
    bool profiles_sdk, has_seen_tool, has_seen_program;
} DotnetDriver;

static bool open_driver(Recorder *recorder, Error *err)
{
    const RecordContext *context = recorder->context;
    DotnetDriver *driver = xcalloc(1, sizeof *driver);

    *driver = (DotnetDriver){ .epoll = epoll_create1(EPOLL_CLOEXEC),
                              .gate.listener = -1,
                              .events = context->settings->trace };
    recorder->state = driver;
    driver->counts = (SpoolShared){ .recorder = recorder, .spell_class = spell_type };
    if (!context->is_attaching && counting_is_wanted(context->settings) &&
        !(driver->spool = spool_new(&driver->counts, err)))
        return false;
    return gate_open(&driver->gate, context->run_folder, driver->epoll, err);
}

/* The SDK's own processes are not the profile, unless they are all that was asked for. */
static bool is_tool(const DotnetDriver *driver, ProcessImage process)
{
    StringList arguments = process_arguments(process.pid);
    HostUse use = host_use(process.program, &arguments);
    bool has_gone = arguments.count == 0;

    strings_free(&arguments);
    if (has_gone)
        return map_get(&driver->standings, (uint64_t)process.pid) == IS_TOOL;
    return !driver->profiles_sdk && use != USE_PROGRAM &&
           (use != USE_SDK_PROGRAM || driver->has_seen_tool);
}

/* It claims the SDK's tools only to keep the other recorders from recording them. */
static RecorderFit fit(const Recorder *recorder, ProcessImage process, Mode mode)
{
    bool is_attaching = recorder->context->is_attaching;

    if (!process.pid)
        return FIT_NONE;
    if (is_attaching ? !runs_dotnet(process.pid) : !is_runtimes_program(recorder, process))
        return FIT_NONE;
    if (!is_attaching && is_tool(recorder->state, process))
        return FIT_BEST;
    /* The runtime's own sampler is the last resort. */
    return mode == MODE_SAMPLE ? FIT_POOR : FIT_BEST;
}

static bool runs(ProcessImage process)
{
    return runs_dotnet(process.pid);
}

static FileRole role_of(const MappedFile *file)
{
    Slice path = former_path(file->path);

    if (slice_ends(path, ".dll"))
        return FILE_GENERATED;
    if (slice_is(slice_basename(path), DOTNET_AGENT_FILE) ||
        slice_is(slice_basename(path), DOTNET_PROFILER_FILE))
        return FILE_AGENT;
    return is_runtime_library(path) ? FILE_RUNTIME : FILE_FOREIGN;
}

static bool equip(Recorder *recorder, Launch *launch, Error *err)
{
    DotnetDriver *driver = recorder->state;

    if (launch->runtime == recorder->ops) {
        if (!counting_check(recorder->context->settings, err))
            return false;
        driver->profiles_sdk |= host_use(launch->executable, &launch->arguments) == USE_SDK_COMMAND;
        driver->events |= launch->address ? 1U << EVENT_REQUEST : 0;
    }
    return gate_equip(launch, err) &&
           (!driver->spool || counting_equip(recorder->context->settings, launch, err));
}

/* The profiler asks whether to record its process. */
static void answer(Recorder *recorder, pid_t pid, const Notice *request)
{
    char *program = process_program(pid);
    char is_wanted = (char)!is_tool(recorder->state, (ProcessImage){ pid, program });

    agents_reply(&recorder->context->agents, request, (Slice){ &is_wanted, 1 });
    free(program);
}

static DotnetProcess *add_process(Recorder *recorder, pid_t pid, Error *err)
{
    DotnetDriver *driver = recorder->state;
    DotnetProcess *process = dotnet_process_open(recorder, pid, driver->events, driver->epoll, err);

    recorder->is_heard = driver->has_seen_program = true;
    if (process)
        array_push(&driver->processes, process);
    return process;
}

static bool follow(Recorder *recorder, pid_t pid, Error *err)
{
    RecordContext *context = recorder->context;
    const RecordSettings *settings = context->settings;
    bool only_samples = settings_modes(settings) == MODE_SAMPLE && !settings->trace;

    if (!context->is_attaching)
        return true;
    if (!runs_dotnet(pid))
        return !settings->trace ||
               fail(err,
                    "--trace cannot be added to process %d while it runs; start it with "
                    "prowl run",
                    pid);
    if (!counting_check(settings, err))
        return false;
    if (context->no_perf.message[0]) {
        journal_fact(context->journal, "sampling", "by the runtime, about every millisecond");
        journal_warn(context->journal, "%s; using the runtime's own sampler",
                     context->no_perf.message);
    }
    if (add_process(recorder, pid, err))
        return true;
    if (!only_samples || context->no_perf.message[0])
        return false;
    journal_warn(context->journal, "%s; so its methods have no names", err->message);
    return true;
}

/* The runtime fails to start if it cannot load a hook. */
static void add_exit_hook(const DotnetProcess *process)
{
    char *hook = installed_path(DOTNET_EXIT_HOOK_FILE);
    char *inside = xformat("/proc/%d/root%s", (int)process->pid, hook ? hook : "");

    if (hook && access(inside, R_OK) == 0)
        link_add_startup_hook(process->link, hook);
    else
        journal_warn(process->journal,
                     "lib/prowl/" DOTNET_EXIT_HOOK_FILE " is missing, so the heap is "
                     "not looked at as a .NET program exits; building it takes mono-mcs");
    free(inside);
    free(hook);
}

static DotnetProcess *take_starting(Recorder *recorder, pid_t pid)
{
    DotnetDriver *driver = recorder->state;
    char *program = process_program(pid);
    bool tool = is_tool(driver, (ProcessImage){ pid, program });
    Error problem;

    free(program);
    map_put(&driver->standings, (uint64_t)pid, tool ? IS_TOOL : IS_PROGRAM);
    driver->has_seen_tool |= tool;
    recorder->is_heard = true;
    if (tool)
        return NULL;

    DotnetProcess *process = add_process(recorder, pid, &problem);
    if (!process) {
        journal_warn(recorder->context->journal, "%s", problem.message);
        return NULL;
    }
    if (recorder->modes & (MODE_HEAP | MODE_LIFETIME))
        add_exit_hook(process);
    if (driver->period)
        link_begin_period(process->link, driver->period, true);
    return process;
}

static DotnetProcess *take_exiting(const DotnetDriver *driver, pid_t pid)
{
    for (size_t i = driver->processes.count; i-- > 0;) {
        DotnetProcess *process = driver->processes.items[i];

        if (process->pid == pid && process->gate_fd < 0) {
            link_expect_exit(process->link);
            return process;
        }
    }
    return NULL;
}

static void serve_gate(Recorder *recorder)
{
    DotnetDriver *driver = recorder->state;

    for (Arrival arrival; gate_next(&driver->gate, &arrival);) {
        DotnetProcess *process = arrival.reason == GATE_STARTING
                                     ? take_starting(recorder, arrival.pid)
                                     : take_exiting(driver, arrival.pid);

        if (process)
            process->gate_fd = arrival.fd;
        else
            close(arrival.fd);
    }
}

static void note_progress(Recorder *recorder)
{
    const DotnetDriver *driver = recorder->state;

    /* While logging there is nearly always a batch that waits for its names. */
    recorder->is_busy = driver->spool && !spool_work(driver->spool, true) && !driver->period;
    for (size_t i = 0; i < driver->processes.count; i++) {
        DotnetProcess *process = driver->processes.items[i];

        sessions_note(recorder, process);
        if (link_is_settled(process->link))
            dotnet_process_release(process);
        else
            recorder->is_busy = true;
    }
}

static bool obey(Recorder *recorder, Order order)
{
    DotnetDriver *driver = recorder->state;
    bool reached = false;

    if (order.kind == ORDER_ON || order.kind == ORDER_OFF)
        driver->period = order.kind == ORDER_ON ? (uint16_t)order.value : 0;
    for (size_t i = 0; i < driver->processes.count; i++) {
        Link *link = driver->processes.items[i]->link;

        if (link_is_lost(link))
            continue;
        if (order.kind == ORDER_ON)
            link_begin_period(link, driver->period, false);
        else if (order.kind == ORDER_OFF)
            link_end_period(link, order.value != WITHOUT_SNAPSHOT);
        else if (order.kind == ORDER_SNAPSHOT)
            link_take_snapshot(link);
        reached |= !link_is_lost(link);
    }
    note_progress(recorder);
    return reached;
}

static int descriptor(const Recorder *recorder)
{
    return ((const DotnetDriver *)recorder->state)->epoll;
}

static void flush(const Recorder *recorder, int64_t now)
{
    DotnetDriver *driver = recorder->state;

    driver->flushed_at = now;
    for (size_t i = driver->processes.count; i-- > 0;) {
        DotnetProcess *process = driver->processes.items[i];

        link_flush(process->link);
        if (driver->period && driver->events >> EVENT_COUNTER & 1)
            dotnet_process_log_counters(process, driver->period);
        if (!process->gone_at && !process_is_alive(process->pid))
            process->gone_at = now;
        if (process->gone_at && now - process->gone_at > KEEP_NAMES_FOR) {
            leftovers_note(recorder, process->pid, slice_of(""));
            dotnet_process_free(process);
            array_remove(&driver->processes, i);
        }
    }
}

static void work(Recorder *recorder)
{
    DotnetDriver *driver = recorder->state;
    int64_t now = clock_now();

    serve_gate(recorder);
    for (size_t i = 0; i < driver->processes.count; i++)
        link_work(driver->processes.items[i]->link);
    if (now / TICK != driver->flushed_at / TICK)
        flush(recorder, now);
    note_progress(recorder);
}

static void finish(Recorder *recorder)
{
    const DotnetDriver *driver = recorder->state;

    for (size_t i = 0; i < driver->processes.count; i++)
        link_finish(driver->processes.items[i]->link);
    if (driver->spool)
        spool_work(driver->spool, false);
    if (recorder->is_expected && driver->has_seen_program && (recorder->modes & MODE_CALLS) &&
        recorder->context->settings->only.count && !driver->counts.time_metric)
        journal_warn(recorder->context->journal,
                     "no calls were recorded: no assembly that --only names made any");
    if (recorder->is_expected && driver->has_seen_tool && !driver->has_seen_program)
        journal_warn(recorder->context->journal,
                     "only the SDK's own tools ran, and they are not recorded");
}

static void close_driver(Recorder *recorder)
{
    DotnetDriver *driver = recorder->state;

    gate_close(&driver->gate);
    spool_free(driver->spool);
    for (size_t i = 0; i < driver->processes.count; i++)
        dotnet_process_free(driver->processes.items[i]);
    array_free(&driver->processes);
    map_free(&driver->standings);
    close(driver->epoll);
    free(driver);
}

const RecorderOps dotnet_recorder = {
    .name = DOTNET_RECORDER,
    .runtime = ".NET",
    .modes = EVERY_MODE,
    .attach_modes = EVERY_MODE & ~MODE_CALLS,
    .samples_events = true,
    .owns_waits = true,
    .language = LANGUAGE_DOTNET,
    .silence = ".NET did not load prowl's recorder, so its methods have no names; that takes "
               "version 8 or later, and DOTNET_EnableDiagnostics must not be 0",
    .recognise = dotnet_recognise,
    .prepare = dotnet_prepare,
    .runs = runs,
    .open = open_driver,
    .fit = fit,
    .is_program = is_dotnet_host,
    .role_of = role_of,
    .equip = equip,
    .follow = follow,
    .order = obey,
    .answer = answer,
    .descriptor = descriptor,
    .tick = TICK,
    .work = work,
    .finish = finish,
    .close = close_driver,
    .clear_up = sessions_clear_up,
};
