#include "model/metric_match.h"

#include "model/builder_state.h"

static const char *name_of(const Profile *profile, int metric)
{
    return metric == NO_METRIC ? "nothing" : profile_string(profile, profile->metrics[metric].name);
}

static bool both_tell_cpu_time(const Profile *a, const Profile *b)
{
    return cpu_source(a).metric != NO_METRIC && cpu_source(b).metric != NO_METRIC;
}

bool check_common_ground(const Profile *after, const Profile *before, Error *err)
{
    for (int i = 0; i < before->metric_count; i++) {
        int match = profile_find_metric(after, name_of(before, i));

        if (match != NO_METRIC && after->metrics[match].unit == before->metrics[i].unit)
            return true;
    }
    /* A log that is being followed may have yet to get its first metric. */
    if (both_tell_cpu_time(after, before) || (after->snapshots.count && before->snapshots.count) ||
        !profile_has_data(after))
        return true;
    return fail(err,
                "it measures %s and the other profile %s, with no metric in common; record both in "
                "the same way",
                name_of(before, profile_default_metric(before)),
                name_of(after, profile_default_metric(after)));
}

static int64_t power_of_ten(int exponent)
{
    int64_t power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* No value is larger than its metric's magnitude, so one check covers them all. */
static int64_t reconcile_decimals(Builder *into, const Metric *metric, int match)
{
    builder_raise_decimals(into, match, metric->decimals);

    int missing = into->profile->metrics[match].decimals - metric->decimals;
    if (missing >= 0 && metric->magnitude <= INT64_MAX / power_of_ten(missing))
        return power_of_ten(missing);
    builder_fail(into, "the values of %s add up to more than 64 bits can hold",
                 name_of(into->profile, match));
    return 0;
}

/* Namesakes in different units must not be added up. */
static int match_metric(Builder *into, const char *name, const Metric *metric)
{
    int match = builder_metric(into, slice_of(name), metric->unit, metric->role);

    if (match == NO_METRIC || into->profile->metrics[match].unit == metric->unit)
        return match;

    char *other_name = xformat("%s.%s", name, unit_name(metric->unit));
    builder_warn(into, "the files measure %s in different units; see --metric %s", name,
                 other_name);
    match = builder_metric(into, slice_of(other_name), metric->unit, metric->role);
    free(other_name);
    return match;
}

/* Not where both have the same clock already. */
static bool needs_cpu_time(const Profile *into, const Profile *from)
{
    int own = cpu_source(into).metric, other = cpu_source(from).metric;

    return both_tell_cpu_time(into, from) &&
           (into->metrics[own].unit != UNIT_NS ||
            strcmp(name_of(into, own), name_of(from, other)) != 0);
}

typedef uint64_t MetricSet;

static MetricSet only(int metric)
{
    return metric == NO_METRIC ? 0 : (MetricSet)1 << metric;
}

static MetricSet own_metrics(const Profile *profile)
{
    MetricSet set = 0;

    for (int i = 0; i < profile->metric_count; i++)
        set |= profile->metrics[i].only_before ? 0 : only(i);
    return set;
}

/* Returns the metrics that every file has. */
static MetricSet mark_gaps(Profile *into, MetricSet own, MetricSet added, bool as_baseline)
{
    MetricSet common = 0;

    for (int i = 0; i < into->metric_count; i++) {
        Metric *metric = &into->metrics[i];

        if (as_baseline) {
            metric->only_after = !(added & only(i));
            metric->only_before = !(own & only(i));
        } else if (own && added) {
            metric->partial |= !(own & added & only(i));
        }
        common |= metric->partial ? 0 : own & added & only(i);
    }
    return common;
}

/* `first` and `second` are the two profiles' defaults. Samples depend on the rate, and time not. */
static int common_default(const Profile *into, MetricSet common, int first, int second,
                          bool as_baseline)
{
    int cpu = profile_standard_metric(into, METRIC_CPU);
    int samples = profile_standard_metric(into, METRIC_SAMPLES);
    bool may_change = as_baseline || is_sampled_time(into, first);
    const int candidates[] = { first == samples ? cpu : first, first,
                               as_baseline && second != samples ? second : NO_METRIC, cpu,
                               samples };

    for (size_t i = 0; may_change && i < LENGTH(candidates); i++)
        if (common & only(candidates[i]))
            return candidates[i];
    return as_baseline && common ? __builtin_ctzll(common) : first;
}

/* The counts of other files, such as folded stacks, need not be samples at all. */
static bool has_a_rate(const Profile *profile)
{
    return strcmp(profile->format, "prowl") == 0 || cpu_source(profile).metric != NO_METRIC;
}

MetricMatches match_metrics(Builder *into, const Profile *from, bool as_baseline)
{
    Profile *profile = into->profile;
    int first = profile_default_metric(profile), second = profile_default_metric(from);
    bool rates_matter = has_a_rate(profile) || has_a_rate(from);
    MetricMatches matches = { .cpu = NO_METRIC, .cpu_source = cpu_source(from) };
    int cpu = needs_cpu_time(profile, from) ? builder_derive_cpu_time(into) : NO_METRIC;
    MetricSet own = own_metrics(profile), added = 0;

    for (int i = 0; i < from->metric_count; i++) {
        int match = matches.metrics[i] = match_metric(into, name_of(from, i), &from->metrics[i]);

        if (match == NO_METRIC)
            continue;
        matches.factors[i] = reconcile_decimals(into, &from->metrics[i], match);
        profile->metrics[match].partial |= from->metrics[i].partial;
        added |= only(match);
    }
    matches.cpu = added & only(cpu) ? NO_METRIC : cpu;
    second = second == NO_METRIC ? second : matches.metrics[second];

    MetricSet common = mark_gaps(profile, own, added | only(cpu), as_baseline);
    if (first == NO_METRIC || second == NO_METRIC) {
        profile->default_metric = first == NO_METRIC && !as_baseline ? second : first;
        return matches;
    }

    int shown = profile->default_metric =
        common_default(profile, common, first, second, as_baseline);
    if (!(common & only(shown)))
        builder_warn(into, "one file measures %s and another %s; --metric picks which to show",
                     name_of(profile, first), name_of(profile, second));
    else if (rates_matter && shown == profile_standard_metric(profile, METRIC_SAMPLES))
        builder_warn(into,
                     "a file does not tell its rate, so the files are %s by samples and not by "
                     "time; that is right only if their rates were the same",
                     as_baseline ? "compared" : "merged");
    return matches;
}
