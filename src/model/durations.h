/* How long some calls took: their sums, and a histogram that gives percentiles. */
#ifndef PROWL_MODEL_DURATIONS_H
#define PROWL_MODEL_DURATIONS_H

#include "model/runtime.h"
#include "util/buckets.h"

/* NULL is empty. Its size is bounded, however many calls it counts. Free it with free. */
typedef struct Histogram Histogram;

void histogram_add(Histogram **histogram, Bin bin);

/* At most BUCKETS of them, in any order. */
void histogram_add_all(Histogram **histogram, const Bin *bins, size_t count);
void histogram_empty(Histogram *histogram); /* and keep its room */
bool histogram_is_empty(const Histogram *histogram);

/* Unpacks it into `room`. */
Bins histogram_bins(const Histogram *histogram, Bin room[BUCKETS]);

/* Multiplies every duration. */
void histogram_scale(Histogram **histogram, double factor);

/* All zeros is empty. Up to CALLS_TOLD_IN_FULL calls need no histogram. */
typedef struct {
    Timing timing;
    Histogram *histogram; /* owned */
} Durations;

void durations_merge(Durations *into, const Durations *from);
void durations_clear(Durations *durations);

typedef struct {
    uint64_t used[BUCKETS / 64]; /* a bit for each count that is set */
    uint64_t counts[BUCKETS];
} BucketCounts;

/* Adds up many in one pass, and leaves no spare room. All zeros is empty. */
typedef struct {
    Timing timing;
    BucketCounts buckets;
} DurationsSum;

void durations_sum_add(DurationsSum *sum, const Durations *durations);

/* Leaves the sum empty. */
Durations durations_sum_take(DurationsSum *sum);

/* Events that were merged leave the durations whole only if they took about as long. */
void durations_add_event(Durations *durations, const Event *event);

/* False if there are calls that only the sums tell of. */
bool durations_are_whole(const Durations *durations);

/* The least that so many percent of the calls do not exceed. They must be whole, and not empty. */
int64_t durations_percentile(const Durations *durations, int percent);

/* The same from a histogram that is unpacked already. */
int64_t bins_percentile(Bins bins, const Timing *timing, int percent);

#endif
