/* What the parts of the preloaded recorder share. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_PRELOAD_H
#define PROWL_RECORD_PRELOAD_AGENT_PRELOAD_H

#include "record/agent/control.h"
#include "record/preload/agent/walk.h"

#define EXPORTED __attribute__((visibility("default")))
#define INTERNAL __attribute__((visibility("hidden")))

/* Other models may call malloc at a thread's first use. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* The root of a stack whose outer frames could not be found. */
enum { KEY_INCOMPLETE = KEY_OWN };

enum { RETURN_SLOTS = 1024 };

/* Which word of its frame held the return address, when a function last called this entry hook. */
typedef struct {
    uintptr_t hook;
    size_t index;
} ReturnSlot;

/* Hangs on a RecordedThread. */
typedef struct {
    LIST(struct CallOrigin) origins; /* one for each open frame */
    ReturnSlot return_slots[RETURN_SLOTS];
    Walker for_allocations;
    Unwinder for_samples;
} NativeThread;

/* The Mode bits that this recorder serves: none before it starts, and none once it is over. */
extern _Atomic uint32_t active_modes INTERNAL;

static inline bool is_active(Mode mode)
{
    return atomic_load_explicit(&active_modes, memory_order_relaxed) & mode;
}

/* Attaches the calling thread. NULL if it is ending, or is not to be recorded. */
RecordedThread *adopt_thread(void);

static inline RecordedThread *current_thread(void)
{
    return LIKELY(this_thread) ? this_thread : adopt_thread();
}

bool is_own_code(uintptr_t address);

/* Stores in the function pointer at `slot` the definition that ours hides. */
void find_next(void *slot, const char *name);

/* The Mono recorder calls this, so that nothing is counted twice. */
EXPORTED void prowl_native_stand_down(void);

#endif
