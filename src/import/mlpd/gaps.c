#include "import/mlpd/gaps.h"

#include "util/facts.h"

static bool has_metric(const Profile *profile, StandardMetric metric)
{
    return profile_standard_metric(profile, metric) != NO_METRIC;
}

static bool has_roots(const Profile *profile)
{
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i]->roots.count)
            return true;
    return false;
}

static bool has_counters(const Profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++)
        if (profile->events.items[i].kind == EVENT_COUNTER)
            return true;
    return false;
}

/* The runtime calls this as it starts, so it is a witness to whether mscorlib was traced. */
static bool traces_mscorlib(const Profile *profile)
{
    for (size_t i = 1; i < profile->functions.count; i++)
        if (slice_is(profile->strings.items[profile->functions.items[i].symbol],
                     "System.OutOfMemoryException:.ctor (string)"))
            return true;
    return false;
}

void explain_gaps(Builder *out, const LogHeader *header, StacksSeen seen)
{
    const Profile *profile = builder_profile(out);
    bool calls = has_metric(profile, METRIC_TIME), samples = has_metric(profile, METRIC_SAMPLES);
    bool allocations = has_metric(profile, METRIC_BYTES), snapshots = profile->snapshots.count > 0;
    const struct {
        bool applies;
        const char *key, *sentence;
    } gaps[] = {
        { !calls, "no calls", "This log has no timed calls; --profile=log:calls records them." },
        { calls && header->version >= SINCE_UNIFORM_EVENTS && !traces_mscorlib(profile),
          FACT_UNTRACED_CODE, "Calls into mscorlib are missing; mono -O=-aot traces them." },
        { !samples, "no samples", "This log has no samples; --profile=log:sample records them." },
        { samples && header->version < SINCE_SAMPLE_FRAMES, FACT_NO_SAMPLE_STACKS,
          "Logs of data versions 4 and 5 have no callers for their samples." },
        { !allocations, FACT_NO_ALLOCATIONS,
          "This log has no allocations; --profile=log:alloc records them." },
        { allocations && !seen.allocation_stacks, FACT_NO_ALLOCATION_STACKS,
          "This log does not say who allocated; record with maxframes=32, or with calls." },
        { seen.cut_stacks, FACT_CUT_STACKS,
          "Mono logs only the innermost frames of a deep stack, so some lack their first "
          "callers." },
        { !snapshots, FACT_NO_SNAPSHOTS,
          "This log has no heap snapshots; --profile=log:heapshot records them." },
        { snapshots && !has_roots(profile), "no roots",
          "This log has no roots; --profile=log:heapshot,gcroot records them." },
        { has_roots(profile) && header->version < SINCE_VTABLES, "no root names",
          "Logs before data version 15 do not say which class or thread owns a root." },
        { profile->lifetimes.count == 0, FACT_NO_LIFETIMES,
          "Lifetimes need allocations and collections; --profile=log:alloc,heapshot records "
          "them." },
        { !has_counters(profile), "no counters",
          header->version < SINCE_COUNTERS
              ? "Logs of data version 4 have no counters."
              : "This log has no counters; --profile=log:counter records them." },
    };

    for (size_t i = 0; i < LENGTH(gaps); i++)
        if (gaps[i].applies)
            builder_fact(out, gaps[i].key, slice_of(gaps[i].sentence));
    if (!calls && !samples && !allocations && !snapshots)
        builder_warn(out, "this log has no calls, samples, allocations or heap snapshots; record "
                          "some with mono --profile=log:calls,alloc or --profile=log:sample");
}
