#include "record/agent/calls/calls.h"

#include "record/agent/calls/quick_calls.h"

enum { COST_ROUNDS = 10, COST_CALLS = 500 };

/* With the calls within it, and their probes. */
#define BRIEF_NANOSECONDS 400

/* A call that takes so many times as long shows that its stack is worth timing again. */
enum { NO_LONGER_BRIEF = 10 };

ProbeCosts probe_costs;
static int64_t brief_ticks;

static void begin_timed_call(Track *track, OpenFrame *frame, ContextNode *node, CallPiece piece)
{
    uint32_t offers = atomic_load_explicit(&slow_offers, memory_order_relaxed);

    /* Both are needed soon, and load while the clock is read. */
    __builtin_prefetch(node->children);
    __builtin_prefetch(track->batch.tallies.items + node->tally, 1);
    frame->node = node;
    frame->self = frame->stretches = 0;
    frame->counted = piece == PIECE_CALLED || piece == PIECE_RESUMED;
    frame->is_piece = piece != PIECE_WHOLE;
    if (UNLIKELY(offers))
        slow_enter(&track->watched, frame->function, node, track->frames.count);
    if (!track->watched.count)
        node->offers = (uint16_t)offers;
    frame->start = track->last_tick = ticks_now();
}

/* If there is none, the call is only counted, so that its exit ends no other. */
static inline bool make_room_for_frame(Track *track)
{
    if (!track->unkept_frames && track->frames.count < MOST_FRAMES && list_room(&track->frames, 1))
        return true;
    track->unkept_frames++;
    return false;
}

/* The clock is read again at the end of a probe, so that its own work is nobody's time. */
static inline void begin_call(Track *track, OpenFrame *frame, OpenFrame *caller, CallPiece piece)
{
    charge(track, caller);
    if (piece == PIECE_RESUMED && !track->watched.count)
        caller = NULL;

    ContextNode *node = callee_node(track, caller, frame->function);
    NodeTally *tally =
        piece == PIECE_WHOLE && is_brief(track, node) ? track_tally(track, node) : NULL;

    if (tally) {
        begin_brief_call(frame, node, tally);
        track->batch.last_brief = caller ? caller->node : node;
        track->last_tick = ticks_now();
        atomic_store_explicit(&track->is_untimed, true, memory_order_relaxed);
    } else {
        begin_timed_call(track, frame, node, piece);
    }
}

static inline void push_frame(Track *track, uintptr_t function, uintptr_t position, CallPiece piece)
{
    if (!make_room_for_frame(track))
        return;

    OpenFrame *frame = &track->frames.items[track->frames.count];

    frame->function = function;
    frame->position = position;
    if (track->batch.period)
        begin_call(track, frame, top_frame(track), piece);
    count_after_store(&track->frames.count);
}

static void judge_brevity(const OpenFrame *frame, int64_t duration)
{
    ContextNode *node = frame->node;

    if (frame->start)
        node->streak = duration < brief_ticks ? (uint16_t)MIN(node->streak + 1, BRIEF_STREAK) : 0;
    if ((frame->start ? duration : frame->self) > NO_LONGER_BRIEF * brief_ticks)
        node->streak = node->parent->streak = 0;
}

static inline void pop_frame(Track *track)
{
    if (quick_leave(track))
        return;

    OpenFrame *frame = &track->frames.items[--track->frames.count];
    int64_t duration = charge(track, frame) - frame->start;
    NodeTally *tally = tally_frame(track, frame);

    if (tally && frame->start && !frame->is_piece)
        bins_add_call(&track->batch.bins, frame->node->tally, &tally->bin_array, &tally->timing,
                      duration);
    if (frame->node->parent && !(frame->start && frame->is_piece))
        judge_brevity(frame, duration);
    if (UNLIKELY(track->watched.count))
        slow_leave(&track->watched, frame->node, track->frames.count, duration, &track->batch.slow);
    track->last_tick = ticks_now();
}

static inline bool begin_probe(Track *track)
{
    atomic_store_explicit(&track->running, NULL, memory_order_relaxed);
    return track_begin(track);
}

void probe_enter(Track *track, uintptr_t function, uintptr_t position)
{
    if (!begin_probe(track))
        return;
    if (UNLIKELY(track->unkept_frames || !quick_enter(track, function, position)))
        push_frame(track, function, position, PIECE_WHOLE);
    track_end_probe(track);
}

void probe_enter_piece(Track *track, uintptr_t function, CallPiece piece)
{
    if (!begin_probe(track))
        return;
    push_frame(track, function, 0, piece);
    track_end_probe(track);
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
    if (!begin_probe(track))
        return;
    if (LIKELY(track->frames.count && top_frame(track)->function == function &&
               !track->unkept_frames))
        pop_frame(track);
    else
        leave_out_of_turn(track, function);
    track_end_probe(track);
}

__attribute__((noinline)) bool probe_leave_to(Track *track, size_t depth)
{
    if (!begin_probe(track))
        return false;
    while (track->frames.count > depth) {
        track->unkept_frames = 0;
        pop_frame(track);
    }
    track_end_probe(track);
    return true;
}

void probe_take_back(Track *track)
{
    if (!begin_probe(track))
        return;

    const OpenFrame *frame = &track->frames.items[--track->frames.count];
    NodeTally *tally =
        track->batch.period && frame->counted ? track_tally(track, frame->node) : NULL;

    if (tally)
        tally->calls--;
    track_end_probe(track);
}

void probe_unwind(Track *track, uintptr_t position)
{
    if (!track_begin(track))
        return;
    while (track->frames.count && top_frame(track)->position < position) {
        track->unkept_frames = 0;
        pop_frame(track);
    }
    track_end_probe(track);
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
        charge(track, NULL);
        for (size_t i = 0; i < calls->count; i++)
            if (track->frames.items[i].start)
                track->frames.items[i].start += track->last_tick - calls->since;
    } else if (track->batch.period) {
        track_resume_calls(track);
    }
    calls->count = 0;
    track_end(track);
}

void probes_calibrate(ProbeCosts outside)
{
    static Track track;
    int64_t stretch = INT64_MAX;

    tree_init(&track.tree);
    track.batch.period = 1;
    for (int round = 0; round < COST_ROUNDS; round++) {
        track.batch.tallies.count = 0;
        for (int call = 0; call < COST_CALLS; call++) {
            probe_enter(&track, 1, 0);
            probe_leave(&track, 1);
        }
        stretch = MIN(stretch, track.batch.tallies.count ? track.batch.tallies.items->self : 0);
    }

    double length = ticks_length(), unit = (double)stretch * length / COST_CALLS;

    probe_costs =
        (ProbeCosts){ .timed = unit * (1 + outside.timed), .brief = unit * outside.brief };
    brief_ticks = (int64_t)(BRIEF_NANOSECONDS / length);
}
