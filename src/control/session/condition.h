/* What --when takes: cpu>80%, rss>2G, request>500ms or gc>100ms. */
#ifndef PROWL_CONTROL_SESSION_CONDITION_H
#define PROWL_CONTROL_SESSION_CONDITION_H

#include "util/error.h"
#include "util/text.h"

typedef enum { GAUGE_CPU, GAUGE_RSS, GAUGE_REQUEST, GAUGE_GC, GAUGES } Gauge;

typedef struct {
    Gauge gauge;
    int64_t limit; /* nanoseconds of each second, bytes, or nanoseconds */
} Condition;

bool condition_parse(const char *text, Condition *condition, Error *err);

/* Appends a reading in the gauge's unit. */
void gauge_print(Gauge gauge, int64_t reading, Text *text);

/* 1 << EventKind, or 0 for a gauge that is read from outside the program. */
uint32_t gauge_events(Gauge gauge);

#endif
