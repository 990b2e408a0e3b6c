/* Turns what the threads have measured into messages. For the control thread. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_TALLIES_H
#define PROWL_RECORD_PRELOAD_AGENT_TALLIES_H

#include "record/agent/harvest.h"

/* Numbers threads and nodes from 1 again, for a new stream. */
void tallies_restart(void);

/* The HarvestHooks. */
uint32_t tallies_define(uint32_t parent, FrameKey key);
void tallies_write(RecordedThread *thread, TrackKind kind, const TrackBatch *batch);

/* How the live blocks have changed since the last call. */
void tallies_send_ledger(void);

#endif
