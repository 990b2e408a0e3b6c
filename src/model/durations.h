/* How long some calls took: their sums, and a histogram that gives percentiles. */
#ifndef PROWL_MODEL_DURATIONS_H
#define PROWL_MODEL_DURATIONS_H

#include "model/runtime.h"
#include "util/buckets.h"

/* NULL is empty. It has at most BUCKETS bins, however many calls it counts. Free it with free. */
typedef struct Histogram Histogram;

void histogram_add(Histogram **histogram, Bin bin);
void histogram_empty(Histogram *histogram); /* and keep its room */
Bins histogram_bins(const Histogram *histogram);
size_t histogram_bytes(const Histogram *histogram);

/* Multiplies every duration. */
void histogram_scale(Histogram **histogram, double factor);

/* All zeros is empty. Up to CALLS_TOLD_IN_FULL calls need no histogram. */
typedef struct {
    Timing timing;
    Histogram *histogram; /* owned */
} Durations;

void durations_merge(Durations *into, const Durations *from);
void durations_clear(Durations *durations);

/* Adds up many in one pass, where merging would rewrite a histogram for each. All zeros is empty.
 */
typedef struct {
    Timing timing;
    uint64_t counts[BUCKETS];
    uint64_t used[BUCKETS / 64]; /* a bit for each count */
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

#endif
