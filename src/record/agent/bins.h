/* The histograms of all of a batch's tallies: one hash table of counts, by tally and bucket. */
#ifndef PROWL_RECORD_AGENT_BINS_H
#define PROWL_RECORD_AGENT_BINS_H

#include "record/agent/containers.h"
#include "util/buckets.h"
#include "util/terms.h"

/* A slot holds 1 plus the tally's index, the bucket, and the count; 0 is an empty one. */
enum { BIN_COUNT_BITS = 30, BINS_IN_LINE = 8 };

/* All zeros is empty. */
typedef struct {
    Region slots;
    size_t mask, used;
} BinTable;

void bins_insert(BinTable *table, uint64_t key);
void bins_clear(BinTable *table);

/* Neighbouring buckets share a cache line. */
static inline uint64_t *bins_slot(const BinTable *table, uint64_t key)
{
    uint64_t *slots = table->slots.data;
    size_t at = (key / BINS_IN_LINE * 0x9e3779b97f4a7c15U >> 32) * BINS_IN_LINE + key % BINS_IN_LINE;

    while (UNLIKELY(slots[at & table->mask] >> BIN_COUNT_BITS != key) && slots[at & table->mask])
        at += BINS_IN_LINE + 1;
    return &slots[at & table->mask];
}

static inline void bins_count(BinTable *table, uint32_t tally, int64_t duration)
{
    uint64_t key = ((uint64_t)tally + 1) << BUCKET_BITS | bucket_of(duration);
    uint64_t *slot = LIKELY(table->mask) ? bins_slot(table, key) : NULL;

    if (LIKELY(slot && *slot))
        ++*slot;
    else
        bins_insert(table, key);
}

/* Adds a call to a tally's timing, and to its histogram once it needs one. */
static inline void bins_add_call(BinTable *table, uint32_t tally, Timing *timing, int64_t duration)
{
    Timing before = *timing, call = timing_of(duration);

    timing_merge(timing, &call);
    KEEP_ORDER();
    if (UNLIKELY(before.count == CALLS_TOLD_IN_FULL)) {
        bins_count(table, tally, before.min);
        bins_count(table, tally, before.max);
    }
    if (before.count >= CALLS_TOLD_IN_FULL && LIKELY(before.count < (1 << BIN_COUNT_BITS) - 1))
        bins_count(table, tally, duration);
}

/* For the control thread. Sorts the table by tally, after which it can only be read and cleared. */
void bins_prepare(BinTable *table, size_t tallies, double tick_length);

/* In nanoseconds, as `timing` must be. They hold until the next call. */
Bins bins_of_tally(const BinTable *table, size_t tally, const Timing *timing);

void bins_after_fork(void);

#endif
