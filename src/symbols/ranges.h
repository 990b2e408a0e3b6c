/* Finds what lies at an address. */
#ifndef PROWL_SYMBOLS_RANGES_H
#define PROWL_SYMBOLS_RANGES_H

#include <stdint.h>

#include "util/memory.h"

typedef struct {
    uint64_t start, end;
    size_t item;   /* an index into the owner's own array */
    uint32_t rank; /* of ranges that start together, the highest is found */
} Range;

typedef ARRAY(Range) Ranges;

void ranges_sort(Ranges *ranges);

/* Of sorted ranges, the last to start at or before `address`; or NULL. */
const Range *ranges_last_by(const Ranges *ranges, uint64_t address);

/* The same, if it reaches that far. */
const Range *ranges_find(const Ranges *ranges, uint64_t address);

#endif
