#include "record/agent/track.h"

#include <sched.h>

#include "record/agent/calls.h"

_Atomic uint16_t current_period;
_Atomic uint32_t current_generation;
bool tracks_need_fences;

static void begin_batch(Track *track, uint16_t period_before)
{
    Batch *batch = &track->batch;

    batch->tallies.count = batch->notes.count = 0;
    batch->time = clock_now();
    batch->generation = current_generation;
    batch->period = current_period;
    if (batch->period && batch->period != period_before)
        shadow_resume(track);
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
        shadow_settle(track);

    Batch spare = track->handed;
    track->handed = track->batch;
    track->batch = spare;
    begin_batch(track, track->handed.period);
    track->handover = HANDOVER_DONE;
}

void track_yield(Track *track)
{
    track_hand_over(track);
    while (track->handover == HANDOVER_UNDER_WAY)
        sched_yield();
}

bool track_add_frame(Track *track, Key key)
{
    return track->path.count < MOST_FRAMES && list_push(&track->path, key);
}

Node *track_path_node(Track *track)
{
    Node *node = &track->tree.root;

    while (track->path.count)
        node = tree_child(&track->tree, node, track->path.items[--track->path.count]);
    return node;
}
