/* A snapshot unpacked, less its repeated roots and its references to nothing. */
#ifndef PROWL_MODEL_HEAP_H
#define PROWL_MODEL_HEAP_H

#include "model/snapshot.h"

typedef struct {
    uint64_t size;
    TypeId type;
    uint32_t first_reference; /* its references end where the next object's begin */
} StoredObject;

typedef struct {
    ObjectId target;
    StringId field;
} HeapReference;

/* What many logs lack is kept apart, and then costs nothing. */
typedef struct {
    ARRAY(StoredObject) objects;
    ARRAY(StackId) births;      /* by object; missing ones are 0 */
    ARRAY(uint32_t) identities; /* likewise */
    ARRAY(ObjectId) references;
    ARRAY(StringId) fields; /* by reference; likewise */
    ARRAY(HeapRoot) roots;  /* in the order of their objects */
} Heap;

Heap *heap_unpack(const Snapshot *snapshot);
void heap_free(Heap *heap);

static inline HeapObject heap_object_at(const Heap *heap, ObjectId id)
{
    return (HeapObject){
        .size = heap->objects.items[id].size,
        .type = heap->objects.items[id].type,
        .birth = id < heap->births.count ? heap->births.items[id] : 0,
        .identity = id < heap->identities.count ? heap->identities.items[id] : 0,
    };
}

static inline HeapReference heap_reference_at(const Heap *heap, uint32_t index)
{
    return (HeapReference){ heap->references.items[index],
                            index < heap->fields.count ? heap->fields.items[index] : 0 };
}

static inline uint32_t references_start(const Heap *heap, ObjectId id)
{
    return heap->objects.items[id].first_reference;
}

static inline uint32_t references_end(const Heap *heap, ObjectId id)
{
    return id + 1 < heap->objects.count ? references_start(heap, id + 1)
                                        : (uint32_t)heap->references.count;
}

#endif
