/*
 * The hooks that -finstrument-functions makes every function call.
 *
 * longjmp skips exit hooks, and under clang so do exceptions, so each hook first looks for open
 * calls that can no longer be on the stack. A function's position is its stack pointer. An inlined
 * function calls the hooks too, with the position and the return address of its host.
 */
#include "record/agent/calls/calls.h"
#include "record/preload/agent/calls/coroutines.h"
#include "record/preload/agent/calls/only.h"
#include "record/preload/agent/calls/patch_probes.h"

EXPORTED void __cyg_profile_func_enter(void *function, void *returns_to);
EXPORTED void __cyg_profile_func_exit(void *function, void *returns_to);

/*
 * Never reads past the new frame, since its return address is there to be found. Searching a large
 * frame at every call would take far longer than the call, so the place is remembered.
 */
static bool lies_beneath(const uintptr_t *position, uintptr_t returns_to, const OpenFrame *frame,
                         ReturnSlot *slot)
{
    if ((uintptr_t)(position + slot->index) < frame->position &&
        position[slot->index] == returns_to)
        return true;
    for (size_t i = 0; (uintptr_t)(position + i) < frame->position; i++) {
        if (position[i] == returns_to) {
            slot->index = i;
            return true;
        }
    }
    return false;
}

static ReturnSlot *return_slot(NativeThread *own, uintptr_t hook)
{
    ReturnSlot *slot = &own->return_slots[(hook ^ hook >> 10) % RETURN_SLOTS];

    if (slot->hook != hook)
        *slot = (ReturnSlot){ .hook = hook };
    return slot;
}

/* How many of the open calls are still under way when a function is entered at `position`. */
static size_t live_depth(const Track *track, NativeThread *own, const uintptr_t *position,
                         CallOrigin entry)
{
    const CallOrigin *origins = own->origins.items;
    ReturnSlot *slot = return_slot(own, entry.hook);
    size_t live = track->frames.count;

    for (size_t i = live; i-- > 0;) {
        if (lies_beneath(position, entry.returns_to, &track->frames.items[i], slot))
            break;
        /* Only the host of an inlined function remains, unless this very place comes again. */
        if (origins[i].returns_to != entry.returns_to ? live == i + 1
                                                      : origins[i].hook == entry.hook)
            live = i;
        else if (origins[i].returns_to != entry.returns_to)
            break;
    }
    return live;
}

static void enter(RecordedThread *thread, uintptr_t function, const uintptr_t *position,
                  CallOrigin entry)
{
    Track *track = &thread->tracks[TRACK_CALLS];
    NativeThread *own = thread->own;

    if (UNLIKELY(may_have_switched(track, own, (uintptr_t)position)))
        follow_stack(track, own, (uintptr_t)position, unwind_from_here());

    size_t depth = live_depth(track, own, position, entry);

    if (UNLIKELY(depth < track->frames.count) && !is_on_signal_stack())
        probe_leave_to(track, depth);
    own->origins.count = track->frames.count;
    if (list_push(&own->origins, entry))
        probe_enter(track, function, (uintptr_t)position);
}

/* Compilers may take the frame down and jump to the exit hook, which then stands in its place. */
static void leave(RecordedThread *thread, uintptr_t function, uintptr_t position,
                  bool frame_is_gone)
{
    Track *track = &thread->tracks[TRACK_CALLS];

    if (UNLIKELY(may_have_switched(track, thread->own, position)))
        follow_stack(track, thread->own, position, unwind_from_here());

    const OpenFrame *frames = track->frames.items;
    size_t depth = track->frames.count;

    while (depth > 0 && frames[depth - 1].position < position &&
           !(frame_is_gone && (depth == 1 || frames[depth - 2].position >= position)))
        depth--;
    if (UNLIKELY(depth < track->frames.count) && depth > 0 &&
        frames[depth - 1].function == function)
        probe_leave_to(track, depth);
    probe_leave(track, function);
}

static inline RecordedThread *begin_hook(void *function, const void *position)
{
    if (!is_active(MODE_CALLS) || hook_position || has_patches)
        return NULL;
    hook_position = (uintptr_t)position;

    RecordedThread *thread =
        !*agent_options.only || only_includes(function) ? current_thread() : NULL;

    if (thread) /* so that a look takes the hook's own work for a probe's */
        atomic_store_explicit(&thread->tracks[TRACK_CALLS].running, NULL, memory_order_relaxed);
    else
        hook_position = 0;
    return thread;
}

void __cyg_profile_func_enter(void *function, void *returns_to)
{
    RecordedThread *thread = begin_hook(function, __builtin_dwarf_cfa());

    if (!thread)
        return;
    enter(thread, (uintptr_t)function, __builtin_dwarf_cfa(),
          (CallOrigin){ (uintptr_t)returns_to, (uintptr_t)__builtin_return_address(0) });
    hook_position = 0;
}

void __cyg_profile_func_exit(void *function, void *returns_to)
{
    RecordedThread *thread = begin_hook(function, __builtin_dwarf_cfa());

    if (!thread)
        return;
    leave(thread, (uintptr_t)function, (uintptr_t)__builtin_dwarf_cfa(),
          returns_to == __builtin_return_address(0));
    hook_position = 0;
}
