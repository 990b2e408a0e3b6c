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

HELPER void spin(long milliseconds)
{
    for (long end = cpu_microseconds() + milliseconds * 1000; cpu_microseconds() < end;)
        for (volatile int i = 0; i < 50000; i = i + 1)
            continue;
}

#endif
