/*
 * Follows objects as the collector moves them, so that a snapshot can tell which it has seen
 * before and where each was made, and so that deaths can be counted.
 *
 * Apart from the first three, these are for the collecting thread while the world is stopped.
 */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_OBJECTS_H
#define PROWL_RECORD_MONO_AGENT_HEAP_OBJECTS_H

#include "record/mono/agent/state.h"

/* From the next collection on. Until then collections cost nothing extra. */
void objects_follow(void);
bool objects_are_followed(void);

/* For the allocating thread, inside its allocation track. */
void objects_add_birth(ThreadData *data, TrackedObject object);

/* The number of collections that have been settled. */
uint32_t objects_cycle(void);

/* Before the collector's work. */
void objects_gather_births(void);

/* Each object's old address, and then its new one; `count` counts both. */
void objects_moved(MonoObject *const *pairs, size_t count);

/* A young object that a root holds and that was not moved is pinned, and so alive. */
void objects_rooted(uintptr_t address);

/* After the collector's work: sorts the young into survivors and dead. */
void objects_settle(void);

/* During a walk of the heap. NULL if the object is not followed, and `adopt` is false. */
TrackedObject *objects_meet(TrackedObject found, bool adopt);

/* After a walk: those that it did not meet are dead. */
void objects_sweep(void);

static inline uint32_t aligned_size(uintptr_t size)
{
    return (uint32_t)((size + 7) & ~(uintptr_t)7);
}

static inline uint32_t object_size(MonoObject *object)
{
    return aligned_size(mono_object_get_size(object));
}

#endif
