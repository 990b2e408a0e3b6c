#include "record/core/sampling.h"

#include <signal.h>

#include "util/clock.h"
#include "util/hash.h"
#include "util/memory.h"

/* A thread that ran for less than this part of the time since its last sample was waiting. */
enum { IDLE_DIVISOR = 10 };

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
    if (on) {
        uint64_t interval = (uint64_t)MAX(SECOND / settings.rate, 1);
        uint64_t chance = hash_mix((uint64_t)thread->tid, (uint64_t)clock_now());

        schedule.it_interval = timespec_of((int64_t)interval);
        schedule.it_value = timespec_of((int64_t)(1 + chance % interval));
    }
    timer_settime(thread->sampling.timer, 0, &schedule, NULL);
}

void sampling_release(RecordedThread *thread)
{
    if (thread->sampling.exists)
        timer_delete(thread->sampling.timer);
    thread->sampling.exists = false;
}

static bool was_waiting(SampleTimer *sampling)
{
    struct timespec cpu;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);

    int64_t cpu_time = cpu.tv_sec * SECOND + cpu.tv_nsec, wall_time = clock_now();
    bool waiting = cpu_time - sampling->cpu_time < (wall_time - sampling->wall_time) / IDLE_DIVISOR;
    sampling->cpu_time = cpu_time;
    sampling->wall_time = wall_time;
    return waiting;
}

/* CPU timers fire only on the kernel's tick, so one signal may stand for several samples. */
void sampling_count(RecordedThread *thread)
{
    Track *track = &thread->tracks[TRACK_SAMPLES];
    Tally *tally = track_tally(track, track_path_node(track));
    int missed = thread->sampling.exists ? timer_getoverrun(thread->sampling.timer) : 0;

    if (!tally)
        return;
    if (settings.wall_clock && was_waiting(&thread->sampling))
        tally->idle_samples += 1 + MAX(missed, 0);
    else
        tally->samples += 1 + MAX(missed, 0);
}
