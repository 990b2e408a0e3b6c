/*
 * Keeps a thread's open calls apart for each stack that it runs on. A switch is noticed at the next
 * hook, by where that is, so it does not matter which library made it.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_COROUTINES_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_COROUTINES_H

#include "record/preload/agent/preload.h"

/* Within this distance of the innermost open call, a hook is on the same stack. */
enum { SAME_STACK_BYTES = 4096 };

static inline bool may_have_switched(const Track *track, const NativeThread *own,
                                     uintptr_t position)
{
    if (track->frames.count == 0)
        return own->other_stacks.count > 0;

    uintptr_t top = track->frames.items[track->frames.count - 1].position;

    return position - (top - SAME_STACK_BYTES) > 2 * SAME_STACK_BYTES;
}

/* Makes the open calls those of the stack that `position` is on, as is `frame`. */
void follow_stack(Track *track, NativeThread *own, uintptr_t position, UnwindFrame frame);

bool is_on_signal_stack(void);

#endif
