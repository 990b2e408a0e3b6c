/*
 * Lets the program's own unwinder get out of a patch's code, where a signal may find it: to throw
 * from a handler, to take a backtrace, or to cancel a thread.
 *
 * Unwinders ask the C library's _dl_find_object for an address's tables, so the agent stands in
 * front of that. Unlike __register_frame it takes no lock, and reaches an unwinder that is linked
 * statically or loaded later. The answer is a frame whose caller is the place that the instruction
 * came from, as if a signal had come there; the function's own tables do the rest.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_CALLS_STUB_FRAMES_H
#define PROWL_RECORD_PRELOAD_AGENT_CALLS_STUB_FRAMES_H

#include "record/preload/plan.h"

/* Both under the loader's lock. False if memory has run out. */
bool stub_frames_add(const PlanHead *plan, uintptr_t bias, const uint8_t *stubs);
void stub_frames_remove(const uint8_t *stubs);

#endif
