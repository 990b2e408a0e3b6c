/* Finds what lies at an address: a method's code, a symbol, or a range of roots. */
#ifndef PROWL_IMPORT_MLPD_RANGES_H
#define PROWL_IMPORT_MLPD_RANGES_H

#include <stdbool.h>
#include <stdint.h>

#include "util/memory.h"

typedef struct {
    uint64_t start, size;
    uint64_t key; /* this and the next two are the caller's */
    uint32_t name;
    uint8_t kind;
} Range;

/* All zeros is empty. */
typedef struct {
    ARRAY(Range) sorted;
    ARRAY(struct NewRange {
        Range range;
        size_t order;
    }) added;
} Ranges;

/* Replaces any range with the same start. A size of 0 removes it. */
void ranges_put(Ranges *ranges, Range range);

/* The last range to start at or before the address, if it holds it; valid until the next put. */
const Range *ranges_find(Ranges *ranges, uint64_t address);
void ranges_free(Ranges *ranges);

#endif
