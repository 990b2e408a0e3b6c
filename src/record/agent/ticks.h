/* The cheapest sound clock, for timing calls. */
#ifndef PROWL_RECORD_AGENT_TICKS_H
#define PROWL_RECORD_AGENT_TICKS_H

#include <stdbool.h>

#include "record/agent/linkage.h"
#include "util/clock.h"

extern bool ticks_are_cycles INTERNAL;

/* Picks the clock. Call it before any thread reads ticks. */
void ticks_choose(void);

/* Nanoseconds per tick, as measured since ticks_choose. */
double ticks_length(void);

static inline int64_t ticks_scaled(int64_t ticks, double length)
{
    double time = (double)ticks * length;

    return time < (double)INT64_MAX ? (int64_t)time : INT64_MAX;
}

static inline int64_t ticks_now(void)
{
#ifdef __x86_64__
    if (__builtin_expect(ticks_are_cycles, true))
        return (int64_t)__builtin_ia32_rdtsc();
#endif
    return clock_now();
}

#endif
