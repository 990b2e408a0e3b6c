/*
 * Follows objects from their allocation through their moves, for lifetimes and for their identity
 * in snapshots. Nothing records a death: an object is dead when a heapshot lacks it, or when its
 * address is given out again. Without heapshots, lifetimes are therefore estimates.
 */
#ifndef PROWL_IMPORT_MLPD_OBJECTS_H
#define PROWL_IMPORT_MLPD_OBJECTS_H

#include "import/mlpd/header.h"
#include "import/mlpd/sites.h"

typedef struct Objects Objects;

Objects *objects_new(Sites *sites, const LogHeader *header);

/* Settles the fate of the objects that are left, and frees the table. */
void objects_finish(Objects *objects);

void objects_allocate(Objects *objects, uint64_t address, uint64_t size, SiteId site, int64_t time);

/* Takes the old and the new address of each object in turn. */
void objects_move(Objects *objects, const uint64_t *addresses, size_t count);
void objects_note_collection(Objects *objects, int64_t time, bool major);

/* 0 unless the object's allocation was logged. */
TypeId objects_type_at(const Objects *objects, uint64_t address);

/* For each object of a heapshot: fills in its birth and identity, as far as they are known. */
void objects_sight(Objects *objects, uint64_t address, HeapObject *sighted);

/* After a heapshot that began at `time`: older objects that were not sighted are dead. */
void objects_sweep(Objects *objects, int64_t time);

#endif
