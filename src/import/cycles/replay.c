/*
 * Pairs a trace's entries and exits. A ring buffer starts and ends in the middle of calls, and a
 * serial line loses rows, so a first pass finds out what each exit means.
 */
#include "import/cycles/trace.h"
#include "model/calls.h"
#include "util/hash.h"

typedef struct {
    ARRAY(FunctionId) open;      /* during the first pass */
    ARRAY(FunctionId) under_way; /* as the trace began, innermost first */
    CallStack calls;
} ContextCalls;

typedef struct {
    const CycleTrace *trace;
    Builder *out;
    ContextCalls *contexts;
    bool *is_stray; /* by step: an exit inside other calls, whose own entry was lost */
    size_t unpaired, cut;

    /* One processor runs one context at a time: the last to log a row, until its calls end. */
    int running_metric;
    ARRAY(uint32_t) recent;
} CyclesReplay;

static void count_open(Map *open_counts, uint32_t context, FunctionId function, int change)
{
    uint64_t key = pack_pair(context, function);

    map_put(open_counts, key, map_get(open_counts, key) + (uint32_t)change);
}

/* Returns false for a stray exit. */
static bool pair_exit(CyclesReplay *replay, Map *open_counts, TraceStep step)
{
    ContextCalls *context = &replay->contexts[step.context];

    if (context->open.count == 0) {
        array_push(&context->under_way, step.function);
        replay->cut++;
        return true;
    }
    if (!map_get(open_counts, pack_pair(step.context, step.function))) {
        replay->unpaired++;
        return false;
    }
    for (;; replay->unpaired++) {
        FunctionId innermost = context->open.items[--context->open.count];

        count_open(open_counts, step.context, innermost, -1);
        if (innermost == step.function)
            return true;
    }
}

static void pair_steps(CyclesReplay *replay)
{
    Map open_counts = { 0 };

    for (size_t i = 0; i < replay->trace->steps.count; i++) {
        TraceStep step = replay->trace->steps.items[i];

        if (step.is_entry) {
            array_push(&replay->contexts[step.context].open, step.function);
            count_open(&open_counts, step.context, step.function, 1);
        } else {
            replay->is_stray[i] = !pair_exit(replay, &open_counts, step);
        }
    }
    map_free(&open_counts);
}

static void begin_contexts(CyclesReplay *replay)
{
    Unit unit = builder_profile(replay->out)->clock_unit;
    int time = builder_metric(replay->out, slice_of(unit == UNIT_NS ? "time" : "cycles"), unit,
                              ROLE_TIMED);
    int calls = builder_standard_metric(replay->out, METRIC_CALLS);

    replay->running_metric = replay->trace->threads.count > 1
                                 ? builder_metric(replay->out, slice_of("running"), unit, ROLE_COST)
                                 : NO_METRIC;
    for (size_t i = 0; i < replay->trace->threads.count; i++) {
        ContextCalls *context = &replay->contexts[i];

        context->calls =
            (CallStack){ replay->out, replay->trace->threads.items[i], time, calls, .now = 0 };
        for (size_t depth = context->under_way.count; depth-- > 0;)
            calls_enter(&context->calls, context->under_way.items[depth], 0);
        array_push(&replay->recent, (uint32_t)i);
    }
}

static void charge_running(CyclesReplay *replay, uint32_t logger, int64_t from, int64_t to)
{
    if (!replay->recent.count || *array_last(&replay->recent) != logger)
        array_push(&replay->recent, logger);
    for (; replay->recent.count; replay->recent.count--) {
        const CallStack *calls = &replay->contexts[*array_last(&replay->recent)].calls;
        Sample where = { .time = from, .stack = calls_top(calls), .thread = calls->thread };

        if (where.stack) {
            builder_add_stretch(replay->out, where, replay->running_metric, to);
            return;
        }
    }
}

static void add_calls(CyclesReplay *replay)
{
    const TraceStep *steps = replay->trace->steps.items;
    size_t count = replay->trace->steps.count;

    for (size_t i = 0; i < count && builder_ok(replay->out, NULL); i++) {
        CallStack *calls = &replay->contexts[steps[i].context].calls;
        int64_t time = (int64_t)steps[i].counter;

        if (steps[i].is_entry)
            calls_enter(calls, steps[i].function, time);
        else if (!replay->is_stray[i])
            calls_leave(calls, steps[i].function, time);
        if (replay->running_metric != NO_METRIC && i + 1 < count)
            charge_running(replay, steps[i].context, time, (int64_t)steps[i + 1].counter);
    }
}

static void end_contexts(CyclesReplay *replay)
{
    int64_t end = (int64_t)array_last(&replay->trace->steps)->counter;

    for (size_t i = 0; i < replay->trace->threads.count; i++) {
        ContextCalls *context = &replay->contexts[i];

        replay->cut += context->open.count;
        calls_finish(&context->calls, end);
        array_free(&context->open);
        array_free(&context->under_way);
    }
}

void replay_trace(const CycleTrace *trace, Builder *out)
{
    CyclesReplay replay = {
        .trace = trace,
        .out = out,
        .contexts = xcalloc(trace->threads.count, sizeof *replay.contexts),
        .is_stray = xcalloc(trace->steps.count, sizeof *replay.is_stray),
    };

    pair_steps(&replay);
    builder_reach(out, 0);
    builder_reach(out, (int64_t)array_last(&trace->steps)->counter);
    begin_contexts(&replay);
    add_calls(&replay);
    end_contexts(&replay);
    if (replay.cut)
        builder_warn(
            out, "the trace starts or ends inside %zu of the calls; only the part within it counts",
            replay.cut);
    if (replay.unpaired)
        builder_warn(out, "%zu of the calls lack an entry or an exit; were rows lost?",
                     replay.unpaired);
    free(replay.contexts);
    free(replay.is_stray);
    array_free(&replay.recent);
}
