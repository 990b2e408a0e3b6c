#include "import/json/slices.h"

#include "model/calls.h"
#include "util/clock.h"

/* Each lane takes a pass over the slices that are left. */
enum { MOST_LANES = 1024 };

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

typedef struct {
    TraceSlices *slices;
    ARRAY(size_t) open;
    Map open_counts, ends_ahead; /* by name */
} SlicePairing;

static void add_to_count(Map *counts, StringId name, int step)
{
    map_put(counts, name, map_get(counts, name) + (uint32_t)step);
}

static StringId close_innermost(SlicePairing *pairing, int64_t time)
{
    TraceSlice *slice = &pairing->slices->items[pairing->open.items[--pairing->open.count]];

    slice->end = time;
    add_to_count(&pairing->open_counts, slice->name, -1);
    return slice->name;
}

/*
 * An end closes the latest beginning of its name, and all inside that. An end need not have its
 * beginning's name, though, so any other closes the latest one, unless that has its own end ahead.
 * False if it closes nothing.
 */
static bool apply_end(SlicePairing *pairing, TraceSlice end)
{
    if (pairing->open.count == 0)
        return false;
    if (end.name && map_get(&pairing->open_counts, end.name)) {
        while (close_innermost(pairing, end.start) != end.name)
            continue;
        return true;
    }

    StringId latest = pairing->slices->items[*array_last(&pairing->open)].name;
    if (end.name && latest &&
        map_get(&pairing->ends_ahead, latest) >= map_get(&pairing->open_counts, latest))
        return false;
    close_innermost(pairing, end.start);
    return true;
}

static void pair_up(Builder *out, TraceSlices *slices)
{
    SlicePairing pairing = { .slices = slices };
    int64_t last = INT64_MIN;
    size_t kept = 0;

    array_sort(slices, by_start_then_order);
    for (size_t i = 0; i < slices->count; i++)
        if (slices->items[i].phase == PHASE_END)
            add_to_count(&pairing.ends_ahead, slices->items[i].name, 1);
    for (size_t i = 0; i < slices->count; i++) {
        TraceSlice slice = slices->items[i];

        last = MAX(last, slice.end);
        if (slice.phase == PHASE_END) {
            add_to_count(&pairing.ends_ahead, slice.name, -1);
            if (!apply_end(&pairing, slice))
                builder_warn(out, "some slices end but never began, and are left out");
            continue;
        }
        if (slice.phase == PHASE_BEGIN) {
            array_push(&pairing.open, kept);
            add_to_count(&pairing.open_counts, slice.name, 1);
        }
        slices->items[kept++] = slice;
    }
    if (pairing.open.count)
        builder_warn(out, "some slices never end; they last until their thread's last event");
    while (pairing.open.count)
        close_innermost(&pairing, last);
    slices->count = kept;
    array_free(&pairing.open);
    map_free(&pairing.open_counts);
    map_free(&pairing.ends_ahead);
}

/* A thread's open slices. Samples use only the builder, thread, metric and time of `calls`. */
typedef struct {
    CallStack calls;
    bool are_samples;
    StackId stack; /* of samples */
    ARRAY(int64_t) ends;
} SliceLane;

static void advance_samples(SliceLane *lane, int64_t time)
{
    CallStack *calls = &lane->calls;
    Sample where = { .time = calls->now, .stack = lane->stack, .thread = calls->thread };

    if (lane->stack && time <= calls->now)
        return;
    if (lane->stack)
        builder_add_stretch(calls->builder, where, calls->time_metric, time);
    calls->now = time;
}

static void enter(SliceLane *lane, const TraceSlice *slice, int64_t end)
{
    Builder *out = lane->calls.builder;

    array_push(&lane->ends, end);
    if (lane->are_samples) {
        advance_samples(lane, slice->start);
        lane->stack = builder_stack(out, lane->stack, slice->frame);
    } else {
        calls_enter(&lane->calls, builder_profile(out)->frames.items[slice->frame].function,
                    slice->start);
    }
}

static void leave(SliceLane *lane)
{
    int64_t end = lane->ends.items[--lane->ends.count];

    if (lane->are_samples) {
        advance_samples(lane, end);
        lane->stack = builder_profile(lane->calls.builder)->stacks.items[lane->stack].parent;
    } else {
        calls_pop(&lane->calls, end);
    }
}

/* Whether a call that ends at `end` is over when the slice starts, but for rounding. */
static bool is_over(int64_t end, const TraceSlice *slice)
{
    int64_t overlap = end - slice->start;

    return overlap <= 0 || (overlap <= ROUNDING && overlap < slice->end - end);
}

/* Leaves in `slices` those that would stick out of their caller, unless they must be cut to fit. */
static void fill_lane(SliceLane lane, TraceSlices *slices, bool must_fit)
{
    size_t left = 0;

    for (size_t i = 0; i < slices->count && builder_ok(lane.calls.builder, NULL); i++) {
        TraceSlice slice = slices->items[i];

        while (lane.ends.count && is_over(*array_last(&lane.ends), &slice))
            leave(&lane);

        int64_t room = lane.ends.count ? *array_last(&lane.ends) : slice.end;
        if (slice.end - room > ROUNDING && !must_fit)
            slices->items[left++] = slice;
        else
            enter(&lane, &slice, MIN(slice.end, room));
    }
    while (lane.ends.count)
        leave(&lane);
    calls_finish(&lane.calls, lane.calls.now);
    array_free(&lane.ends);
    slices->count = left;
}

static SliceLane empty_lane(Builder *out, ThreadId thread, bool are_samples)
{
    SliceLane lane = { .calls = { .builder = out, .thread = thread }, .are_samples = are_samples };

    lane.calls.time_metric =
        builder_standard_metric(out, are_samples ? METRIC_SUMMED_TIME : METRIC_TIME);
    lane.calls.calls_metric = are_samples ? NO_METRIC : builder_standard_metric(out, METRIC_CALLS);
    return lane;
}

void nest_slices(Builder *out, ThreadId thread, TraceSlices *slices, bool are_samples)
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
        fill_lane(empty_lane(out, thread, are_samples), slices, lane == MOST_LANES);
    }
    array_free(slices);
}
