/*
 * The probes in patched code. A call's position is the address of its return address, and each
 * probe first ends the calls whose position is no longer on the stack.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_PATCH_PROBES_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_PATCH_PROBES_H

#include "record/agent/track_frames.h"
#include "record/preload/agent/preload.h"
#include "record/preload/plan.h"
#include "record/spool/agent/tallies.h"

/* The hooks of -finstrument-functions then do nothing, so that no call counts twice. */
extern bool has_patches INTERNAL;

/*
 * For the thunks. `arguments` is where the stub goes on. The quick ones use no vector register and
 * call nothing; if they return false, patched_probe does what is left.
 */
bool patched_enter_quickly(uintptr_t sp, const uint8_t *arguments);
bool patched_leave_quickly(uintptr_t sp);
bool patched_return_quickly(uintptr_t sp);
bool patched_import_quickly(uintptr_t sp, const uint8_t *arguments);
void patched_probe(uintptr_t sp, const uint8_t *arguments, ProbeKind kind, uintptr_t fp);

/* When a module has been unloaded. */
void patched_forget_imports(void);

/* Slots that lead to patched functions, which count their own calls. */
enum { DIRECT_SLOTS = 1 << 14 };
extern _Atomic uintptr_t direct_slots[DIRECT_SLOTS] INTERNAL;

static inline _Atomic uintptr_t *direct_entry(uintptr_t slot)
{
    return &direct_slots[slot / sizeof slot % DIRECT_SLOTS];
}

/* That of the thread's latest import. */
extern PER_THREAD uintptr_t last_slot INTERNAL;

static inline uintptr_t probe_argument(const uint8_t *arguments, size_t index)
{
    const uint8_t *end = arguments + (index + 1) * PROBE_ARGUMENT_BYTES;
    int32_t distance;

    __builtin_memcpy(&distance, end - sizeof distance, sizeof distance);
    return (uintptr_t)(end + distance);
}

/* A call at `sp` itself has ended too, unless this is where one has returned to. */
static inline __attribute__((always_inline)) bool end_calls(Track *track, uintptr_t sp,
                                                            ProbeKind kind, bool (*leave)(Track *))
{
    uintptr_t limit = sp + (kind != PROBE_RETURN);

    for (const OpenFrame *top; (top = top_frame(track)) && top->position < limit;) {
        bool is_last = top->position == sp;

        if (!leave(track))
            return false;
        if (is_last)
            break;
    }
    return true;
}

#endif
