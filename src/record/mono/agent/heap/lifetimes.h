/* Lifetime mode: sums the fates and ages of logged objects, by class and allocating stack. */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_LIFETIMES_H
#define PROWL_RECORD_MONO_AGENT_HEAP_LIFETIMES_H

#include "record/mono/agent/state.h"

/* For the collecting thread, which counts only between these two. `cycle` is this collection's. */
void lifetimes_begin_collection(uint32_t cycle);
void lifetimes_end_collection(void);

/* Only in the mode lifetime. `change` is 1, or -1 for an object that is no longer alive in that
 * way. */
void lifetimes_count(const TrackedObject *object, Fate fate, int change);

/* For the control thread. Unless `ages_too`, it skips rows whose objects have only grown older. */
void lifetimes_write(bool ages_too);

#endif
