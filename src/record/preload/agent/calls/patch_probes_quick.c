/* Compiled without vector registers. */
#include "record/agent/calls/quick_calls.h"
#include "record/preload/agent/calls/coroutines.h"
#include "record/preload/agent/calls/patch_probes.h"

#define IN_ONE_PIECE __attribute__((flatten))

static inline bool probe(uintptr_t sp, ProbeKind kind, uintptr_t function)
{
    RecordedThread *thread = this_thread;

    if (UNLIKELY(hook_position || !thread))
        return hook_position || !is_active(MODE_CALLS);

    Track *track = &thread->tracks[TRACK_CALLS];

    hook_position = sp;

    bool is_done = quick_begin(track);

    if (LIKELY(is_done)) {
        const OpenFrame *top = top_frame(track);
        bool may_be_direct =
            kind == PROBE_ENTER && top && top->position == sp && (top->function & IMPORTED);

        is_done = !may_be_direct && !may_have_switched(track, thread->own, sp) &&
                  end_calls(track, sp, kind, quick_leave) &&
                  (!function || quick_enter(track, function, sp));
        track_end_probe(track);
    }
    hook_position = 0;
    return is_done;
}

IN_ONE_PIECE bool patched_enter_quickly(uintptr_t sp, const uint8_t *arguments)
{
    uintptr_t function = probe_argument(arguments, 0);

    if (!function)
        __builtin_unreachable();
    return probe(sp, PROBE_ENTER, function);
}

IN_ONE_PIECE bool patched_leave_quickly(uintptr_t sp)
{
    return probe(sp, PROBE_LEAVE, 0);
}

IN_ONE_PIECE bool patched_return_quickly(uintptr_t sp)
{
    return probe(sp, PROBE_RETURN, 0);
}

IN_ONE_PIECE bool patched_import_quickly(uintptr_t sp, const uint8_t *arguments)
{
    uintptr_t slot = probe_argument(arguments, 1);

    if (atomic_load_explicit(direct_entry(slot), memory_order_relaxed) == slot)
        return true;
    last_slot = slot;
    return probe(sp, PROBE_IMPORT, probe_argument(arguments, 0) | IMPORTED);
}
