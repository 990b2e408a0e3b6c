#ifndef PROWL_UTIL_CLOCK_H
#define PROWL_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* How durations are shown. */
typedef enum { TIME_FITTED, TIME_MILLISECONDS, TIME_TICKS } TimeStyle;

/* Nanoseconds on the monotonic clock, which all of a recording's processes share. */
static inline int64_t clock_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

#endif
