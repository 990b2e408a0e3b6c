#include "record/agent/timer.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/hash.h"
#include "util/memory.h"

static Sampling settings;
static atomic_bool enabled;
static int64_t interval, kernel_tick;

/*
 * The kernel looks at a timer only on its ticks, which many a short thread never meets. What such
 * threads ran and was not counted goes to the first sample of the next one that does.
 */
static _Atomic int64_t uncounted_time;
static _Atomic uint16_t uncounted_period;

void timers_configure(Sampling sampling)
{
    struct timespec resolution = { 0 };

    clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
    kernel_tick = timespec_nanoseconds(resolution);
    interval = MAX(SECOND / MAX(sampling.rate, 1), 1);
    settings = sampling;
    enabled = sampling.signal && sampling.rate;
}

void timers_disable(void)
{
    enabled = false;
}

static bool create_timer(SampleTimer *sampling)
{
    struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID };

    if (!enabled)
        return false;
    event.sigev_signo = settings.signal;
    event._sigev_un._tid = sampling->tid;
    sampling->exists = timer_create(sampling->cpu_clock, &event, &sampling->timer) == 0;
    return sampling->exists;
}

bool sample_timer_prepare(SampleTimer *sampling)
{
    *sampling = (SampleTimer){ .tid = gettid() };
    pthread_getcpuclockid(pthread_self(), &sampling->cpu_clock);
    return create_timer(sampling);
}

/* The first sample comes at a random point, which is fair to short periods. */
static void arm(SampleTimer *sampling, int64_t head_start)
{
    int64_t chance = (int64_t)(hash_mix((uint64_t)sampling->tid, (uint64_t)clock_now()) >> 1);
    struct itimerspec schedule = { timespec_of(interval),
                                   timespec_of(MAX(chance % interval - head_start, 1)) };

    if (enabled)
        timer_settime(sampling->timer, 0, &schedule, NULL);
}

void sample_timer_switch(SampleTimer *sampling, bool on)
{
    if (on && (sampling->exists || create_timer(sampling)))
        arm(sampling, 0);
    else if (sampling->exists)
        timer_settime(sampling->timer, 0, &(struct itimerspec){ 0 }, NULL);
}

void sample_timer_start(SampleTimer *sampling, uint16_t period)
{
    if (atomic_exchange(&uncounted_period, period) != period)
        uncounted_time = 0;
    sampling->birth_period = period;
    sampling->started_at = clock_read(CLOCK_THREAD_CPUTIME_ID);
    arm(sampling, kernel_tick);
}

void sample_timer_end(SampleTimer *sampling, uint16_t period)
{
    if (sampling->exists && period && period == sampling->birth_period)
        uncounted_time += clock_read(CLOCK_THREAD_CPUTIME_ID) - sampling->started_at -
                          sampling->counted * interval;
    sample_timer_release(sampling);
}

/* One signal may stand for several samples, since it comes only on a tick. */
int64_t sample_timer_count(SampleTimer *sampling, uint16_t period)
{
    int missed = sampling->exists ? timer_getoverrun(sampling->timer) : 0;
    int64_t count = 1 + MAX(missed, 0), inherited = 0;

    if (sampling->counted == 0 && period == sampling->birth_period) {
        int64_t waiting = uncounted_time;

        inherited = MAX(waiting / interval, -count);
        uncounted_time -= inherited * interval;
    }
    sampling->counted += count;
    return count + inherited;
}

void sample_timer_release(SampleTimer *sampling)
{
    if (atomic_exchange(&sampling->exists, false))
        timer_delete(sampling->timer);
}
