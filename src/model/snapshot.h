/* A heap snapshot: objects, the references between them, and the roots that hold them. */
#ifndef PROWL_MODEL_SNAPSHOT_H
#define PROWL_MODEL_SNAPSHOT_H

#include <stdbool.h>

#include "model/ids.h"
#include "util/memory.h"
#include "util/terms.h"

typedef uint32_t ObjectId; /* from 0 */
#define NO_OBJECT UINT32_MAX

typedef struct {
    uint64_t size;
    TypeId type;
    StackId birth;     /* where it was allocated, if that was logged */
    uint32_t identity; /* the same in every snapshot that holds the object; 0 if not tracked */
} HeapObject;

typedef struct {
    ObjectId target;
    StringId field;
} HeapReference;

/* Weak references are not roots. */
typedef struct {
    ObjectId object;
    RootKind kind;
    StringId name; /* such as "Bus.Changed", the class that owns a static, or a thread */
} HeapRoot;

typedef struct {
    uint64_t size;
    TypeId type;
    uint32_t first_reference; /* its references end where the next object's begin */
} StoredObject;

/* The objects of one class. */
typedef struct {
    TypeId type;
    int64_t objects, bytes;
} Tally;

/* Never changes once it is in a profile. What many logs lack is kept apart and then costs nothing.
 */
typedef struct {
    int64_t time;
    uint16_t period;
    bool baseline; /* belongs to the profile that this one is compared with */
    ARRAY(StoredObject) objects;
    ARRAY(StackId) births;      /* by object; missing ones are 0 */
    ARRAY(uint32_t) identities; /* likewise */
    ARRAY(ObjectId) references;
    ARRAY(StringId) fields; /* by reference; likewise */
    ARRAY(HeapRoot) roots;  /* in the order of their objects */
    ARRAY(Tally) census;
    int64_t total_size;

    /* Analysing a snapshot is slow, so the result stays with it. */
    struct HeapGraph *graph;
    void (*free_graph)(struct HeapGraph *graph);
} Snapshot;

static inline HeapObject snapshot_object(const Snapshot *snapshot, ObjectId id)
{
    return (HeapObject){
        .size = snapshot->objects.items[id].size,
        .type = snapshot->objects.items[id].type,
        .birth = id < snapshot->births.count ? snapshot->births.items[id] : 0,
        .identity = id < snapshot->identities.count ? snapshot->identities.items[id] : 0,
    };
}

static inline HeapReference snapshot_reference(const Snapshot *snapshot, uint32_t index)
{
    return (HeapReference){ snapshot->references.items[index],
                            index < snapshot->fields.count ? snapshot->fields.items[index] : 0 };
}

static inline uint32_t references_start(const Snapshot *snapshot, ObjectId id)
{
    return snapshot->objects.items[id].first_reference;
}

static inline uint32_t references_end(const Snapshot *snapshot, ObjectId id)
{
    return id + 1 < snapshot->objects.count ? references_start(snapshot, id + 1)
                                            : (uint32_t)snapshot->references.count;
}

void snapshot_free(Snapshot *snapshot);
size_t snapshot_bytes(const Snapshot *snapshot);

/* Collects a snapshot whose objects are known by address, in any order. */
typedef struct SnapshotDraft SnapshotDraft;
struct Builder;

SnapshotDraft *draft_new(struct Builder *builder, int64_t time, uint16_t period);
void draft_set_baseline(SnapshotDraft *draft, bool baseline);

void draft_object(SnapshotDraft *draft, uint64_t address, HeapObject object);

/* From the object added last. */
void draft_reference(SnapshotDraft *draft, uint64_t target, StringId field);
void draft_root(SnapshotDraft *draft, uint64_t address, RootKind kind, StringId name);

/*
 * Adds the snapshot to the profile unless it is empty, less repeated roots and references to
 * nothing. Both of these free the draft.
 */
void draft_commit(SnapshotDraft *draft);
void draft_abandon(SnapshotDraft *draft);

#endif
