#include "util/ticker.h"

#include <sys/timerfd.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/hash.h"

int ticker_open(int64_t interval, Error *err)
{
    int ticker = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);

    if (ticker < 0)
        fail_errno(err, "cannot make a timer");
    else
        ticker_set(ticker, interval);
    return ticker;
}

void ticker_set(int ticker, int64_t interval)
{
    timerfd_settime(ticker, 0, &(struct itimerspec){ timespec_of(interval), timespec_of(interval) },
                    NULL);
}

void ticker_take(int ticker)
{
    for (uint64_t ticks; read(ticker, &ticks, sizeof ticks) > 0;)
        continue;
}

int64_t jittered(int64_t interval)
{
    return interval / 2 + (int64_t)(hash_mix(0, (uint64_t)clock_now()) % (uint64_t)interval);
}
