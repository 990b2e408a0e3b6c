#include "record/agent/bins.h"

#include <errno.h>
#include <string.h>

#include "util/memory.h"

enum { FIRST_SLOTS = 512, MOST_SLOTS = 1 << 23, TALLY_SHIFT = BIN_COUNT_BITS + BUCKET_BITS };

static struct {
    LIST(uint32_t) firsts; /* by tally: 1 plus its first slot, which has the next in the tally's place */
    uint16_t converted[BUCKETS];
    uint64_t counts[BUCKETS];
    Bin bins[BUCKETS];
} reading;

static bool grow(BinTable *table)
{
    size_t count = table->mask ? 2 * (table->mask + 1) : FIRST_SLOTS;
    BinTable grown = { .mask = count - 1, .used = table->used };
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

__attribute__((noinline)) void bins_insert(BinTable *table, uint64_t key)
{
    if (2 * table->used >= table->mask && !grow(table))
        return;
    count_after_store(&table->used);
    KEEP_ORDER();
    *bins_slot(table, key) = key << BIN_COUNT_BITS | 1;
}

void bins_clear(BinTable *table)
{
    if (table->used)
        memset(table->slots.data, 0, table->slots.size);
    table->used = 0;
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
        reading.converted[bucket] = (uint16_t)bucket_of(bucket_scaled(bucket, tick_length));
    for (uint32_t i = 0; i <= table->mask; i++) {
        uint64_t tally = (slots[i] >> TALLY_SHIFT) - 1;

        if (tally >= tallies)
            continue;
        slots[i] = (uint64_t)reading.firsts.items[tally] << TALLY_SHIFT |
                   slots[i] % (UINT64_C(1) << TALLY_SHIFT);
        reading.firsts.items[tally] = i + 1;
    }
}

Bins bins_of_tally(const BinTable *table, size_t tally, const Timing *timing)
{
    const uint64_t *slots = table->slots.data;
    size_t count = 0;

    if (timing->count <= CALLS_TOLD_IN_FULL || tally >= reading.firsts.count)
        return (Bins){ 0 };

    unsigned mean = bucket_of(timing->sum / timing->count), first = mean, last = mean;
    int64_t missing = timing->count;

    for (uint64_t next = reading.firsts.items[tally]; next; next = slots[next - 1] >> TALLY_SHIFT) {
        unsigned bucket = reading.converted[(slots[next - 1] >> BIN_COUNT_BITS) % BUCKETS];
        uint64_t calls = slots[next - 1] % (1U << BIN_COUNT_BITS);

        reading.counts[bucket] += calls;
        missing -= (int64_t)calls;
        first = MIN(first, bucket);
        last = MAX(last, bucket);
    }
    /* A handler may have jumped out of a probe, which must not cost the log its percentiles. */
    if (missing > 0 && missing <= CALLS_TOLD_IN_FULL + 1 + timing->count / 1000)
        reading.counts[mean] += (uint64_t)missing;
    for (unsigned bucket = first; bucket <= last; bucket++) {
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
