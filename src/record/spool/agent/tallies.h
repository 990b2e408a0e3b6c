/* Turns what the threads have measured into messages. For the control thread. */
#ifndef PROWL_RECORD_SPOOL_AGENT_TALLIES_H
#define PROWL_RECORD_SPOOL_AGENT_TALLIES_H

#include "record/agent/harvest.h"

/* With this, a function is the place of an instruction that leads into a library. */
#define IMPORTED (UINTPTR_MAX / 2 + 1)

enum { LONGEST_CLASS_NAME = 2048 };

/* Numbers threads and nodes from 1 again, for a new stream. */
void tallies_restart(void);

/* The HarvestHooks. A key's subject is an address in code, or for a label a class's name. */
uint32_t tallies_define(uint32_t parent, FrameKey key);
void tallies_write(RecordedThread *thread, TrackKind kind, const TrackBatch *batch);

#endif
