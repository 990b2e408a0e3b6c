/*
 * The row that records waits where perf events are refused; otherwise their recorder does. It also
 * stands in for a sampler when attaching, with the time that each thread ran but no stacks for it.
 */
#include "record/processes/running.h"
#include "record/waits/waits.h"

#define TICK (125 * MILLISECOND)

typedef struct {
    Tasks tasks;
    Waits *waits;
    uint16_t period;
    bool is_described;
} PollingDriver;

static bool open_driver(Recorder *recorder, Error *err)
{
    if (!recorder->modes || !recorder->context->no_perf.message[0])
        return true;

    PollingDriver *driver = xcalloc(1, sizeof *driver);

    driver->tasks.recorder = recorder;
    recorder->state = driver;
    driver->waits = waits_new(&driver->tasks, NULL, err);
    return driver->waits;
}

static RecorderFit fit(const Recorder *recorder, ProcessImage process, Mode mode)
{
    (void)process, (void)mode;
    return recorder->context->is_attaching ? FIT_POOR : FIT_NONE;
}

static bool attach(Recorder *recorder, pid_t pid, Error *err)
{
    PollingDriver *driver = recorder->state;
    RecordContext *context = recorder->context;
    TidList threads = process_threads(pid);
    bool adopted = threads.count > 0 ? running_adopt(&driver->tasks, pid, &threads, err)
                                     : fail(err, "there is no process %d", pid);

    array_free(&threads);
    recorder->is_heard = true;
    if (adopted && tasks_find(&driver->tasks, pid)->process->is_owned)
        journal_warn(context->journal,
                     "%s; so only waits have stacks. To see where it works, start it with "
                     "prowl run",
                     context->no_perf.message);
    return adopted;
}

static bool follow(Recorder *recorder, pid_t pid, Error *err)
{
    PollingDriver *driver = recorder->state;

    if (!recorder->context->is_attaching)
        tasks_add_process(&driver->tasks, pid, slice_of(""));
    else if (!attach(recorder, pid, err))
        return false;
    for (size_t i = 0; i < driver->tasks.all.count; i++)
        if (driver->tasks.all.items[i].process)
            waits_add_thread(driver->waits, &driver->tasks.all.items[i]);
    return true;
}

static void take_waits(Recorder *recorder, bool all)
{
    PollingDriver *driver = recorder->state;

    modules_read_maps(&recorder->context->modules);
    waits_collect(driver->waits);
    waits_advance(driver->waits, INT64_MAX);
    waits_flush(driver->waits, all);
    recorder->is_busy = waits_are_owed(driver->waits);
}

static bool obey(Recorder *recorder, Order order)
{
    PollingDriver *driver = recorder->state;
    uint16_t period = order.kind == ORDER_ON ? (uint16_t)order.value : 0;

    if ((order.kind != ORDER_ON && order.kind != ORDER_OFF) || period == driver->period)
        return false;
    waits_set_period(driver->waits, 0);
    take_waits(recorder, true);
    waits_set_period(driver->waits, period);
    driver->period = period;
    if (!driver->is_described)
        journal_fact(recorder->context->journal, "waits", "polled, 100 times a second at most");
    driver->is_described = true;
    return true;
}

static void work(Recorder *recorder)
{
    take_waits(recorder, ((const PollingDriver *)recorder->state)->period == 0);
}

static void finish(Recorder *recorder)
{
    PollingDriver *driver = recorder->state;

    if (driver->waits)
        waits_finish(driver->waits);
}

static void close_driver(Recorder *recorder)
{
    PollingDriver *driver = recorder->state;

    waits_free(driver->waits);
    tasks_free(&driver->tasks);
    free(driver);
}

const RecorderOps waits_recorder = {
    .name = "waits",
    .modes = MODE_SAMPLE,
    .attach_modes = MODE_SAMPLE,
    .open = open_driver,
    .fit = fit,
    .follow = follow,
    .order = obey,
    .tick = TICK,
    .work = work,
    .finish = finish,
    .close = close_driver,
};
