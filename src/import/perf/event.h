/* The metrics of one of perf's events, which are the same from its data and from its text. */
#ifndef PROWL_IMPORT_PERF_EVENT_H
#define PROWL_IMPORT_PERF_EVENT_H

#include "model/builder.h"

typedef struct {
    int periods, samples;
} EventMetrics;

/* `common` sums a hybrid processor's kinds of core. */
typedef struct {
    EventMetrics own, common;
} PerfEvent;

#define NO_EVENT ((PerfEvent){ { NO_METRIC, NO_METRIC }, { NO_METRIC, NO_METRIC } })

PerfEvent event_define(Builder *out, Slice name, bool has_periods);

/* Adds one sample. */
void event_count(Builder *out, PerfEvent event, Sample where, int64_t period);

#endif
