/* What the parts of the preloaded agent share. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_PRELOAD_H
#define PROWL_RECORD_PRELOAD_AGENT_PRELOAD_H

#include "record/agent/adoption.h"
#include "record/agent/control.h"
#include "record/preload/agent/interpose.h"
#include "record/preload/agent/walk.h"

enum { RETURN_SLOTS = 1024 };

/* Which word of its frame held the return address, when a function last called this entry hook. */
typedef struct {
    uintptr_t hook;
    size_t index;
} ReturnSlot;

typedef struct {
    uintptr_t returns_to;
    uintptr_t hook; /* where the entry hook was called: each inlined copy has its own */
} CallOrigin;

/* Hangs on a RecordedThread. */
typedef struct {
    LIST(CallOrigin) origins; /* one for each open frame */
    ReturnSlot return_slots[RETURN_SLOTS];
    HashTable other_stacks; /* see coroutines.h */
    bool is_on_other_stack;
    Pool pool;
    Walker for_allocations;
    Unwinder for_samples, for_calls;
} NativeThread;

/* The Mode bits that this recorder serves: none before it starts, and none once it is over. */
extern _Atomic uint32_t active_modes INTERNAL;

static inline bool is_active(Mode mode)
{
    return atomic_load_explicit(&active_modes, memory_order_relaxed) & mode;
}

/* That of the probe that runs, or 0. A handler that interrupts one goes unrecorded. */
extern PER_THREAD volatile uintptr_t hook_position INTERNAL;

/* Gives it a NativeThread. False if memory has run out. */
bool native_thread_furnish(RecordedThread *thread);

#endif
