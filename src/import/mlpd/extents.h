/* Finds what lies at an address: a method's code, a symbol, or a range of roots. */
#ifndef PROWL_IMPORT_MLPD_EXTENTS_H
#define PROWL_IMPORT_MLPD_EXTENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "util/memory.h"

typedef struct {
    uint64_t start, size;
    uint64_t key; /* this and the next two are the caller's */
    uint32_t name;
    uint8_t kind;
} Extent;

typedef ARRAY(Extent) ExtentBlock;

/* All zeros is empty. */
typedef ARRAY(ExtentBlock) Extents;

/* Replaces any extent with the same start. A size of 0 removes it. */
void extents_put(Extents *extents, Extent extent);

/* The last extent to start at or before the address, if it holds it; valid until the next put. */
const Extent *extents_find(const Extents *extents, uint64_t address);
void extents_free(Extents *extents);

#endif
