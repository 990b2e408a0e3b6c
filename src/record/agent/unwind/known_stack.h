/* The stack that a thread walked last. The next walk goes only until it meets it, which is soon. */
#ifndef PROWL_RECORD_AGENT_UNWIND_KNOWN_STACK_H
#define PROWL_RECORD_AGENT_UNWIND_KNOWN_STACK_H

#include "record/agent/track.h"

typedef struct {
    uintptr_t address, sp; /* as in an UnwindFrame */
    FrameKey key;
    ContextNode *node;
} WalkedFrame;

/* All zeros is empty. */
typedef struct {
    LIST(WalkedFrame) known; /* outermost first */
    LIST(WalkedFrame) fresh; /* of this walk, innermost first */
    uint32_t generation;
} KnownStack;

void known_stack_begin(KnownStack *stack);

/*
 * Whether it has this frame, with the same callers. Drops the known frames that cannot be met any
 * more, so that none is examined twice.
 */
bool known_stack_meets(KnownStack *stack, uintptr_t address, uintptr_t sp);

/* False if the stack is too deep. */
bool known_stack_add(KnownStack *stack, WalkedFrame frame);

/*
 * Returns the innermost frame's node. The fresh frames go under `root`, or if that is NULL, under
 * the frame that was met.
 */
ContextNode *known_stack_end(KnownStack *stack, ContextTree *tree, ContextNode *root);

#endif
