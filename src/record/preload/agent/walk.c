#include "record/preload/agent/walk.h"

typedef struct WalkedFrame {
    uintptr_t address, sp;
    ContextNode *node;
} WalkedFrame;

static FrameKey key_at(uintptr_t address)
{
    return (FrameKey){ .subject = address, .kind = KEY_ADDRESS };
}

void walk_path(Track *track, Unwinder *unwinder, UnwindFrame frame)
{
    UnwindStep step = STEP_CALLER;

    while (step == STEP_CALLER && track_add_frame(track, key_at(frame.address))) {
        uintptr_t hidden = 0;

        step = unwind_step(unwinder, &frame);
        if (step == STEP_UNKNOWN && !cfi_module(frame.address))
            step = unwind_by_frame_pointer(unwinder, &frame, &hidden);
        if (hidden && track_add_frame(track, key_at(frame.address)))
            frame.address = hidden - 1;
    }
    if (step != STEP_OUTERMOST)
        (void)list_push(&track->path, (FrameKey){ .kind = KEY_INCOMPLETE });
}

/* A call leaves its return address just below the caller's stack pointer. */
static bool is_still_calling(const WalkedFrame *frame)
{
    return ((const uintptr_t *)frame->sp)[-1] == frame->address + 1;
}

/*
 * Whether the known stack has this frame, with the same callers. Drops the known frames that
 * cannot be met any more, so that none is examined twice.
 */
static bool meets_known(Walker *walker, const UnwindFrame *frame)
{
    const WalkedFrame *known = walker->known.items;
    size_t count = walker->known.count;

    while (count > 0 && known[count - 1].sp < frame->sp)
        count--;
    walker->known.count = count;
    if (count == 0 || known[count - 1].sp != frame->sp ||
        known[count - 1].address != frame->address)
        return false;
    while (--count > 0) {
        if (!is_still_calling(&known[count - 1])) {
            walker->known.count = count;
            return false;
        }
    }
    return true;
}

/* Collects the frames that are new, and returns the node above them. */
static ContextNode *walk_fresh(Track *track, Walker *walker, UnwindFrame frame)
{
    UnwindStep step = STEP_CALLER;

    for (walker->fresh.count = 0; step == STEP_CALLER;) {
        if (meets_known(walker, &frame) && walker->known.count + walker->fresh.count <= MOST_FRAMES)
            return walker->known.items[walker->known.count - 1].node;
        if (walker->fresh.count == MOST_FRAMES ||
            !list_push(&walker->fresh, (WalkedFrame){ frame.address, frame.sp, NULL }))
            break;
        step = unwind_step(&walker->unwinder, &frame);
    }
    walker->known.count = 0;
    return step == STEP_OUTERMOST
               ? &track->tree.root
               : tree_child(&track->tree, &track->tree.root, (FrameKey){ .kind = KEY_INCOMPLETE });
}

ContextNode *walk_to_node(Track *track, Walker *walker, UnwindFrame frame)
{
    if (walker->generation != track->batch.generation)
        walker->known.count = 0;
    walker->generation = track->batch.generation;

    ContextNode *node = walk_fresh(track, walker, frame);
    bool remember = list_room(&walker->known, walker->fresh.count);

    for (size_t i = walker->fresh.count; i-- > 0;) {
        WalkedFrame *fresh = &walker->fresh.items[i];

        node = fresh->node = tree_child(&track->tree, node, key_at(fresh->address));
        if (remember)
            walker->known.items[walker->known.count++] = *fresh;
    }
    return node;
}
