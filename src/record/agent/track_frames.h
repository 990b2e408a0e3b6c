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

/* Gives the time since the last probe to the innermost call. */
static inline int64_t charge(Track *track, OpenFrame *top)
{
    int64_t now = ticks_now();

    now = MAX(now, track->last_tick);
    if (top)
        top->self += now - track->last_tick;
    return track->last_tick = now;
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
    }
    return tally;
}

#endif
