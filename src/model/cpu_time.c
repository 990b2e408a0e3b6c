#include "model/cpu_time.h"

#include <math.h>

#include "util/clock.h"
#include "util/facts.h"

/* As perf names them, with any modifiers. */
static bool is_clock(const Profile *profile, int metric)
{
    Slice name = profile->strings.items[profile->metrics[metric].name];

    return profile->metrics[metric].unit == UNIT_NS &&
           (slice_starts(name, "cpu-clock") || slice_starts(name, "task-clock"));
}

bool is_sampled_time(const Profile *profile, int metric)
{
    return metric == profile_standard_metric(profile, METRIC_CPU) ||
           metric == profile_standard_metric(profile, METRIC_WALL) ||
           metric == profile_standard_metric(profile, METRIC_SAMPLES) || is_clock(profile, metric);
}

/* 0 unless the fact is a whole number and then that unit. */
static double number_in_fact(const Profile *profile, const char *key, const char *unit)
{
    Slice fact = slice_of(profile_fact(profile, key));
    uint64_t number;

    return take_digits(&fact, 10, &number) && slice_is(slice_trim(fact), unit) ? (double)number : 0;
}

static double nanoseconds_per_sample(const Profile *profile)
{
    double rate = number_in_fact(profile, FACT_RATE, "Hz");

    if (slice_is(slice_of(profile_fact(profile, FACT_SAMPLED_BY)), "cpu"))
        return number_in_fact(profile, FACT_SAMPLED_EVERY, "nanoseconds");
    return rate > 0 ? (double)SECOND / rate : 0;
}

static CpuSource find_source(const Profile *profile)
{
    int cpu = profile_find_metric(profile, metric_info(METRIC_CPU).name);

    if (cpu != NO_METRIC)
        return (CpuSource){ profile->metrics[cpu].unit == UNIT_NS ? cpu : NO_METRIC, 1 };
    for (int i = 0; i < profile->metric_count; i++)
        if (is_clock(profile, i))
            return (CpuSource){ i, 1 };

    CpuSource source = { profile_standard_metric(profile, METRIC_SAMPLES),
                         nanoseconds_per_sample(profile) };
    return source.nanoseconds > 0 ? source : (CpuSource){ NO_METRIC, 0 };
}

CpuSource cpu_source(const Profile *profile)
{
    CpuSource source = find_source(profile);
    const Metric *metric = source.metric == NO_METRIC ? NULL : &profile->metrics[source.metric];

    if (metric && (metric->partial || metric->decimals ||
                   (double)metric->magnitude * source.nanoseconds > 0x1p62))
        source.metric = NO_METRIC;
    return source;
}

int64_t cpu_time_of(const Profile *profile, size_t sample, CpuSource source)
{
    return llround((double)sample_value(profile, sample, source.metric) * source.nanoseconds);
}

int builder_derive_cpu_time(Builder *builder)
{
    const Profile *profile = builder_profile(builder);
    CpuSource source = cpu_source(profile);
    int cpu = builder_standard_metric(builder, METRIC_CPU);

    for (size_t i = 0; cpu != source.metric && i < profile->samples.count; i++)
        builder_add_value(builder, i, cpu, cpu_time_of(profile, i, source));
    return cpu;
}
