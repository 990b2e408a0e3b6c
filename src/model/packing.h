/*
 * How a snapshot is packed in memory. Neighbours in a heap are much alike, so a record is a byte
 * that says which of its values differ from those of the record before, and then those differences.
 * Addresses and identities are recorded as steps, which mostly repeat too.
 */
#ifndef PROWL_MODEL_PACKING_H
#define PROWL_MODEL_PACKING_H

#include "model/snapshot.h"
#include "util/cursor.h"

enum {
    OF_ADDRESS_STEP,
    OF_IDENTITY_STEP,
    OF_SIZE,
    OF_TYPE,
    OF_BIRTH,
    OF_REFERENCES,
    OBJECT_VALUES
};
enum { OF_TARGET_STEP, OF_FIELD, REFERENCE_VALUES };

/* An object's first reference is told from the previous first reference, and so on up to here. */
enum { REFERENCE_LANES = 8 };

typedef struct {
    uint64_t target;
    uint64_t values[REFERENCE_VALUES];
} ReferenceLane;

static inline ReferenceLane *lane_of(ReferenceLane lanes[REFERENCE_LANES], uint64_t index)
{
    return &lanes[MIN(index, REFERENCE_LANES - 1)];
}

/* Brings `previous` up to date. */
static inline void pack_record(Packed *packed, uint64_t *previous, const uint64_t *values,
                               size_t count)
{
    array_reserve(packed, packed->count + 1 + count * VARINT_MOST_BYTES);

    uint8_t *start = &packed->items[packed->count], *at = start + 1;
    unsigned changed = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t difference = values[i] - previous[i];

        if (difference == 0)
            continue;
        changed |= 1U << i;
        at = put_varint(at, zigzag(difference));
        previous[i] = values[i];
    }
    *start = (uint8_t)changed;
    packed->count += (size_t)(at - start);
}

/* Turns the values of the record before into those of the next. */
static inline void unpack_record(Cursor *cursor, uint64_t *values)
{
    for (unsigned changed = *cursor->at++; changed; changed &= changed - 1)
        values[__builtin_ctz(changed)] += unzigzag(cursor_varint(cursor));
}

#endif
