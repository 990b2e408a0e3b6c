/*
 * Finds the instruction that allocated an object, without Mono's stack walk, which costs several
 * times as much as the allocation.
 *
 * Between that instruction and the recorder lie a few of the runtime's wrappers. Their frames have
 * fixed sizes, which are learned by comparing whole walks with the words on the stack.
 */
#ifndef PROWL_RECORD_MONO_AGENT_ORIGINS_H
#define PROWL_RECORD_MONO_AGENT_ORIGINS_H

#include "record/mono/agent/state.h"

/* The address of that instruction, given the innermost managed frame; 0 if it is not yet known. */
uintptr_t origin_of(const HashTable *layouts, const UnwindFrame *innermost);

typedef struct {
    HashTable *layouts;
    UnwindFrame frame; /* begins as the innermost managed one */
    bool begun, over;
} Lesson;

/* A walk's visitor, whose argument is a Lesson. */
void origin_learn(void *visitor, FrameKey key, uintptr_t address);

#endif
