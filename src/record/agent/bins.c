#include "record/agent/bins.h"

#include <errno.h>
#include <string.h>

#include "util/memory.h"

/* A slot holds 1 plus the tally's index, the bucket, and the count; 0 is an empty one. */
enum { BIN_COUNT_BITS = 30, BINS_IN_LINE = 8 };
enum { FIRST_SLOTS = 512, MOST_SLOTS = 1 << 23, TALLY_SHIFT = BIN_COUNT_BITS + BUCKET_BITS };

static struct {
    LIST(uint32_t)
    firsts; /* by tally: 1 plus its first slot, which has the next in the tally's place */
    uint16_t of_bucket[BUCKETS], of_array_index[BUCKETS_IN_ARRAY]; /* buckets in nanoseconds */
    uint64_t counts[BUCKETS];
    Bin bins[BUCKETS];
} reading;

/* Neighbouring buckets share a cache line. */
static uint64_t *bins_slot(const BinTable *table, uint64_t key)
{
    uint64_t *slots = table->slots.data;
    size_t at =
        (key / BINS_IN_LINE * 0x9e3779b97f4a7c15U >> 32) * BINS_IN_LINE + key % BINS_IN_LINE;

    while (slots[at & table->mask] >> BIN_COUNT_BITS != key && slots[at & table->mask])
        at += BINS_IN_LINE + 1;
    return &slots[at & table->mask];
}

static bool grow(BinTable *table)
{
    size_t count = table->mask ? 2 * (table->mask + 1) : FIRST_SLOTS;
    BinTable grown = { .mask = count - 1, .used = table->used, .arrays = table->arrays };
    const uint64_t *slots = table->slots.data;
    int programs_errno = errno;
    sigset_t signals;

    if (count > MOST_SLOTS || !region_reserve(&grown.slots, count * sizeof *slots)) {
        errno = programs_errno;
        return false;
    }
    for (size_t i = 0; table->mask && i <= table->mask; i++)
        if (slots[i])
            *bins_slot(&grown, slots[i] >> BIN_COUNT_BITS) = slots[i];
    hold_signals(&signals);
    region_free(&table->slots);
    *table = grown;
    release_signals(&signals);
    return true;
}

static void count_in_slot(BinTable *table, uint32_t tally, int64_t duration)
{
    uint64_t key = ((uint64_t)tally + 1) << BUCKET_BITS | bucket_of(duration);

    if (2 * table->used >= table->mask && !grow(table))
        return;

    uint64_t *slot = bins_slot(table, key);

    table->used += !*slot;
    KEEP_ORDER();
    *slot = (*slot | key << BIN_COUNT_BITS) + 1;
}

__attribute__((noinline)) void bins_count(BinTable *table, uint32_t tally, uint32_t *array,
                                          Timing *timing, int64_t duration)
{
    Timing before = *timing, call = timing_of(duration);

    timing_merge(timing, &call);
    KEEP_ORDER();
    if (before.count == CALLS_TOLD_IN_FULL) {
        count_in_slot(table, tally, before.min);
        count_in_slot(table, tally, before.max);
    }
    if (before.count >= CALLS_TOLD_IN_FULL && before.count < (1 << BIN_COUNT_BITS) - 1)
        count_in_slot(table, tally, duration);
    if (before.count == CALLS_BEFORE_ARRAY && list_push(&table->arrays, (BinArray){ { 0 } }))
        *array = (uint32_t)table->arrays.count;
}

void bins_clear(BinTable *table)
{
    if (table->used)
        memset(table->slots.data, 0, table->slots.size);
    table->used = table->arrays.count = 0;
}

void bins_prepare(BinTable *table, size_t tallies, double tick_length)
{
    uint64_t *slots = table->slots.data;

    reading.firsts.count = 0;
    if (!table->used || !list_room(&reading.firsts, tallies))
        return;
    reading.firsts.count = tallies;
    memset(reading.firsts.items, 0, tallies * sizeof *reading.firsts.items);
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++)
        reading.of_bucket[bucket] = (uint16_t)bucket_of(bucket_scaled(bucket, tick_length));
    for (uint64_t i = 0; i < BUCKETS_IN_ARRAY; i++) {
        uint64_t bits = (2 * (FIRST_IN_ARRAY + i) + 1) << (ARRAY_SHIFT - 1);
        double middle;

        memcpy(&middle, &bits, sizeof middle);
        reading.of_array_index[i] = (uint16_t)bucket_of((int64_t)(middle * tick_length + 0.5));
    }
    for (uint32_t i = 0; i <= table->mask; i++) {
        uint64_t tally = (slots[i] >> TALLY_SHIFT) - 1;

        if (tally >= tallies)
            continue;
        slots[i] = (uint64_t)reading.firsts.items[tally] << TALLY_SHIFT |
                   slots[i] % (UINT64_C(1) << TALLY_SHIFT);
        reading.firsts.items[tally] = i + 1;
    }
}

typedef struct {
    unsigned first, last;
    int64_t calls;
} Gathered;

static void gather(Gathered *found, unsigned bucket, uint64_t calls)
{
    if (calls == 0)
        return;
    reading.counts[bucket] += calls;
    *found = (Gathered){ MIN(found->first, bucket), MAX(found->last, bucket),
                         found->calls + (int64_t)calls };
}

Bins bins_of_tally(const BinTable *table, size_t tally, uint32_t array, const Timing *timing)
{
    const uint64_t *slots = table->slots.data;
    size_t count = 0;

    if (timing->count <= CALLS_TOLD_IN_FULL || tally >= reading.firsts.count)
        return (Bins){ 0 };

    unsigned mean = bucket_of(timing->sum / timing->count);
    Gathered found = { mean, mean, 0 };

    for (uint64_t next = reading.firsts.items[tally]; next; next = slots[next - 1] >> TALLY_SHIFT)
        gather(&found, reading.of_bucket[(slots[next - 1] >> BIN_COUNT_BITS) % BUCKETS],
               slots[next - 1] % (1U << BIN_COUNT_BITS));
    for (unsigned i = 0; array && i < BUCKETS_IN_ARRAY; i++)
        gather(&found, reading.of_array_index[i], table->arrays.items[array - 1].counts[i]);

    /* A handler may have jumped out of a probe, which must not cost the log its percentiles. */
    int64_t missing = timing->count - found.calls;
    if (missing > 0 && missing <= CALLS_TOLD_IN_FULL + 1 + timing->count / 100)
        reading.counts[mean] += (uint64_t)missing;
    for (unsigned bucket = found.first; bucket <= found.last; bucket++) {
        if (reading.counts[bucket])
            reading.bins[count++] = bin_of(bucket, reading.counts[bucket]);
        reading.counts[bucket] = 0;
    }
    return (Bins){ reading.bins, count };
}

/* The fork may have caught the control thread in the midst of reading. */
void bins_after_fork(void)
{
    memset(&reading, 0, sizeof reading);
}
