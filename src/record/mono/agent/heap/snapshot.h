/* Heap snapshots. The heap is copied while the world is stopped, and named once it runs again. */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_SNAPSHOT_H
#define PROWL_RECORD_MONO_AGENT_HEAP_SNAPSHOT_H

#include "record/mono/agent/heap/roots.h"

typedef struct {
    uintptr_t address;
    MonoClass *class;
    const ContextNode *birth;
    uint32_t size, identity;
    size_t first_reference;
} CopiedObject;

typedef struct {
    uintptr_t target, offset;
} CopiedReference;

typedef struct {
    LIST(CopiedObject) objects;
    LIST(CopiedReference) references;
    LIST(CopiedRoot) roots;
    bool is_last; /* no later snapshot will need to know its objects */
    bool incomplete;
} HeapCopy;

/* Gives the object an identity if it has none. */
void copy_object(HeapCopy *copy, TrackedObject *object, uint32_t slot_size);

/* From the object copied last. */
void copy_reference(HeapCopy *copy, CopiedReference reference);
void copy_root(HeapCopy *copy, CopiedRoot root);

/* For the control thread. Frees the copy. */
void snapshot_write(HeapCopy *copy, int64_t time, uint16_t period);

#endif
