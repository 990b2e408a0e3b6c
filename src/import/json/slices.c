#include "import/json/slices.h"

#include "model/calls.h"
#include "util/clock.h"

enum { MOST_LANES = 32 };

/* Writers round the start and the duration separately, so slices overlap by this much in error. */
#define ROUNDING MICROSECOND

static int by_start_then_order(const void *left, const void *right)
{
    const TraceSlice *a = left, *b = right;

    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->order, b->order);
}

static int outermost_first(const void *left, const void *right)
{
    const TraceSlice *a = left, *b = right;

    return a->start == b->start && a->end != b->end ? ORDER(b->end, a->end)
                                                    : by_start_then_order(a, b);
}

/* An end closes the latest beginning, whatever their names. */
static void pair_up(Builder *out, TraceSlices *slices)
{
    ARRAY(size_t) open = { 0 };
    int64_t last = INT64_MIN;
    size_t kept = 0;

    array_sort(slices, by_start_then_order);
    for (size_t i = 0; i < slices->count; i++) {
        TraceSlice slice = slices->items[i];

        last = MAX(last, slice.end);
        if (slice.phase == PHASE_BEGIN)
            array_push(&open, kept);
        if (slice.phase != PHASE_END)
            slices->items[kept++] = slice;
        else if (open.count)
            slices->items[open.items[--open.count]].end = slice.start;
        else
            builder_warn(out, "some slices began before the trace did, and are left out");
    }
    if (open.count)
        builder_warn(out, "some slices never end; they last until their thread's last event");
    while (open.count)
        slices->items[open.items[--open.count]].end = last;
    slices->count = kept;
    array_free(&open);
}

/* Whether a call that ends at `end` is over when the slice starts, but for rounding. */
static bool is_over(int64_t end, const TraceSlice *slice)
{
    int64_t overlap = end - slice->start;

    return overlap <= 0 || (overlap <= ROUNDING && overlap < slice->end - end);
}

/* Leaves in `slices` those that would stick out of their caller, unless they must be cut to fit. */
static void fill_lane(Builder *out, ThreadId thread, TraceSlices *slices, bool must_fit)
{
    CallStack calls = {
        .builder = out,
        .thread = thread,
        .time_metric = builder_standard_metric(out, METRIC_TIME),
        .calls_metric = builder_standard_metric(out, METRIC_CALLS),
    };
    ARRAY(int64_t) ends = { 0 };
    size_t left = 0;

    for (size_t i = 0; i < slices->count && builder_ok(out, NULL); i++) {
        TraceSlice slice = slices->items[i];

        while (ends.count && is_over(*array_last(&ends), &slice))
            calls_pop(&calls, ends.items[--ends.count]);

        int64_t room = ends.count ? *array_last(&ends) : slice.end;
        if (slice.end - room > ROUNDING && !must_fit) {
            slices->items[left++] = slice;
            continue;
        }
        calls_enter(&calls, slice.function, slice.start);
        array_push(&ends, MIN(slice.end, room));
    }
    while (ends.count)
        calls_pop(&calls, ends.items[--ends.count]);
    calls_finish(&calls, calls.now);
    array_free(&ends);
    slices->count = left;
}

void nest_slices(Builder *out, ThreadId thread, TraceSlices *slices)
{
    pair_up(out, slices);
    array_sort(slices, outermost_first);
    for (int lane = 1; slices->count; lane++) {
        if (lane > 1) {
            builder_warn(out,
                         "some slices overlap without nesting; they are on threads of their own");
            thread = builder_thread(out, builder_profile(out)->threads.items[thread]);
        }
        if (lane == MOST_LANES)
            builder_warn(out, "more than %d slices overlap; the rest are cut short", MOST_LANES);
        fill_lane(out, thread, slices, lane == MOST_LANES);
    }
    array_free(slices);
}
