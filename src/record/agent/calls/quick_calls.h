/*
 * The probes' usual cases: logging is off, or the call is brief. These use only integers and call
 * nothing, so they can run where the other registers are the program's. Whatever they return false
 * for is left undone, for calls.h.
 */
#ifndef PROWL_RECORD_AGENT_CALLS_QUICK_CALLS_H
#define PROWL_RECORD_AGENT_CALLS_QUICK_CALLS_H

#include "record/agent/track_frames.h"

/* As track_begin. It is ended by track_end_probe. */
static inline bool quick_begin(Track *track)
{
    if (UNLIKELY(atomic_load_explicit(&track->busy, memory_order_relaxed) || tracks_need_fences ||
                 track->unkept_frames))
        return false;
    atomic_store_explicit(&track->running, NULL, memory_order_relaxed);
    atomic_store_explicit(&track->busy, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (LIKELY(atomic_load_explicit(&track->handover, memory_order_acquire) < HANDOVER_ASKED))
        return true;
    track_end(track);
    return false;
}

static inline __attribute__((always_inline)) bool quick_enter(Track *track, uintptr_t function,
                                                              uintptr_t position)
{
    size_t depth = track->frames.count;

    if (UNLIKELY((depth + 1) * sizeof(OpenFrame) > track->frames.size || depth >= MOST_FRAMES))
        return false;

    OpenFrame *frame = &track->frames.items[depth];

    if (track->batch.period) {
        FrameKey key = { .subject = function, .kind = KEY_FUNCTION };

        if (!track->is_untimed)
            return false;

        ContextNode *node = *child_slot(depth ? frame[-1].node : &track->tree.root, key);

        if (!node || !keys_equal(node->key, key) || !is_brief(track, node) ||
            !has_tally(track, node))
            return false;
        begin_brief_call(frame, node, &track->batch.tallies.items[node->tally]);
    }
    frame->function = function;
    frame->position = position;
    return count_after_store(&track->frames.count);
}

/* Ends the innermost call. */
static inline bool quick_leave(Track *track)
{
    if (track->batch.period && !(track->is_untimed && owes_nothing(top_frame(track))))
        return false;
    track->frames.count--;
    return true;
}

#endif
