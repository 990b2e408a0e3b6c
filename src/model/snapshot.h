/*
 * A heap snapshot as it was logged: objects known by address, their references, and the roots.
 * A profile may have many and few are ever looked into, so they are kept packed; heap.h unpacks
 * one.
 */
#ifndef PROWL_MODEL_SNAPSHOT_H
#define PROWL_MODEL_SNAPSHOT_H

#include <stdbool.h>

#include "model/ids.h"
#include "util/memory.h"
#include "util/terms.h"

typedef uint32_t ObjectId; /* from 0, in the order of the log */
#define NO_OBJECT UINT32_MAX

typedef struct {
    uint64_t size;
    TypeId type;
    StackId birth;     /* where it was allocated, if that was logged */
    uint32_t identity; /* the same in every snapshot that holds the object; 0 if not tracked */
} HeapObject;

/* Weak references are not roots. */
typedef struct {
    ObjectId object;
    RootKind kind;
    StringId name; /* such as "Bus.Changed", the class that owns a static, or a thread */
} HeapRoot;

typedef struct {
    uint64_t address;
    RootKind kind;
    StringId name;
} SnapshotRoot;

/* The objects of one class. */
typedef struct {
    TypeId type;
    int64_t objects, bytes;
} Tally;

typedef ARRAY(uint8_t) Packed;

typedef struct {
    const struct Profile *owner; /* a view's profile only borrows it, and goes sooner */
    int64_t time;
    uint16_t period;
    bool baseline; /* belongs to the profile that this one is compared with */
    uint32_t object_count, reference_count;
    uint32_t highest_identity;
    int64_t total_size;
    ARRAY(Tally) census;
    ARRAY(SnapshotRoot) roots;
    Packed packed_objects, packed_references; /* see packing.h */
    ARRAY(TypeId) types;                      /* what the packed objects' classes stand for */

    /* Analysing a snapshot is slow, so the result stays with it. */
    struct HeapGraph *graph;
    void (*release_graph)(struct HeapGraph *graph);
} Snapshot;

void snapshot_free(Snapshot *snapshot);
void snapshot_drop_graph(Snapshot *snapshot);

#endif
