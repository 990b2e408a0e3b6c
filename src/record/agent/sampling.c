#include "record/agent/sampling.h"

#include <signal.h>

#include "util/clock.h"
#include "util/hash.h"
#include "util/memory.h"

/* A thread that ran for less than this part of the time since its last sample was waiting. */
enum { IDLE_DIVISOR = 10 };

/* After a sample the thread is left alone for this many times as long as the sample took. */
enum { REST_FACTOR = 9 };

static Sampling settings;
static atomic_bool enabled;

void sampling_configure(Sampling sampling)
{
    settings = sampling;
    enabled = sampling.signal && sampling.rate;
}

static bool create_timer(RecordedThread *thread)
{
    SampleTimer *sampling = &thread->sampling;
    struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID };

    if (!enabled)
        return false;
    event.sigev_signo = settings.signal;
    event._sigev_un._tid = thread->tid;
    sampling->exists = timer_create(settings.wall_clock ? CLOCK_MONOTONIC : sampling->cpu_clock,
                                    &event, &sampling->timer) == 0;
    return sampling->exists;
}

bool sampling_prepare(RecordedThread *thread)
{
    thread->sampling = (SampleTimer){ .wall_time = clock_now() };
    pthread_getcpuclockid(thread->handle, &thread->sampling.cpu_clock);
    return create_timer(thread);
}

static struct timespec timespec_of(int64_t time)
{
    return (struct timespec){ time / SECOND, time % SECOND };
}

/* The first sample comes at a random point, which is fair to short threads and short periods. */
void sampling_switch(RecordedThread *thread, bool on)
{
    struct itimerspec schedule = { 0 };

    if (!thread->sampling.exists && !(on && create_timer(thread)))
        return;
    if (on && enabled) {
        uint64_t interval = (uint64_t)MAX(SECOND / settings.rate, 1);
        uint64_t chance = hash_mix((uint64_t)thread->tid, (uint64_t)clock_now());

        schedule.it_interval = timespec_of((int64_t)interval);
        schedule.it_value = timespec_of((int64_t)(1 + chance % interval));
    }
    timer_settime(thread->sampling.timer, 0, &schedule, NULL);
}

void sampling_stop(void)
{
    enabled = false;
    for (RecordedThread *thread = threads_first(); thread; thread = thread->next)
        if (thread->state >= THREAD_LIVE)
            sampling_switch(thread, false);
}

void sampling_release(RecordedThread *thread)
{
    if (thread->sampling.exists)
        timer_delete(thread->sampling.timer);
    thread->sampling.exists = false;
}

static int64_t cpu_time_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

/* CPU timers fire only on the kernel's tick, so one signal may stand for several samples. */
static void count_signal(SampleTimer *sampling, uint16_t period)
{
    int missed = sampling->exists ? timer_getoverrun(sampling->timer) : 0;

    if (sampling->period != period)
        sampling->owed = sampling->rest_until = 0;
    sampling->period = period;
    sampling->owed += 1 + MAX(missed, 0);
}

bool sampling_begin(RecordedThread *thread)
{
    SampleTimer *sampling = &thread->sampling;
    Track *track = &thread->tracks[TRACK_SAMPLES];

    if (!track_begin_logging(track))
        return false;
    count_signal(sampling, track->batch.period);

    int64_t cpu_time = cpu_time_now(), wall_time = clock_now();
    if (wall_time < sampling->rest_until) {
        track_end(track);
        return false;
    }
    sampling->idle = settings.wall_clock && cpu_time - sampling->cpu_time <
                                                (wall_time - sampling->wall_time) / IDLE_DIVISOR;
    sampling->cpu_time = cpu_time;
    sampling->wall_time = wall_time;
    return true;
}

/* Walking a very deep stack outlasts the interval, and without a rest the program would stall. */
void sampling_end(RecordedThread *thread)
{
    SampleTimer *sampling = &thread->sampling;
    Track *track = &thread->tracks[TRACK_SAMPLES];
    Tally *tally = track_tally(track, track_path_node(track));
    int64_t cpu_time = cpu_time_now();

    if (tally)
        *(sampling->idle ? &tally->idle_samples : &tally->samples) += sampling->owed;
    sampling->owed = 0;
    sampling->rest_until = clock_now() + REST_FACTOR * (cpu_time - sampling->cpu_time);
    sampling->cpu_time = cpu_time;
    track_end(track);
}
