/* The steps on a track's open calls that both the probes and a handover take. */
#ifndef PROWL_RECORD_AGENT_TRACK_FRAMES_H
#define PROWL_RECORD_AGENT_TRACK_FRAMES_H

#include "record/agent/ticks.h"
#include "record/agent/track.h"
#include "util/memory.h"

static inline OpenFrame *top_frame(const Track *track)
{
    return track->frames.count ? &track->frames.items[track->frames.count - 1] : NULL;
}

/* Gives the time since the last probe to the innermost call, or leaves it to the looks. */
static inline int64_t charge(Track *track, OpenFrame *top)
{
    int64_t now = ticks_now();

    now = MAX(now, track->last_tick);
    if (track->is_untimed) {
        track->batch.untimed += now - track->last_tick;
        atomic_store_explicit(&track->is_untimed, false, memory_order_relaxed);
    } else if (top) {
        top->self += now - track->last_tick;
        top->stretches++;
    }
    return track->last_tick = now;
}

/* So many calls in a row must be brief before their stack is no longer timed. */
enum { BRIEF_STREAK = 256 };

static inline bool is_brief(const Track *track, const ContextNode *node)
{
    return node->streak >= BRIEF_STREAK && !track->watched.count &&
           node->offers == (uint16_t)atomic_load_explicit(&slow_offers, memory_order_relaxed);
}

static inline void begin_brief_call(OpenFrame *frame, ContextNode *node, NodeTally *tally)
{
    tally->calls++;
    tally->brief_calls++;
    frame->node = node;
    frame->self = frame->start = frame->stretches = 0;
    frame->counted = true;
}

/* Whether it can end with no entry in the books. */
static inline bool owes_nothing(const OpenFrame *frame)
{
    return !(frame->start | frame->self) && frame->counted;
}

static inline void track_end_probe(Track *track)
{
    if (track->is_untimed)
        atomic_store_explicit(&track->running, track->frames.count ? top_frame(track)->node : NULL,
                              memory_order_relaxed);
    track_end(track);
}

static inline ContextNode *callee_node(Track *track, const OpenFrame *caller, uintptr_t function)
{
    return tree_child(&track->tree, caller ? caller->node : &track->tree.root,
                      (FrameKey){ .subject = function, .kind = KEY_FUNCTION });
}

static inline NodeTally *tally_frame(Track *track, const OpenFrame *frame)
{
    NodeTally *tally = track_tally(track, frame->node);

    if (tally) {
        tally->calls += !frame->counted;
        tally->self += frame->self;
        tally->stretches += frame->stretches;
    }
    return tally;
}

#endif
