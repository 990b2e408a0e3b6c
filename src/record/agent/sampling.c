#include "record/agent/sampling.h"

#include "util/clock.h"
#include "util/memory.h"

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
    if (clock_now() < sampling->rest_until) {
        track_end(track);
        return false;
    }
    sampling->cpu_time = clock_read(CLOCK_THREAD_CPUTIME_ID);
    return true;
}

/* Walking a very deep stack outlasts the interval, and without a rest the program would stall. */
void sampling_end(RecordedThread *thread)
{
    SampleTimer *sampling = &thread->sampling;
    Track *track = &thread->tracks[TRACK_SAMPLES];
    NodeTally tally = { track_path_node(track), .samples = sampling->owed };

    /* Each has a tally of its own, to keep its time. */
    tally.taken_at = clock_now();
    (void)list_push(&track->batch.tallies, tally);
    sampling->owed = 0;
    sampling->rest_until =
        tally.taken_at + REST_FACTOR * (clock_read(CLOCK_THREAD_CPUTIME_ID) - sampling->cpu_time);
    track_end(track);
}
