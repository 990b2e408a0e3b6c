#include "record/naming/samples.h"

#include "symbols/namer.h"
#include "util/clock.h"

#define NAME_PATIENCE (2 * SECOND)

typedef struct HeldSample {
    TakenSample sample;
    Backtrace trace;
    size_t named; /* frames, from the innermost */
} HeldSample;

static bool is_same_place(const LogSample *a, const LogSample *b)
{
    return a->stack == b->stack && a->thread == b->thread && a->period == b->period &&
           a->idle == b->idle && !a->duration && !b->duration &&
           a->time / FINE_RESOLUTION == b->time / FINE_RESOLUTION;
}

static void sum_up(SampleTally *tally, TakenSample sample, const Backtrace *trace)
{
    LogSample *where = &sample.where;

    where->stack = sample.no_stack ? stacks_reason(tally->stacks, sample.no_stack)
                                   : stacks_of(tally->stacks, trace, sample.whole,
                                               where->time + where->duration);
    if (where->activity != THREAD_RUNNING)
        where->stack = stacks_wait(tally->stacks, where->stack, where->activity);
    if (where->time / FINE_RESOLUTION == (where->time + where->duration) / FINE_RESOLUTION)
        where->duration = 0;
    where->is_timely = true;

    uint64_t place = pack_pair(where->stack, where->thread);
    uint32_t number = map_get(&tally->by_place, place);
    TakenSample *sum = number ? &tally->sums.items[number - 1] : NULL;

    if (sum && is_same_place(&sum->where, where)) {
        sum->count += sample.count;
        sum->weight += sample.weight;
    } else {
        array_push(&tally->sums, sample);
        map_put(&tally->by_place, place, (uint32_t)tally->sums.count);
    }
}

/* Moves `named` on to the first frame that still has no name. */
static bool is_named(Modules *modules, HeldSample *held)
{
    for (; held->named < held->trace.count; held->named++) {
        Location location = held->trace.items[held->named];

        if (location.module && location.module->kind == CODE_GENERATED && !location.module->namer &&
            !module_body(modules, location, held->sample.where.time))
            return false;
    }
    return true;
}

/* A namer knows whether more is to come, so it is waited for even at the end of a period. */
static bool awaits_namer(const HeldSample *held)
{
    const CodeNamer *namer = backtrace_namer(&held->trace);

    return namer && !namer->is_ready(namer->context, held->sample.where.time);
}

void samples_add(SampleTally *tally, TakenSample sample, const Backtrace *trace)
{
    HeldSample held = { sample, *trace, 0 };

    if (!awaits_namer(&held) && is_named(tally->modules, &held)) {
        sum_up(tally, sample, trace);
        return;
    }
    held.trace = (Backtrace){ 0 };
    trace_copy(&held.trace, trace);
    array_push(&tally->held, held);
}

static void release_held(SampleTally *tally, bool all)
{
    int64_t overdue = all ? INT64_MAX : clock_now() - NAME_PATIENCE;
    size_t kept = 0;

    for (size_t i = 0; i < tally->held.count; i++) {
        HeldSample *held = &tally->held.items[i];

        if (!awaits_namer(held) &&
            (held->sample.where.time < overdue || is_named(tally->modules, held))) {
            sum_up(tally, held->sample, &held->trace);
            array_free(&held->trace);
        } else {
            tally->held.items[kept++] = *held;
        }
    }
    tally->held.count = kept;
}

static void define_metrics(SampleTally *tally)
{
    LogWriter *log = tally->log;

    if (!tally->event) {
        tally->weight_metric = log_standard_metric(log, METRIC_CPU, tally->is_default);
        tally->wall_metric = log_standard_metric(log, METRIC_WALL, false);
        tally->count_metric = log_standard_metric(log, METRIC_SAMPLES, false);
        return;
    }

    char *name = xformat("%s.samples", tally->event);

    tally->weight_metric = log_metric(
        log, (LogMetric){ .name = slice_of(tally->event), .is_default = tally->is_default });
    tally->count_metric = log_metric(log, (LogMetric){ .name = slice_of(name) });
    free(name);
}

void samples_flush(SampleTally *tally, bool all)
{
    release_held(tally, all);
    if (tally->sums.count > 0 && !tally->count_metric)
        define_metrics(tally);
    for (size_t i = 0; i < tally->sums.count; i++) {
        const TakenSample *sum = &tally->sums.items[i];
        bool is_running = sum->where.activity == THREAD_RUNNING;
        LogValue values[] = { { tally->count_metric, sum->count },
                              { tally->weight_metric, is_running ? sum->weight : 0 },
                              { tally->wall_metric, sum->weight } };

        log_sample(tally->log, sum->where, values, tally->wall_metric ? 3 : 2, NULL);
    }
    tally->sums.count = 0;
    map_free(&tally->by_place);
}

void samples_free(SampleTally *tally)
{
    array_free(&tally->sums);
    array_free(&tally->held);
}
