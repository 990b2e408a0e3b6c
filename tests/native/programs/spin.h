/* Work that takes a known CPU time, however busy the machine is. */
#ifndef SPIN_H
#define SPIN_H

#include <time.h>

#define KEPT __attribute__((noinline, used))
#define HELPER static inline __attribute__((always_inline, no_instrument_function))

HELPER long cpu_microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

HELPER long wall_microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/*
 * Reading the CPU clock lets a busy scheduler switch threads between two ticks, and a timer that
 * only looks at ticks may then never see this one. So it is read as seldom as can be.
 */
HELPER void spin(long milliseconds)
{
    long end = cpu_microseconds() + milliseconds * 1000;

    for (long left; (left = end - cpu_microseconds()) > 0;)
        for (long until = wall_microseconds() + left; wall_microseconds() < until;)
            for (volatile int i = 0; i < 50000; i = i + 1)
                continue;
}

#endif
