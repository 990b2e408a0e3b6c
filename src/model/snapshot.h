/* A heap snapshot: objects, the references between them, and the roots that hold them. */
#ifndef PROWL_MODEL_SNAPSHOT_H
#define PROWL_MODEL_SNAPSHOT_H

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
    uint32_t first_reference; /* its references end where the next object's begin */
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
    int64_t time;
    uint16_t period;
    ARRAY(HeapObject) objects;
    ARRAY(HeapReference) references;
    ARRAY(HeapRoot) roots; /* in the order of their objects */
} Snapshot;

static inline uint32_t references_end(const Snapshot *snapshot, ObjectId id)
{
    return id + 1 < snapshot->objects.count ? snapshot->objects.items[id + 1].first_reference
                                            : (uint32_t)snapshot->references.count;
}

void snapshot_free(Snapshot *snapshot);
size_t snapshot_bytes(const Snapshot *snapshot);

/* Collects a snapshot whose objects are known by address, in any order. */
typedef struct SnapshotDraft SnapshotDraft;
struct Builder;

SnapshotDraft *draft_new(struct Builder *builder, int64_t time, uint16_t period);

/* `first_reference` is ignored. */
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
