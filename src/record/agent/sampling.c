#include "record/agent/sampling.h"

#include "util/clock.h"
#include "util/memory.h"

/* A thread that ran for less than this part of the time since its last sample was waiting. */
enum { IDLE_DIVISOR = 10 };

/* After a sample the thread is left alone for this many times as long as the sample took. */
enum { REST_FACTOR = 9 };

void sampling_stop(void)
{
    timers_disable();
    for (RecordedThread *thread = threads_first(); thread; thread = thread->next)
        if (thread->state >= THREAD_LIVE)
            sample_timer_switch(&thread->sampling, false);
}

static void count_signal(SampleTimer *sampling, uint16_t period)
{
    if (sampling->period != period)
        sampling->owed = sampling->rest_until = 0;
    sampling->period = period;
    sampling->owed += sample_timer_count(sampling, period);
}

bool sampling_begin(RecordedThread *thread)
{
    SampleTimer *sampling = &thread->sampling;
    Track *track = &thread->tracks[TRACK_SAMPLES];

    if (!track_begin_logging(track))
        return false;
    count_signal(sampling, track->batch.period);

    int64_t cpu_time = clock_read(CLOCK_THREAD_CPUTIME_ID), wall_time = clock_now();
    if (wall_time < sampling->rest_until) {
        track_end(track);
        return false;
    }
    sampling->idle =
        timers_follow_wall_clock() &&
        cpu_time - sampling->cpu_time < (wall_time - sampling->wall_time) / IDLE_DIVISOR;
    sampling->cpu_time = cpu_time;
    sampling->wall_time = wall_time;
    return true;
}

/* Walking a very deep stack outlasts the interval, and without a rest the program would stall. */
void sampling_end(RecordedThread *thread)
{
    SampleTimer *sampling = &thread->sampling;
    Track *track = &thread->tracks[TRACK_SAMPLES];
    NodeTally *tally = track_tally(track, track_path_node(track));
    int64_t cpu_time = clock_read(CLOCK_THREAD_CPUTIME_ID);

    if (tally)
        *(sampling->idle ? &tally->idle_samples : &tally->samples) += sampling->owed;
    sampling->owed = 0;
    sampling->rest_until = clock_now() + REST_FACTOR * (cpu_time - sampling->cpu_time);
    sampling->cpu_time = cpu_time;
    track_end(track);
}
