/* Watches the garbage collector, on behalf of events, lifetimes and snapshots. */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_COLLECTIONS_H
#define PROWL_RECORD_MONO_AGENT_HEAP_COLLECTIONS_H

#include "record/mono/agent/heap/snapshot.h"

void collections_install(void);

/* For the control thread: collects the whole heap, and copies what is left unless given NULL. */
void collections_run(HeapCopy *copy);

#endif
