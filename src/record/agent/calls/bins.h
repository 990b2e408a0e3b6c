/*
 * The histograms of a batch's tallies: a list of calls, and an array for each tally that has many.
 */
#ifndef PROWL_RECORD_AGENT_CALLS_BINS_H
#define PROWL_RECORD_AGENT_CALLS_BINS_H

#include <string.h>

#include "record/agent/containers.h"
#include "util/buckets.h"
#include "util/terms.h"

/*
 * An array goes by a double's leading bits, which is quicker: 32 steps to a doubling, from 16 on.
 */
enum { ARRAY_SHIFT = 52 - 5, FIRST_IN_ARRAY = (1023 + 4) << 5, BUCKETS_IN_ARRAY = 512 };
enum { CALLS_BEFORE_ARRAY = 256 };

typedef struct {
    uint32_t counts[BUCKETS_IN_ARRAY];
} BinArray;

/* One call. */
typedef struct {
    uint32_t tally, bucket;
} BinEntry;

/* All zeros is empty. */
typedef struct {
    LIST(BinEntry) entries; /* only appended to, since a table that large would miss the cache */
    LIST(BinArray) arrays;
} BinTable;

void bins_clear(BinTable *table);

/* The slow path of the next. */
void bins_count(BinTable *table, uint32_t tally, uint32_t *array, Timing *timing, int64_t duration);

/* Adds a call to a tally's timing and its histogram. `array` is the tally's, from 1, and 0 at
 * first. */
static inline void bins_add_call(BinTable *table, uint32_t tally, uint32_t *array, Timing *timing,
                                 int64_t duration)
{
    Timing call = timing_of(duration);
    uint64_t index;

    memcpy(&index, &(double){ (double)duration }, sizeof index);
    index = (index >> ARRAY_SHIFT) - FIRST_IN_ARRAY;
    if (LIKELY(*array && index < BUCKETS_IN_ARRAY)) {
        timing_merge(timing, &call);
        KEEP_ORDER();
        table->arrays.items[*array - 1].counts[index]++;
    } else {
        bins_count(table, tally, array, timing, duration);
    }
}

/* For the control thread. Sorts the entries by tally. */
void bins_prepare(const BinTable *table, size_t tallies, double tick_length);

/* In nanoseconds, as `timing` must be. They hold until the next call. */
Bins bins_of_tally(const BinTable *table, size_t tally, uint32_t array, const Timing *timing);

/* Before the first use, and in the child of a fork. */
void bins_start_afresh(void);

#endif
