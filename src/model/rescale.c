/* Changes the unit of a profile's times, for files that tell their clock's rate only at the end. */
#include <math.h>

#include "model/builder_state.h"

static void scale(int64_t *time, double factor)
{
    if (*time != TIME_NONE)
        *time = llround(fmax(-0x1p62, fmin((double)*time * factor, 0x1p62)));
}

/* Slices keep their numbers, so that every sample still starts one. */
static void scale_slices(Builder *builder, double factor)
{
    Profile *profile = builder->profile;
    int64_t old_width = profile->slice_width;

    profile->slice_width = MAX(1, llround((double)old_width * factor));
    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample *sample = &profile->samples.items[i];

        if (sample->time != TIME_NONE)
            sample->time = sample->time / old_width * profile->slice_width;
    }
    refile_samples(builder, NULL, NULL);
}

/* Rounds each stack's running sum, so that the errors of its slices do not add up. */
static void scale_values(const Profile *profile, Metric *timed, double factor)
{
    int64_t *sums = xcalloc(profile->stacks.count, sizeof *sums);

    timed->magnitude = 0;
    for (size_t i = 0; i < timed->values.count; i++) {
        int64_t *sum = &sums[profile->samples.items[i].stack];
        int64_t before = *sum, after = *sum += timed->values.items[i];

        scale(&before, factor);
        scale(&after, factor);
        timed->values.items[i] = after - before;
        timed->magnitude += llabs(after - before);
    }
    free(sums);
}

static void scale_calls(Profile *profile, double factor)
{
    for (size_t i = 0; i < profile->timings.count; i++) {
        Durations *durations = &profile->timings.items[i];
        Timing *timing = &durations->timing;

        histogram_scale(&durations->histogram, factor);
        scale(&timing->sum, factor);
        scale(&timing->min, factor);
        scale(&timing->max, factor);
        timing->squares *= factor * factor;
    }
    for (size_t i = 0; i < profile->spans.count; i++) {
        scale(&profile->spans.items[i].start, factor);
        scale(&profile->spans.items[i].end, factor);
    }
    scale(&profile->shortest_span, factor);
}

static void scale_events(Profile *profile, double factor)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        scale(&profile->events.items[i].time, factor);
        scale(&profile->events.items[i].duration, factor);
        scale(&profile->events.items[i].longest, factor);
    }
    for (size_t i = 0; i < profile->snapshots.count; i++)
        scale(&profile->snapshots.items[i]->time, factor);
}

void builder_scale_time(Builder *builder, double factor)
{
    Profile *profile = builder->profile;
    int timed = profile_metric_by_role(profile, ROLE_TIMED);

    if (profile->start == TIME_NONE || builder->failed)
        return;

    double largest = fmax(fabs((double)profile->start), fabs((double)profile->end)) +
                     (double)profile->slice_width;
    if (timed != NO_METRIC)
        largest = fmax(largest, (double)profile->metrics[timed].magnitude);
    if (largest * factor > 0x1p60) {
        builder_fail(builder, "a time is out of range");
        return;
    }
    scale(&profile->start, factor);
    scale(&profile->end, factor);
    scale_slices(builder, factor);
    if (timed != NO_METRIC)
        scale_values(profile, &profile->metrics[timed], factor);
    scale_calls(profile, factor);
    scale_events(profile, factor);
}
