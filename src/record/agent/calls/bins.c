#include "record/agent/calls/bins.h"

#include <string.h>

#include "util/memory.h"

/* The most calls that one bin of a log can tell of. */
enum { BIN_COUNT_BITS = 30 };

static struct {
    LIST(uint32_t) ends;   /* by tally: where its calls end among the sorted ones */
    LIST(uint16_t) sorted; /* buckets in nanoseconds */
    uint16_t of_bucket[BUCKETS], of_array_index[BUCKETS_IN_ARRAY]; /* buckets in nanoseconds */
    uint64_t counts[BUCKETS];
    Bin bins[BUCKETS];
} reading;

static void add_entry(BinTable *table, uint32_t tally, int64_t duration)
{
    (void)list_push(&table->entries, (BinEntry){ tally, bucket_of(duration) });
}

__attribute__((noinline)) void bins_count(BinTable *table, uint32_t tally, uint32_t *array,
                                          Timing *timing, int64_t duration)
{
    Timing before = *timing, call = timing_of(duration);

    timing_merge(timing, &call);
    KEEP_ORDER();
    if (before.count == CALLS_TOLD_IN_FULL) {
        add_entry(table, tally, before.min);
        add_entry(table, tally, before.max);
    }
    if (before.count >= CALLS_TOLD_IN_FULL && before.count < (1 << BIN_COUNT_BITS) - 1)
        add_entry(table, tally, duration);
    if (before.count == CALLS_BEFORE_ARRAY && list_push(&table->arrays, (BinArray){ { 0 } }))
        *array = (uint32_t)table->arrays.count;
}

void bins_clear(BinTable *table)
{
    table->entries.count = table->arrays.count = 0;
}

static void sort_entries(const BinTable *table, size_t tallies)
{
    const BinEntry *first = table->entries.items, *end = first + table->entries.count;
    uint32_t *ends = reading.ends.items, start = 0;

    memset(ends, 0, tallies * sizeof *ends);
    for (const BinEntry *entry = first; entry < end; entry++)
        ends[entry->tally]++;
    for (size_t tally = 0; tally < tallies; tally++) {
        uint32_t count = ends[tally];

        ends[tally] = start;
        start += count;
    }
    for (const BinEntry *entry = first; entry < end; entry++)
        reading.sorted.items[ends[entry->tally]++] = reading.of_bucket[entry->bucket];
    reading.ends.count = tallies;
}

void bins_prepare(const BinTable *table, size_t tallies, double tick_length)
{
    reading.ends.count = 0;
    if (!table->entries.count || !list_room(&reading.ends, tallies) ||
        !list_room(&reading.sorted, table->entries.count))
        return;
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++)
        reading.of_bucket[bucket] = (uint16_t)bucket_of(bucket_scaled(bucket, tick_length));
    for (uint64_t i = 0; i < BUCKETS_IN_ARRAY; i++) {
        uint64_t bits = (2 * (FIRST_IN_ARRAY + i) + 1) << (ARRAY_SHIFT - 1);
        double middle;

        memcpy(&middle, &bits, sizeof middle);
        reading.of_array_index[i] = (uint16_t)bucket_of((int64_t)(middle * tick_length + 0.5));
    }
    sort_entries(table, tallies);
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
    size_t count = 0;

    if (timing->count <= CALLS_TOLD_IN_FULL || tally >= reading.ends.count)
        return (Bins){ 0 };

    unsigned mean = bucket_of(timing->sum / timing->count);
    Gathered found = { mean, mean, 0 };

    for (uint32_t i = tally ? reading.ends.items[tally - 1] : 0; i < reading.ends.items[tally]; i++)
        gather(&found, reading.sorted.items[i], 1);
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

/* A fork may have caught the control thread in the midst of reading. */
void bins_start_afresh(void)
{
    memset(&reading, 0, sizeof reading);
}
