#include "record/preload/agent/walk.h"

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

ContextNode *walk_to_node(Track *track, Walker *walker, UnwindFrame frame)
{
    KnownStack *stack = &walker->stack;
    ContextNode *root = &track->tree.root;
    UnwindStep step = STEP_CALLER;

    for (known_stack_begin(stack); step == STEP_CALLER;) {
        if (known_stack_meets(stack, frame.address, frame.sp))
            return known_stack_end(stack, &track->tree, NULL);
        if (!known_stack_add(stack,
                             (WalkedFrame){ frame.address, frame.sp, key_at(frame.address), NULL }))
            break;
        step = unwind_step(&walker->unwinder, &frame);
    }
    if (step != STEP_OUTERMOST)
        root = tree_child(&track->tree, root, (FrameKey){ .kind = KEY_INCOMPLETE });
    return known_stack_end(stack, &track->tree, root);
}
