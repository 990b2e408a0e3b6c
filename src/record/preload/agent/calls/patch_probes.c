#include "record/preload/agent/calls/patch_probes.h"

#include "record/agent/calls/calls.h"
#include "record/preload/agent/calls/coroutines.h"

bool has_patches;
_Atomic uintptr_t direct_slots[DIRECT_SLOTS];
PER_THREAD uintptr_t last_slot;

/* A slot may go with its module, whichever thread unloads that. */
static _Atomic uint32_t unloads;
static PER_THREAD uint32_t unloads_seen;

void patched_forget_imports(void)
{
    unloads++;
    for (size_t i = 0; i < DIRECT_SLOTS; i++)
        if (direct_slots[i])
            direct_slots[i] = 0;
}

#ifdef __x86_64__

/* The probes compute a little, which must neither trap nor raise the program's flags. */
enum { MXCSR_MASKS = 0x1f80 };

/*
 * A handler's own stack may lie anywhere, so there positions tell nothing about the calls before.
 */
static bool follow(Track *track, NativeThread *own, uintptr_t sp, UnwindFrame frame)
{
    if (LIKELY(!may_have_switched(track, own, sp)))
        return true;
    follow_stack(track, own, sp, frame);
    return !track->frames.count || top_frame(track)->position > sp || !is_on_signal_stack();
}

static bool leave_innermost(Track *track)
{
    return probe_leave_to(track, track->frames.count - 1);
}

/* The import has led straight to a function that counts itself. Its slot is bound only now. */
static void drop_direct_import(Track *track, uintptr_t sp, uintptr_t function)
{
    const OpenFrame *top = top_frame(track);

    if (top && top->position == sp && (top->function & IMPORTED) && last_slot &&
        *(const uintptr_t *)last_slot == function) {
        *direct_entry(last_slot) = last_slot;
        probe_take_back(track);
    }
}

static void probe(RecordedThread *thread, uintptr_t sp, const uint8_t *arguments, ProbeKind kind,
                  uintptr_t fp)
{
    Track *track = &thread->tracks[TRACK_CALLS];
    uintptr_t place = kind == PROBE_LEAVE ? 0 : probe_argument(arguments, 0);
    UnwindFrame frame = kind == PROBE_RETURN
                            ? (UnwindFrame){ place, sp, fp, NULL }
                            : (UnwindFrame){ *(const uintptr_t *)sp - 1, sp + sizeof sp, fp, NULL };

    if (UNLIKELY(unloads_seen != unloads) && kind != PROBE_IMPORT)
        last_slot = 0;
    unloads_seen = unloads;
    if (kind == PROBE_ENTER)
        drop_direct_import(track, sp, place);
    if (follow(track, thread->own, sp, frame))
        end_calls(track, sp, kind, leave_innermost);
    if ((kind == PROBE_ENTER || kind == PROBE_IMPORT) && track->frames.count < MOST_FRAMES)
        probe_enter(track, kind == PROBE_IMPORT ? place | IMPORTED : place, sp);
}

/* Only the thunks call it. */
__attribute__((used)) void patched_probe(uintptr_t sp, const uint8_t *arguments, ProbeKind kind,
                                         uintptr_t fp)
{
    if (!is_active(MODE_CALLS))
        return;

    unsigned programs_mxcsr = __builtin_ia32_stmxcsr();
    int programs_errno = errno;

    hook_position = sp;
    if (UNLIKELY(~programs_mxcsr & MXCSR_MASKS))
        __builtin_ia32_ldmxcsr(programs_mxcsr | MXCSR_MASKS);

    RecordedThread *thread = current_thread();

    if (thread)
        probe(thread, sp, arguments, kind, fp);
    if (__builtin_ia32_stmxcsr() != programs_mxcsr)
        __builtin_ia32_ldmxcsr(programs_mxcsr);
    errno = programs_errno;
    hook_position = 0;
}

#endif
