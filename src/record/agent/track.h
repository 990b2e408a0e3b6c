/*
 * What one thread has measured of one kind since the last flush.
 *
 * The thread changes its track only between track_begin and track_end, which take no lock and
 * need no atomic instruction: the control thread pays instead, with membarrier. To collect, it
 * asks for a handover, which swaps two batches. It does that itself if the track is at rest, and
 * otherwise the owner may get there first. So a thread never waits for longer than one swap.
 */
#ifndef PROWL_RECORD_AGENT_TRACK_H
#define PROWL_RECORD_AGENT_TRACK_H

#include <stdatomic.h>

#include "record/agent/calls/bins.h"
#include "record/agent/calls/slow_calls.h"
#include "util/limits.h"
#include "util/terms.h"

/* Leaves room for the frames that a reader adds. */
enum { MOST_FRAMES = LIMIT_STACK_FRAMES - 1000 };

typedef struct {
    ContextNode *node;
    union {
        struct {
            int64_t self;
            int32_t calls;
            uint32_t bin_array;
            uint32_t brief_calls, stretches; /* of `self`, each between two probes */
            Timing timing;                   /* of the calls that were timed from entry to exit */
            double self_variance;
        };
        struct {
            int64_t samples, taken_at;
        };
        struct {
            int64_t objects, bytes;
            double objects_variance, bytes_variance;
        };
    };
} NodeTally;

typedef struct {
    LIST(NodeTally) tallies;
    LIST(char) notes; /* whatever else the recorder wants to pass on */
    int64_t time;     /* when it began */
    uint32_t generation;
    uint16_t period; /* 0 while logging is off */
    BinTable bins;   /* of the tallies of calls */
    SlowCalls slow;
    int64_t untimed;         /* spent among brief calls: see looks.h */
    ContextNode *last_brief; /* takes that time if no look was had */
} TrackBatch;

/* A call in progress. While logging is off only the first two fields are kept. */
typedef struct {
    uintptr_t function, position;
    ContextNode *node;
    int64_t self;
    int64_t start; /* 0 if it is brief, or began before this period */
    uint32_t stretches;
    bool counted;
    bool is_piece; /* of a call that goes on later, so its duration is not the call's */
} OpenFrame;

typedef enum { HANDOVER_NONE, HANDOVER_DONE, HANDOVER_ASKED, HANDOVER_UNDER_WAY } Handover;

typedef struct {
    atomic_bool busy;
    _Atomic(Handover) handover;
    atomic_bool is_untimed;         /* the time since `last_tick` is shared out by looks */
    _Atomic(ContextNode *) running; /* what a look finds; NULL within a probe */
    bool awaited;                   /* the control thread's: it was not stuck at the last harvest */
    LIST(OpenFrame) frames;
    size_t unkept_frames; /* beyond the deepest stack that a log can hold */
    int64_t last_tick;
    TrackBatch batch, handed;
    ContextTree tree;
    LIST(FrameKey) path; /* innermost first; the owner may fill it at any time */
    WatchedCalls watched;
    LIST(ContextNode *) looks; /* the control thread's */
} Track;

/* What a batch that begins now belongs to. */
extern _Atomic uint16_t current_period INTERNAL;
extern _Atomic uint32_t current_generation INTERNAL;

/* Set where the kernel has no membarrier. */
extern bool tracks_need_fences INTERNAL;

/* Carries out the handover if it is still asked for. For the control thread. */
void track_hand_over(Track *track);

/* The same for the owner, who must not go on until it is over. */
void track_yield(Track *track);

/* Tally what the open calls have done so far, and take them into a new period. */
void track_settle_calls(Track *track);
void track_resume_calls(Track *track);

/* Begins a batch, in which the open calls go on. */
void track_restart(Track *track);

/* False if a signal handler has interrupted the thread's own use of the track. */
static inline bool track_begin(Track *track)
{
    if (UNLIKELY(atomic_load_explicit(&track->busy, memory_order_relaxed)))
        return false;
    atomic_store_explicit(&track->busy, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (UNLIKELY(tracks_need_fences))
        atomic_thread_fence(memory_order_seq_cst);
    if (UNLIKELY(atomic_load_explicit(&track->handover, memory_order_acquire) >= HANDOVER_ASKED))
        track_yield(track);
    return true;
}

static inline void track_end(Track *track)
{
    atomic_store_explicit(&track->busy, false, memory_order_release);
}

/* Like track_begin, but also false while logging is off. */
static inline bool track_begin_logging(Track *track)
{
    if (!track_begin(track))
        return false;
    if (track->batch.period)
        return true;
    track_end(track);
    return false;
}

static inline bool has_tally(const Track *track, const ContextNode *node)
{
    return node->tally < track->batch.tallies.count &&
           track->batch.tallies.items[node->tally].node == node;
}

/* The node's figures in this batch; NULL if memory has run out. */
static inline NodeTally *track_tally(Track *track, ContextNode *node)
{
    TrackBatch *batch = &track->batch;

    if (LIKELY(has_tally(track, node)))
        return &batch->tallies.items[node->tally];
    node->tally = (uint32_t)batch->tallies.count;
    return list_push(&batch->tallies, (NodeTally){ .node = node })
               ? &batch->tallies.items[node->tally]
               : NULL;
}

/* Adds the caller of the path's last frame. False once the path is as long as a stack may be. */
bool track_add_frame(Track *track, FrameKey key);

/* The node of the path, which is left empty. */
ContextNode *track_path_node(Track *track);

#endif
