/*
 * The recorded blocks that are still live, and how much each call stack holds, now and at the peak.
 *
 * It is the whole process's, since any thread may free a block. The child of a fork starts with an
 * empty one: what it inherits has been counted in the parent.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_ALLOC_LEDGER_H
#define PROWL_RECORD_PRELOAD_AGENT_ALLOC_LEDGER_H

#include "record/agent/threads.h"
#include "record/spool/messages.h"

/* A block's size, and who allocated it. 0 for a block that was not recorded. */
typedef uint64_t HeldBlock;

bool ledger_open(void);
bool ledger_is_open(void);

/* How many allocations of this size a recorded one stands for. */
uint64_t ledger_weight(size_t size);

/* For the allocating thread, while it holds its track. */
void ledger_add(const void *block, size_t size, const RecordedThread *thread,
                const ContextNode *node);

/* Takes no lock, and is seldom wrong about a block that was not recorded. */
bool ledger_may_hold(const void *block);
HeldBlock ledger_remove(const void *block);
void ledger_restore(const void *block, HeldBlock holding);

/* The rest is for the control thread. */

/* Tells the sites of a batch that has been written what their thread and stack are called. */
void ledger_place_sites(const RecordedThread *thread, const TrackBatch *batch);

/* What is new since the last call. It holds until the next. */
const SpoolHeap *ledger_changes(size_t *count);

#endif
