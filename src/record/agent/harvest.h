/* Collects what the threads have measured. Only for the control thread, and so for hooks. */
#ifndef PROWL_RECORD_AGENT_HARVEST_H
#define PROWL_RECORD_AGENT_HARVEST_H

#include "record/agent/threads.h"

typedef struct {
    /* Gives a stack its id, above 0. `parent` is 0 for an outermost frame. */
    uint32_t (*define)(uint32_t parent, FrameKey key);

    /* Takes a batch that is not empty. Times of calls are in nanoseconds by now. */
    void (*write)(RecordedThread *thread, TrackKind kind, const TrackBatch *batch);
} HarvestHooks;

/* Call it while the process has few threads, or it is slow. */
void harvest_prepare(HarvestHooks hooks);

/* Moves every thread into `period` and writes what came before. */
void harvest(uint16_t period);

/* The same, after which a key may mean something else, and every stack is defined anew. */
void harvest_and_forget(void);

/*
 * Defines the node and its callers where needed; the root is 0. A node from an earlier batch
 * may name code that is gone, so read its `id` instead, which is 0 until it is defined.
 */
uint32_t harvest_id(ContextNode *node);

/* For `write`: the histogram of a tally of calls. It holds until the next call. */
Bins harvest_bins(const TrackBatch *batch, const NodeTally *tally);

#endif
