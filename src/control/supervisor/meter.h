/* Measures the processor time and memory of some processes and all that they start. */
#ifndef PROWL_CONTROL_SUPERVISOR_METER_H
#define PROWL_CONTROL_SUPERVISOR_METER_H

#include "control/launch/processes.h"

typedef struct {
    int64_t cpu; /* nanoseconds of each second, over the last half */
    int64_t rss; /* bytes, of the largest process */
} MeterReading;

enum { METER_STEPS = 2 }; /* readings in half a second */

/* All zeros but for the roots is new. */
typedef struct {
    PidList roots;
    ARRAY(ProcessVitals) members;
    int64_t next_census;
    int64_t cpu_time;      /* since the first reading */
    int64_t counted_early; /* of members that have gone, and that their parents will tell again */
    struct {
        int64_t time, cpu_time;
    } earlier[METER_STEPS];
} Meter;

MeterReading meter_read(Meter *meter);
void meter_clear(Meter *meter);

#endif
