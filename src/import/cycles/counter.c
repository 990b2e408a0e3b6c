/* Follows a counter that wraps, and may count down. */
#include <inttypes.h>

#include "import/cycles/trace.h"
#include "util/clock.h"

typedef struct {
    unsigned bits;
    uint64_t mask;
    bool counts_down;
} CounterShape;

static uint64_t mask_of(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static bool choose_width(const CycleTrace *trace, CounterShape *counter, Error *err)
{
    static const unsigned usual[] = { 16, 24, 32, 64 };
    uint64_t highest = 0;

    for (size_t i = 0; i < trace->steps.count; i++)
        highest = MAX(highest, trace->steps.items[i].counter);
    for (size_t i = 0; !counter->bits; i++)
        if (highest <= mask_of(usual[i]))
            counter->bits = usual[i];
    counter->mask = mask_of(counter->bits);
    return highest <= counter->mask ||
           fail(err,
                "the counter reaches %" PRIu64 ", which %u bits cannot hold; check --counter-bits",
                highest, counter->bits);
}

static uint64_t distance(const CounterShape *counter, uint64_t from, uint64_t to)
{
    return (counter->counts_down ? from - to : to - from) & counter->mask;
}

/* An interrupt between reading the counter and logging it puts two rows out of order. */
static bool is_overtaken(const CounterShape *counter, uint64_t from, uint64_t to)
{
    uint64_t back = distance(counter, to, from);

    return back && back <= MIN(counter->mask / 1024, UINT16_MAX);
}

/* A step of nearly a whole turn is far more likely to be a small one the other way. */
static bool check_direction(const CycleTrace *trace, const CounterShape *counter, bool bits_given,
                            Builder *out, Error *err)
{
    size_t moves = 0, wraps = 0, reversals = 0, overtaken = 0;

    for (size_t i = 1; i < trace->steps.count; i++) {
        uint64_t from = trace->steps.items[i - 1].counter, to = trace->steps.items[i].counter;
        bool wrapped = counter->counts_down ? to > from : to < from;

        moves += from != to;
        overtaken += is_overtaken(counter, from, to);
        if (is_overtaken(counter, from, to))
            continue;
        wraps += wrapped;
        reversals += wrapped && distance(counter, from, to) > counter->mask - counter->mask / 8;
    }
    if (reversals + overtaken > 1 && reversals + overtaken > moves / 2)
        return fail(
            err, "the counter %s from row to row; %s --count-down, or sort the rows by time",
            counter->counts_down ? "rises" : "falls", counter->counts_down ? "leave out" : "give");
    if (reversals && counter->bits == 64)
        return fail(err, "the counter steps back; if it wraps, give its width with --counter-bits");
    if (reversals)
        builder_warn(out,
                     "the counter steps back in %zu of the rows, and each counts as a "
                     "whole turn; are the rows in order of time?",
                     reversals);
    if (overtaken)
        builder_warn(out,
                     "the counter steps back a moment in %zu of the rows; no time passes there",
                     overtaken);
    if (wraps && !bits_given)
        builder_warn(out,
                     "the counter wraps, and is taken to have %u bits; --counter-bits sets that",
                     counter->bits);
    return true;
}

/* Saturates; the builder refuses such a time. */
static uint64_t time_of(uint64_t cycles, uint64_t hz)
{
    if (!hz)
        return MIN(cycles, (uint64_t)INT64_MAX);
    if (cycles / hz >= (uint64_t)(INT64_MAX / SECOND))
        return INT64_MAX;
    return cycles / hz * SECOND + (uint64_t)((long double)(cycles % hz) * SECOND / hz + 0.5L);
}

bool unwrap_counters(CycleTrace *trace, const ImportOptions *options, Builder *out, Error *err)
{
    CounterShape counter = { .bits = options->counter_bits, .counts_down = options->count_down };

    if (!choose_width(trace, &counter, err) ||
        !check_direction(trace, &counter, options->counter_bits != 0, out, err))
        return false;

    uint64_t previous = trace->steps.items[0].counter, cycles = 0;
    for (size_t i = 0; i < trace->steps.count; i++) {
        TraceStep *step = &trace->steps.items[i];

        if (is_overtaken(&counter, previous, step->counter))
            step->counter = previous;
        if (__builtin_add_overflow(cycles, distance(&counter, previous, step->counter), &cycles))
            cycles = UINT64_MAX;
        previous = step->counter;
        step->counter = time_of(cycles, options->clock_hz);
    }
    return true;
}
