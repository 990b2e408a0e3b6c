#include "record/agent/track.h"

#include <sched.h>

#include "record/agent/track_frames.h"

_Atomic uint16_t current_period;
_Atomic uint32_t current_generation;
bool tracks_need_fences;

void track_settle_calls(Track *track)
{
    charge(track, top_frame(track));
    for (size_t i = 0; i < track->frames.count; i++) {
        OpenFrame *frame = &track->frames.items[i];

        if (frame->self || !frame->counted)
            tally_frame(track, frame);
        frame->self = frame->stretches = 0;
        frame->counted = true;
    }
}

void track_resume_calls(Track *track)
{
    track->watched.count = 0;
    for (size_t i = 0; i < track->frames.count; i++) {
        OpenFrame *frame = &track->frames.items[i];

        frame->node = callee_node(track, i ? frame - 1 : NULL, frame->function);
        frame->self = frame->start = frame->stretches = 0;
        frame->counted = true;
    }
    track->last_tick = ticks_now();
    track->is_untimed = false;
}

static void begin_batch(Track *track, uint16_t period_before)
{
    TrackBatch *batch = &track->batch;

    batch->tallies.count = batch->notes.count = 0;
    batch->untimed = 0;
    batch->last_brief = NULL;
    bins_clear(&batch->bins);
    slow_clear(&batch->slow);
    batch->time = clock_now();
    batch->generation = current_generation;
    batch->period = current_period;
    if (batch->period && batch->period != period_before)
        track_resume_calls(track);
}

void track_restart(Track *track)
{
    begin_batch(track, 0);
}

void track_hand_over(Track *track)
{
    Handover asked = HANDOVER_ASKED;

    if (!atomic_compare_exchange_strong(&track->handover, &asked, HANDOVER_UNDER_WAY))
        return;
    if (track->batch.period)
        track_settle_calls(track);

    TrackBatch spare = track->handed;
    track->handed = track->batch;
    track->batch = spare;
    begin_batch(track, track->handed.period);
    track->handover = HANDOVER_DONE;
}

void track_yield(Track *track)
{
    sigset_t signals;

    hold_signals(&signals);
    track_hand_over(track);
    release_signals(&signals);
    while (track->handover == HANDOVER_UNDER_WAY)
        sched_yield();
}

bool track_add_frame(Track *track, FrameKey key)
{
    return track->path.count < MOST_FRAMES && list_push(&track->path, key);
}

ContextNode *track_path_node(Track *track)
{
    ContextNode *node = &track->tree.root;

    while (track->path.count)
        node = tree_child(&track->tree, node, track->path.items[--track->path.count]);
    return node;
}
