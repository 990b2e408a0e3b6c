/*
 * The metrics that mean the same whatever recorded them. Files and scripts know them by name, so
 * never rename one. Fit to run inside a profiled program.
 */
#ifndef PROWL_UTIL_METRICS_H
#define PROWL_UTIL_METRICS_H

#include "util/terms.h"

typedef enum {
    METRIC_CPU,         /* time on a processor, which samples stand for */
    METRIC_WALL,        /* that and waiting */
    METRIC_SAMPLES,     /* depends on the rate, so comparisons prefer time */
    METRIC_TIME,        /* between entries and exits that were each measured */
    METRIC_SUMMED_TIME, /* the same name, where a file tells nothing of single calls */
    METRIC_CALLS,
    METRIC_BYTES, /* allocated */
    METRIC_OBJECTS,
    METRIC_LIVE, /* allocated less freed */
    METRIC_LIVE_OBJECTS,
    METRIC_PEAK, /* live when the heap was largest */
    STANDARD_METRICS
} StandardMetric;

typedef struct {
    const char *name;
    Unit unit;
    MetricRole role;
} MetricInfo;

static inline MetricInfo metric_info(StandardMetric metric)
{
    static const MetricInfo metrics[STANDARD_METRICS] = {
        [METRIC_CPU] = { "cpu", UNIT_NS, ROLE_COST },
        [METRIC_WALL] = { "wall", UNIT_NS, ROLE_COST },
        [METRIC_SAMPLES] = { "samples", UNIT_COUNT, ROLE_COST },
        [METRIC_TIME] = { "time", UNIT_NS, ROLE_TIMED },
        [METRIC_SUMMED_TIME] = { "time", UNIT_NS, ROLE_COST },
        [METRIC_CALLS] = { "calls", UNIT_COUNT, ROLE_CALLS },
        [METRIC_BYTES] = { "bytes", UNIT_BYTES, ROLE_BYTES },
        [METRIC_OBJECTS] = { "objects", UNIT_COUNT, ROLE_OBJECTS },
        [METRIC_LIVE] = { "live", UNIT_BYTES, ROLE_BYTES },
        [METRIC_LIVE_OBJECTS] = { "live-objects", UNIT_COUNT, ROLE_OBJECTS },
        [METRIC_PEAK] = { "peak", UNIT_BYTES, ROLE_BYTES },
    };

    return metrics[metric];
}

/* What chance can move, in a metric whose values are estimates. Stored in logs. */
typedef enum {
    ESTIMATE_NONE,
    ESTIMATE_CALLERS, /* each class's total is exact; how it is shared among stacks is not */
    ESTIMATE_ALL,
} EstimateScope;

/*
 * What one observation adds to the variance of an estimate, if it stands for `weight` like it: if
 * one in `weight` is seen, and `amount * weight` is logged for it.
 */
static inline double variance_of_observation(double amount, double weight)
{
    return amount * amount * weight * (weight - 1);
}

#endif
