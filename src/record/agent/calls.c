#include "record/agent/calls.h"

#include "record/agent/track_frames.h"

enum { COST_ROUNDS = 10, COST_CALLS = 2000 };

static void push_frame(Track *track, uintptr_t function, uintptr_t position)
{
    OpenFrame *caller = top_frame(track), *frame = &track->frames.items[track->frames.count];

    frame->function = function;
    frame->position = position;
    if (track->batch.period) {
        frame->node = callee_node(track, caller, function);
        /* Both are needed soon, and load while the clock is read. */
        __builtin_prefetch(frame->node->children);
        __builtin_prefetch(track->batch.tallies.items + frame->node->tally, 1);
        frame->self = 0;
        frame->counted = false;
        if (UNLIKELY(atomic_load_explicit(&slow_is_armed, memory_order_relaxed)))
            slow_enter(&track->watched, function, frame->node, track->frames.count);
        frame->start = charge(track, caller);
    }
    count_after_store(&track->frames.count);
}

static inline void pop_frame(Track *track)
{
    OpenFrame *frame = &track->frames.items[--track->frames.count];

    if (!track->batch.period)
        return;

    int64_t now = charge(track, frame);
    NodeTally *tally = tally_frame(track, frame);
    if (tally && frame->start)
        bins_add_call(&track->batch.bins, frame->node->tally, &tally->bin_array, &tally->timing,
                      now - frame->start);
    if (UNLIKELY(track->watched.count))
        slow_leave(&track->watched, frame->node, track->frames.count, now - frame->start,
                   &track->batch.slow);
}

void probe_enter(Track *track, uintptr_t function, uintptr_t position)
{
    if (!track_begin(track))
        return;
    if (LIKELY(!track->unkept_frames && track->frames.count < MOST_FRAMES &&
               list_room(&track->frames, 1)))
        push_frame(track, function, position);
    else
        track->unkept_frames++;
    track_end(track);
}

static __attribute__((noinline)) void leave_out_of_turn(Track *track, uintptr_t function)
{
    size_t depth = track->frames.count;

    if (track->unkept_frames) {
        track->unkept_frames--;
        return;
    }
    while (depth && track->frames.items[depth - 1].function != function)
        depth--;
    while (depth && track->frames.count >= depth)
        pop_frame(track);
}

void probe_leave(Track *track, uintptr_t function)
{
    if (!track_begin(track))
        return;
    if (LIKELY(track->frames.count && top_frame(track)->function == function &&
               !track->unkept_frames))
        pop_frame(track);
    else
        leave_out_of_turn(track, function);
    track_end(track);
}

void probe_unwind(Track *track, uintptr_t position)
{
    if (!track_begin(track))
        return;
    while (track->frames.count && top_frame(track)->position < position) {
        track->unkept_frames = 0;
        pop_frame(track);
    }
    track_end(track);
}

void probe_suspend(Track *track, SuspendedCalls *calls)
{
    calls->count = 0;
    if (!track_begin(track))
        return;
    if (track->batch.period)
        track_settle_calls(track);
    calls->period = track->batch.period;
    calls->since = track->last_tick;
    memcpy(calls->frames, track->frames.items, track->frames.count * sizeof(OpenFrame));
    calls->count = track->frames.count;
    track->frames.count = track->unkept_frames = track->watched.count = 0;
    track_end(track);
}

void probe_resume(Track *track, SuspendedCalls *calls)
{
    if (!track_begin(track))
        return;
    memcpy(track->frames.items, calls->frames, calls->count * sizeof(OpenFrame));
    track->frames.count = calls->count;
    if (track->batch.period && calls->period == track->batch.period) {
        track->last_tick = ticks_now();
        for (size_t i = 0; i < calls->count; i++)
            if (track->frames.items[i].start)
                track->frames.items[i].start += track->last_tick - calls->since;
    } else if (track->batch.period) {
        track_resume_calls(track);
    }
    calls->count = 0;
    track_end(track);
}

double probe_cost(void)
{
    static Track track;
    int64_t best = INT64_MAX;

    tree_init(&track.tree);
    track.batch.period = 1;
    for (int round = 0; round < COST_ROUNDS; round++) {
        int64_t start = clock_now();

        for (int call = 0; call < COST_CALLS; call++) {
            probe_enter(&track, 1, 0);
            probe_leave(&track, 1);
        }

        int64_t took = clock_now() - start;
        best = MIN(best, took);
    }
    return (double)best / COST_CALLS;
}
