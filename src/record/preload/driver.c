/*
 * The row of the preloaded agent, which follows the calls and allocations of native programs, and
 * samples them where perf events cannot. It sends bare addresses, which get their names here.
 */
#include "record/installed.h"
#include "record/owners.h"
#include "record/preload/names.h"
#include "record/preload/patch/planner.h"
#include "record/preload/seccomp_level.h"
#include "record/spool/spool.h"
#include "util/environment.h"

#define TICK (125 * MILLISECOND)

typedef struct {
    SpoolShared shared;
    Spool *spool;
    Planner planner;
    bool has_native_target, has_logged, has_told_of_timer;
} PreloadDriver;

static bool open_driver(Recorder *recorder, Error *err)
{
    RecordContext *context = recorder->context;

    /* Perf events fit every program better. */
    if (owner_of(context, (ProcessImage){ 0, "" }, MODE_SAMPLE))
        recorder->modes &= ~(Modes)MODE_SAMPLE;
    if (!recorder->modes)
        return true;

    PreloadDriver *driver = xcalloc(1, sizeof *driver);

    recorder->state = driver;
    driver->shared.recorder = recorder;
    driver->shared.samples =
        (SampleTally){ &context->modules, context->stacks, context->journal->log, .event = NULL };
    driver->spool = spool_new(&driver->shared, err);
    return driver->spool;
}

static RecorderFit fit(const Recorder *recorder, ProcessImage process, Mode mode)
{
    (void)recorder, (void)process, (void)mode;
    return FIT_FAIR;
}

static FileRole role_of(const MappedFile *file)
{
    return slice_is(slice_basename(file->path), PRELOAD_AGENT_FILE) ? FILE_AGENT : FILE_FOREIGN;
}

static bool equip(Recorder *recorder, Launch *launch, Error *err)
{
    PreloadDriver *driver = recorder->state;
    StringList *environment = &launch->environment;

    if (!launch->runtime && (recorder->modes & MODE_CALLS) && !planner_admit(launch, err))
        return false;

    char *path = installed_path(PRELOAD_AGENT_FILE);

    if (!path)
        return fail(err, "lib/prowl/" PRELOAD_AGENT_FILE " is missing; install prowl again");
    driver->has_native_target |= !launch->runtime;
    environment_set_number(environment, ENV_PRELOAD_MODES, recorder->modes);
    environment_set_number(environment, ENV_SECCOMP_LEVEL, seccomp_level());
    launch_preload(launch, path);
    free(path);
    return true;
}

static bool obey(Recorder *recorder, Order order)
{
    PreloadDriver *driver = recorder->state;

    driver->has_logged |= order.kind == ORDER_ON;
    return false;
}

static void answer(Recorder *recorder, pid_t pid, const Notice *request)
{
    planner_answer(&((PreloadDriver *)recorder->state)->planner, recorder, pid, request);
}

/* Said only once it matters, since a runtime's own recorder has no use for the timer. */
static void tell_of_timer(PreloadDriver *driver, const RecordContext *context)
{
    if (driver->has_told_of_timer || !context->no_perf.message[0])
        return;
    driver->has_told_of_timer = true;
    journal_fact(context->journal, "sampling", "cpu-time, by a timer inside the program");
    journal_warn(context->journal,
                 "%s; using a timer inside the program, which cannot see into the kernel or "
                 "static programs",
                 context->no_perf.message);
}

static void take_spool(Recorder *recorder, bool is_last)
{
    PreloadDriver *driver = recorder->state;
    RecordContext *context = recorder->context;

    modules_read_maps(&context->modules);
    spool_work(driver->spool, false);
    samples_flush(&driver->shared.samples, is_last || context->agents.board->period == 0);
    if (driver->shared.samples.count_metric)
        tell_of_timer(driver, context);
}

static void work(Recorder *recorder)
{
    take_spool(recorder, false);
}

static bool any_runtime_was_heard(const RecordContext *context)
{
    for (size_t i = 0; i < context->recorders.count; i++)
        if (context->recorders.items[i].is_heard && context->recorders.items[i].ops->runtime)
            return true;
    return false;
}

static void finish(Recorder *recorder)
{
    PreloadDriver *driver = recorder->state;
    const RecordContext *context = recorder->context;

    if (!driver->spool)
        return;
    take_spool(recorder, true);
    planner_finish(&driver->planner, context->journal);

    /* The native program may have been no more than a script that starts a runtime. */
    if (!driver->has_native_target || any_runtime_was_heard(context))
        return;
    tell_of_timer(driver, context);
    if (!driver->has_logged)
        return;
    if (spool_process_count(driver->spool) == 0)
        journal_warn(context->journal,
                     "the program did not load prowl's recorder, as static and setuid "
                     "ones cannot: only sampling with perf events covers those");
    else if ((recorder->modes & MODE_CALLS) && !driver->shared.time_metric)
        journal_warn(context->journal, "no calls were recorded: %s",
                     context->settings->only.count ? "no module that --only names made any"
                                                   : "none was made while logging was on");
}

static void close_driver(Recorder *recorder)
{
    PreloadDriver *driver = recorder->state;

    spool_free(driver->spool);
    samples_free(&driver->shared.samples);
    free(driver);
}

const RecorderOps preload_recorder = {
    .name = PRELOAD_RECORDER,
    .modes = MODE_SAMPLE | MODE_CALLS | MODE_ALLOC,
    .default_rate = AGENT_TIMER_RATE,
    .open = open_driver,
    .fit = fit,
    .role_of = role_of,
    .equip = equip,
    .order = obey,
    .answer = answer,
    .tick = TICK,
    .work = work,
    .finish = finish,
    .close = close_driver,
};
