/* Pairs the metrics of two profiles that are merged, and picks the one to show. */
#ifndef PROWL_MODEL_METRIC_MATCH_H
#define PROWL_MODEL_METRIC_MATCH_H

#include "model/cpu_time.h"

typedef struct {
    int metrics[MOST_METRICS];     /* the merged profile's, by those of the one that is added */
    int64_t factors[MOST_METRICS]; /* that bring values to the decimals of the metric they join */
    int cpu; /* gets the time from `cpu_source`; NO_METRIC if that is not needed */
    CpuSource cpu_source;
} MetricMatches;

/* Whether there is anything to compare: a metric, or heap snapshots, on both sides. */
bool check_common_ground(const Profile *after, const Profile *before, Error *err);

/* Makes the metrics that are new, and sets the default to one that both have, if they have any. */
MetricMatches match_metrics(Builder *into, const Profile *from, bool as_baseline);

#endif
