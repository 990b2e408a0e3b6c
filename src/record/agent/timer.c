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

void timers_configure(Sampling sampling)
{
    settings = sampling;
    enabled = sampling.signal && sampling.rate;
}

bool timers_follow_wall_clock(void)
{
    return settings.wall_clock;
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
    sampling->exists = timer_create(settings.wall_clock ? CLOCK_MONOTONIC : sampling->cpu_clock,
                                    &event, &sampling->timer) == 0;
    return sampling->exists;
}

bool sample_timer_prepare(SampleTimer *sampling)
{
    *sampling = (SampleTimer){ .tid = gettid(), .wall_time = clock_now() };
    pthread_getcpuclockid(pthread_self(), &sampling->cpu_clock);
    return create_timer(sampling);
}

/* The first sample comes at a random point, which is fair to short threads and short periods. */
void sample_timer_switch(SampleTimer *sampling, bool on)
{
    struct itimerspec schedule = { 0 };

    if (!sampling->exists && !(on && create_timer(sampling)))
        return;
    if (on && enabled) {
        uint64_t interval = (uint64_t)MAX(SECOND / settings.rate, 1);
        uint64_t chance = hash_mix((uint64_t)sampling->tid, (uint64_t)clock_now());

        schedule.it_interval = timespec_of((int64_t)interval);
        schedule.it_value = timespec_of((int64_t)(1 + chance % interval));
    }
    timer_settime(sampling->timer, 0, &schedule, NULL);
}

void sample_timer_release(SampleTimer *sampling)
{
    if (sampling->exists)
        timer_delete(sampling->timer);
    sampling->exists = false;
}
