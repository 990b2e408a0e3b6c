/* The row of perf events, which sample any process from outside and never stop or signal it. */
#include "record/perf/events.h"
#include "record/perf/sampler.h"
#include "util/ticker.h"

#define FLUSH_INTERVAL (125 * MILLISECOND)

/* Bounds how far off the time of a line in a perf map can be. */
#define LOGGING_TICK (25 * MILLISECOND)

typedef struct {
    PerfSampler *sampler;
    int64_t flushed_at;
    bool is_on;
} PerfDriver;

static bool others_may_sample(const RecordSettings *settings)
{
    return settings->counters.count == 0 && settings->every == 0 &&
           (!settings->event || event_is_time(settings->event));
}

static bool open_driver(Recorder *recorder, Error *err)
{
    RecordContext *context = recorder->context;
    const RecordSettings *settings = context->settings;

    if (!recorder->modes)
        return true;
    if (settings->wall_clock && settings->event && !event_is_time(settings->event))
        return fail(err, "--wall-clock cannot go with --event %s, which is no time",
                    settings->event);

    PerfSampler *sampler = sampler_new(recorder, &context->no_perf);

    if (!sampler) {
        *err = context->no_perf;
        return others_may_sample(settings);
    }

    PerfDriver *driver = xcalloc(1, sizeof *driver);

    driver->sampler = sampler;
    recorder->state = driver;
    return true;
}

static RecorderFit fit(const Recorder *recorder, ProcessImage process, Mode mode)
{
    (void)recorder, (void)process, (void)mode;
    return FIT_GOOD;
}

static bool follow(Recorder *recorder, pid_t pid, Error *err)
{
    PerfDriver *driver = recorder->state;

    recorder->is_heard = true;
    return recorder->context->is_attaching ? sampler_attach(driver->sampler, pid, err)
                                           : sampler_follow(driver->sampler, pid, err);
}

static void set_pace(Recorder *recorder)
{
    PerfDriver *driver = recorder->state;

    recorder->is_busy = sampler_owes_samples(driver->sampler);
    ticker_set(recorder->ticker,
               driver->is_on || recorder->is_busy ? LOGGING_TICK : FLUSH_INTERVAL);
}

static bool obey(Recorder *recorder, Order order)
{
    PerfDriver *driver = recorder->state;
    bool on = order.kind == ORDER_ON;

    if (!on && order.kind != ORDER_OFF)
        return false;
    sampler_set_period(driver->sampler, on ? (uint16_t)order.value : 0);
    driver->is_on = on;
    set_pace(recorder);
    return true;
}

static void work(Recorder *recorder)
{
    PerfDriver *driver = recorder->state;
    int64_t now = clock_now();

    sampler_work(driver->sampler);
    if (now / FLUSH_INTERVAL != driver->flushed_at / FLUSH_INTERVAL) {
        sampler_flush(driver->sampler, false);
        driver->flushed_at = now;
    }
    if (recorder->is_busy && !sampler_owes_samples(driver->sampler)) {
        sampler_flush(driver->sampler, false);
        set_pace(recorder);
    }
}

static void finish(Recorder *recorder)
{
    sampler_finish(((PerfDriver *)recorder->state)->sampler);
}

static void close_driver(Recorder *recorder)
{
    PerfDriver *driver = recorder->state;

    sampler_free(driver->sampler);
    free(driver);
}

const RecorderOps perf_recorder = {
    .name = "perf",
    .modes = MODE_SAMPLE,
    .attach_modes = MODE_SAMPLE,
    .default_rate = 1000,
    .samples_events = true,
    .open = open_driver,
    .fit = fit,
    .follow = follow,
    .order = obey,
    .tick = FLUSH_INTERVAL,
    .work = work,
    .finish = finish,
    .close = close_driver,
};
