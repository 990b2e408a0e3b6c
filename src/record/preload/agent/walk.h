/* Finds the node of the stack that a thread is running. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_WALK_H
#define PROWL_RECORD_PRELOAD_AGENT_WALK_H

#include "record/agent/unwind/known_stack.h"
#include "record/agent/unwind/unwind.h"

/* The root of a stack whose outer frames could not be found. */
enum { KEY_INCOMPLETE = KEY_OWN };

/* All zeros is empty. */
typedef struct {
    Unwinder unwinder;
    KnownStack stack;
} Walker;

/* Fills the track's path from `frame` outwards. */
void walk_path(Track *track, Unwinder *unwinder, UnwindFrame frame);

/*
 * Unwinds only until it meets the stack that it walked last, which for allocations is soon. The
 * caller holds the track.
 */
ContextNode *walk_to_node(Track *track, Walker *walker, UnwindFrame frame);

#endif
