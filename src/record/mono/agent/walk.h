/* Walks the calling thread's managed stack into a track's path. */
#ifndef PROWL_RECORD_MONO_AGENT_WALK_H
#define PROWL_RECORD_MONO_AGENT_WALK_H

#include "record/mono/agent/state.h"

typedef struct {
    Track *track;

    /* May be NULL. Sees each frame, and the address that it has reached. */
    void (*visit)(void *visitor, FrameKey key, uintptr_t address);
    void *visitor;
} ManagedWalk;

/*
 * From the innermost frame that is not native. The only signal handler that may call it is Mono's
 * own: elsewhere Mono allocates as it walks.
 */
void walk_from_frame(ManagedWalk walk, const UnwindFrame *frame);

/* That frame, for a callback. */
UnwindFrame innermost_managed_frame(ThreadData *data);

#endif
