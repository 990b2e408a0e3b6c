#ifndef PROWL_UTIL_CLOCK_H
#define PROWL_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* How durations are shown. */
typedef enum { TIME_FITTED, TIME_MILLISECONDS, TIME_TICKS } TimeStyle;

static inline int64_t timespec_nanoseconds(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

static inline struct timespec timespec_of(int64_t time)
{
    return (struct timespec){ time / SECOND, time % SECOND };
}

static inline int64_t clock_read(clockid_t clock)
{
    struct timespec now = { 0 };

    clock_gettime(clock, &now);
    return timespec_nanoseconds(now);
}

/* Nanoseconds on the monotonic clock, which all of a recording's processes share. */
static inline int64_t clock_now(void)
{
    return clock_read(CLOCK_MONOTONIC);
}

#endif
