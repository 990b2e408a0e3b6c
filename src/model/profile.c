#include "model/profile.h"

#include "util/facts.h"

Profile *profile_new(void)
{
    Profile *profile = xcalloc(1, sizeof *profile);

    profile->format = "";
    profile->default_metric = NO_METRIC;
    profile->start = profile->end = TIME_NONE;
    profile->slice_width = 1;
    profile->span_budget = USUAL_SPAN_BUDGET;
    profile->clock_unit = UNIT_NS;
    array_push(&profile->strings, slice_of(""));
    array_push(&profile->functions, (Function){ .owner = OWNER_PLUMBING });
    array_resize(&profile->modules, 1);
    array_resize(&profile->frames, 1);
    array_resize(&profile->stacks, 1);
    array_resize(&profile->threads, 1);
    array_resize(&profile->types, 1);
    return profile;
}

/* clang-format off */
#define EACH_TABLE(DO)                                                                      \
    DO(strings) DO(modules) DO(functions) DO(frames) DO(stacks) DO(threads) DO(types)       \
    DO(samples) DO(timings) DO(edges) DO(periods) DO(spans) DO(events) DO(lifetimes)        \
    DO(kept_calls) DO(snapshots) DO(facts) DO(warnings) DO(baseline_periods) DO(processes)
/* clang-format on */

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    for (int i = 0; i < profile->metric_count; i++) {
        array_free(&profile->metrics[i].values);
        array_free(&profile->metrics[i].edge_values);
        array_free(&profile->metrics[i].variances);
    }
    for (size_t i = 0; i < profile->snapshots.count; i++)
        snapshot_free(profile->snapshots.items[i]);
    for (size_t i = 0; i < profile->timings.count; i++)
        free(profile->timings.items[i].histogram);
    for (size_t i = 0; i < profile->kept_calls.count; i++)
        array_free(&profile->kept_calls.items[i].parts);
#define FREE_TABLE(table) array_free(&profile->table);
    EACH_TABLE(FREE_TABLE)
    arena_free(&profile->arena);
    free(profile);
}

void profile_trim(Profile *profile)
{
    array_trim(&profile->samples);
    array_trim(&profile->spans);
    array_trim(&profile->timings);
    for (int i = 0; i < profile->metric_count; i++)
        array_trim(&profile->metrics[i].values);
}

int profile_find_metric(const Profile *profile, const char *name)
{
    for (int i = 0; i < profile->metric_count; i++)
        if (strcmp(profile_string(profile, profile->metrics[i].name), name) == 0)
            return i;
    return NO_METRIC;
}

int profile_standard_metric(const Profile *profile, StandardMetric metric)
{
    MetricInfo info = metric_info(metric);
    int found = profile_find_metric(profile, info.name);

    return found != NO_METRIC && profile->metrics[found].unit == info.unit ? found : NO_METRIC;
}

int profile_metric_by_role(const Profile *profile, MetricRole role)
{
    if (profile->default_metric != NO_METRIC &&
        profile->metrics[profile->default_metric].role == role)
        return profile->default_metric;
    for (int i = 0; i < profile->metric_count; i++)
        if (profile->metrics[i].role == role)
            return i;
    return NO_METRIC;
}

int profile_default_metric(const Profile *profile)
{
    static const MetricRole preferred[] = { ROLE_TIMED, ROLE_COST, ROLE_BYTES, ROLE_OBJECTS,
                                            ROLE_CALLS };
    int metric = profile->default_metric;

    for (size_t i = 0; metric == NO_METRIC && i < LENGTH(preferred); i++)
        metric = profile_metric_by_role(profile, preferred[i]);
    return metric;
}

const char *profile_fact(const Profile *profile, const char *key)
{
    for (size_t i = 0; i < profile->facts.count; i++)
        if (strcmp(profile_string(profile, profile->facts.items[i].key), key) == 0)
            return profile_string(profile, profile->facts.items[i].value);
    return NULL;
}

int64_t profile_length(const Profile *profile)
{
    enum { NANOSECOND_DECIMALS = 9 };
    Slice fact = slice_of(profile_fact(profile, FACT_DURATION));
    int64_t stated;

    if (profile->start != TIME_NONE)
        return profile->end - profile->start;
    return take_scaled(&fact, NANOSECOND_DECIMALS, &stated) && slice_is(fact, " s") ? MAX(stated, 0)
                                                                                    : 0;
}

bool profile_has_data(const Profile *profile)
{
    return profile->samples.count || profile->snapshots.count || profile->events.count ||
           profile->lifetimes.count;
}

static const char *first_broken_table(const Profile *p)
{
    for (size_t i = 1; i < p->functions.count; i++)
        if (p->functions.items[i].module >= p->modules.count ||
            p->functions.items[i].stands_for >= p->functions.count)
            return "function";
    for (size_t i = 1; i < p->frames.count; i++)
        if (p->frames.items[i].function >= p->functions.count)
            return "frame";
    for (size_t i = 1; i < p->stacks.count; i++)
        if (p->stacks.items[i].parent >= i || p->stacks.items[i].frame >= p->frames.count)
            return "stack";
    for (size_t i = 0; i < p->samples.count; i++)
        if (p->samples.items[i].stack >= p->stacks.count ||
            p->samples.items[i].thread >= p->threads.count ||
            p->samples.items[i].type >= p->types.count)
            return "sample";
    for (size_t i = 0; i < p->edges.count; i++)
        if (p->edges.items[i].caller >= p->functions.count ||
            p->edges.items[i].callee >= p->functions.count)
            return "edge";
    for (size_t i = 0; i < p->spans.count; i++)
        if (p->spans.items[i].stack >= p->stacks.count ||
            p->spans.items[i].thread >= p->threads.count)
            return "span";
    for (size_t i = 0; i < p->events.count; i++)
        if (p->events.items[i].stack >= p->stacks.count ||
            p->events.items[i].thread >= p->threads.count || p->events.items[i].kind >= EVENT_KINDS)
            return "event";
    return NULL;
}

bool profile_validate(const Profile *profile, Error *err)
{
    const char *table = first_broken_table(profile);

    return !table ||
           fail(err, "the profile is damaged: an entry of its %s table refers to nothing", table);
}
