/*
 * Adds values to a profile.
 *
 * Samples are kept apart by slice of time, so that a time range can be selected afterwards. To
 * keep memory in step with the distinct stacks and not with the events, slices double in width
 * whenever there are too many of them, or too many samples for the number of stacks.
 */
#include "model/builder_state.h"

enum {
    MOST_SLICES = 1024,
    MANY_SLICES = 1 << 16,
    FEWEST_SLICES = 8, /* even at the price of more samples */
    SPARE_SAMPLES = 100000,
};

/* Leaves room to subtract any two times, and to round either to a slice. */
#define LATEST_TIME (INT64_MAX / 4)

/* Stacks that were made together tend to be used together, so they share a cache line. */
static inline uint64_t hash_sample(const Sample *sample)
{
    enum { NEIGHBOURS = 8 };
    StackId neighbourhood = sample->stack / NEIGHBOURS;
    uint32_t flags = (uint32_t)sample->activity << 18 | (uint32_t)sample->period << 2 |
                     (uint32_t)sample->idle << 1 | sample->baseline;

    return hash_mix(hash_mix((uint64_t)sample->time, pack_pair(neighbourhood, sample->thread)),
                    pack_pair(sample->type + sample->labels, flags)) +
           sample->stack % NEIGHBOURS;
}

static bool same_sample(const Sample *a, const Sample *b)
{
    return a->time == b->time && a->stack == b->stack && a->thread == b->thread &&
           a->type == b->type && a->period == b->period && a->idle == b->idle &&
           a->baseline == b->baseline && a->activity == b->activity && a->labels == b->labels;
}

/* A stack has few samples that lack a time, but one for each slice of those that have one. */
static StackId owner_of_sample(const Sample *sample)
{
    return sample->time == TIME_NONE ? sample->stack : 0;
}

/* The sample's index; if it is new, it is appended. */
static size_t intern_sample(Builder *builder, Sample sample)
{
    Profile *profile = builder->profile;
    uint64_t hash = hash_sample(&sample);
    OwnedProbe probe = owned_probe(&builder->samples, owner_of_sample(&sample), hash);

    for (uint32_t number; (number = owned_next(&probe));)
        if (same_sample(&profile->samples.items[number - 1], &sample))
            return number - 1;
    array_push(&profile->samples, sample);
    owned_add(&builder->samples, owner_of_sample(&sample), hash, (uint32_t)profile->samples.count);
    return profile->samples.count - 1;
}

static uint64_t hash_edge(Edge edge)
{
    return hash_mix(pack_pair(edge.caller, edge.callee), edge.baseline);
}

static bool same_edge(Edge a, Edge b)
{
    return a.caller == b.caller && a.callee == b.callee && a.baseline == b.baseline;
}

void index_samples(Builder *builder)
{
    const Profile *profile = builder->profile;

    for (uint32_t i = 0; i < profile->samples.count; i++)
        owned_add(&builder->samples, owner_of_sample(&profile->samples.items[i]),
                  hash_sample(&profile->samples.items[i]), i + 1);
    for (uint32_t i = 0; i < profile->edges.count; i++)
        owned_add(&builder->edges, profile->edges.items[i].callee,
                  hash_edge(profile->edges.items[i]), i + 1);
}

static int64_t round_down(int64_t time, int64_t width)
{
    int64_t past = time % width;

    return time - (past < 0 ? past + width : past);
}

typedef struct {
    int64_t start, end;
} TimeSlice;

/* No slice reaches across an edge of the detailed stretch. */
static TimeSlice slice_at(const Profile *profile, int64_t time)
{
    int64_t start = round_down(time, profile->slice_width), width = profile->detail.width;
    TimeSlice slice = { start, start + profile->slice_width };

    if (width == 0 || width >= profile->slice_width)
        return slice;

    int64_t from = round_down(profile->start + profile->detail.from, width);
    int64_t to = round_down(profile->start + profile->detail.to, width);

    if (time < from)
        return (TimeSlice){ slice.start, MIN(slice.end, from) };
    if (time >= to)
        return (TimeSlice){ MAX(slice.start, to), slice.end };
    start = round_down(time, width);
    return (TimeSlice){ start, start + width };
}

static int64_t slice_start(const Profile *profile, int64_t time)
{
    return time == TIME_NONE ? time : slice_at(profile, time).start;
}

int64_t profile_slice_width(const Profile *profile, int64_t time)
{
    TimeSlice slice = slice_at(profile, time);

    return slice.end - slice.start;
}

void builder_allow_many_slices(Builder *builder)
{
    builder->has_many_slices = true;
}

void builder_keep_detail(Builder *builder, int64_t from, int64_t to)
{
    /* The profile's start may yet move a little. */
    enum { MARGIN = 500000000 };
    Profile *profile = builder->profile;

    if (to > LATEST_TIME / 2)
        return;
    profile->detail.from = from - MARGIN;
    profile->detail.to = to + MARGIN;
    profile->detail.width = FINE_RESOLUTION * (1 + (to - from) / MOST_SLICES / FINE_RESOLUTION);
}

/* Moves the values of sample `from` to the earlier sample `to`, or to nowhere. */
static void move_values(Profile *profile, size_t from, size_t to)
{
    for (int i = 0; i < profile->metric_count; i++) {
        int64_t *values = profile->metrics[i].values.items;
        double *variances = profile->metrics[i].variances.items;

        if (from >= profile->metrics[i].values.count)
            continue;
        if (to != SIZE_MAX)
            values[to] += values[from];
        values[from] = 0;
        if (from >= profile->metrics[i].variances.count)
            continue;
        if (to != SIZE_MAX)
            variances[to] += variances[from];
        variances[from] = 0;
    }
    if (from < profile->timings.count) {
        Durations *durations = &profile->timings.items[from];

        if (to != SIZE_MAX)
            durations_merge(&profile->timings.items[to], durations);
        durations_clear(durations);
    }
}

void refile_samples(Builder *builder, SampleTest *doomed, const void *context)
{
    Profile *profile = builder->profile;
    size_t count = profile->samples.count;

    owned_clear(&builder->samples);
    profile->samples.count = 0;
    for (size_t from = 0; from < count; from++) {
        Sample sample = profile->samples.items[from];

        sample.time = slice_start(profile, sample.time);

        size_t to = doomed && doomed(&sample, context) ? SIZE_MAX : intern_sample(builder, sample);
        if (to != from)
            move_values(profile, from, to);
    }
    count = profile->samples.count;
    for (int i = 0; i < profile->metric_count; i++) {
        Metric *metric = &profile->metrics[i];

        metric->values.count = MIN(metric->values.count, count);
        metric->variances.count = MIN(metric->variances.count, count);
    }
    profile->timings.count = MIN(profile->timings.count, count);
}

void builder_drop_samples(Builder *builder, SampleTest *doomed, const void *context)
{
    refile_samples(builder, doomed, context);
}

static int64_t slice_count(const Profile *profile)
{
    return profile->start == TIME_NONE ? 0 : (profile->end - profile->start) / profile->slice_width;
}

static void keep_to_sample_budget(Builder *builder)
{
    Profile *profile = builder->profile;
    size_t budget = SPARE_SAMPLES + 2 * profile->stacks.count;

    if (profile->samples.count > budget && slice_count(profile) >= 2 * FEWEST_SLICES) {
        /* Refiling is slow, so take at once the steps that would soon follow. */
        int doublings = profile->stacks.count > SPARE_SAMPLES       ? 10
                        : slice_count(profile) >= 8 * FEWEST_SLICES ? 2
                                                                    : 1;

        while (doublings-- && slice_count(profile) >= 2 * FEWEST_SLICES)
            profile->slice_width *= 2;
        refile_samples(builder, NULL, NULL);
    }
    builder->sample_budget = MAX(budget, profile->samples.count + profile->samples.count / 4);
}

static void extend_range(Builder *builder, int64_t time)
{
    Profile *profile = builder->profile;
    int64_t width = profile->slice_width;

    profile->start = profile->start == TIME_NONE ? time : MIN(profile->start, time);
    profile->end = MAX(profile->end, time);
    while (slice_count(profile) > (builder->has_many_slices ? MANY_SLICES : MOST_SLICES))
        profile->slice_width *= 2;
    if (profile->slice_width != width)
        refile_samples(builder, NULL, NULL);
}

int64_t builder_reach(Builder *builder, int64_t time)
{
    Profile *profile = builder->profile;

    if (time == TIME_NONE)
        return INT64_MAX;
    if (time > LATEST_TIME || time < -LATEST_TIME) {
        builder_fail(builder, "a time is out of range");
        return INT64_MAX;
    }
    if (time > profile->end || time < profile->start)
        extend_range(builder, time);
    if (profile->samples.count > builder->sample_budget)
        keep_to_sample_budget(builder);
    return slice_at(profile, time).end;
}

void builder_set_resolution(Builder *builder, int64_t width)
{
    /* Each refiles all samples, and a file can ask for any number. */
    enum { MOST_SMALL_STEPS = 16 };
    Profile *profile = builder->profile;

    profile->resolution = MAX(profile->resolution, MIN(width, LATEST_TIME));
    if (profile->detail.width)
        profile->detail.width = MAX(profile->detail.width, profile->resolution);
    if (width <= profile->slice_width || width > LATEST_TIME)
        return;
    profile->slice_width =
        builder->widenings++ < MOST_SMALL_STEPS ? width : MAX(width, 2 * profile->slice_width);
    refile_samples(builder, NULL, NULL);
}

size_t builder_sample(Builder *builder, Sample where)
{
    int64_t slice_end = builder_reach(builder, where.time);

    if (!builder_may_grow(builder))
        return 0;
    if (where.time != TIME_NONE)
        where.time = builder->profile->detail.width ? slice_start(builder->profile, where.time)
                                                    : slice_end - builder->profile->slice_width;
    return intern_sample(builder, where);
}

size_t builder_new_sample(Builder *builder, const Sample *where)
{
    Profile *profile = builder->profile;

    builder_reach(builder, where->time);
    if (!builder_may_grow(builder))
        return 0;
    if (where->time == TIME_NONE)
        return intern_sample(builder, *where);
    array_push(&profile->samples, *where);
    array_last(&profile->samples)->time = slice_start(profile, where->time);
    return profile->samples.count - 1;
}

static bool fits(Builder *builder, Metric *metric, int64_t value)
{
    if (value != INT64_MIN && llabs(value) <= INT64_MAX - metric->magnitude) {
        metric->magnitude += llabs(value);
        return true;
    }
    builder_fail(builder, "the values of %s add up to more than 64 bits can hold",
                 profile_string(builder->profile, metric->name));
    return false;
}

void builder_add_value(Builder *builder, size_t sample, int metric, int64_t value)
{
    if (builder->failed || metric == NO_METRIC || value == 0)
        return;

    Metric *target = &builder->profile->metrics[metric];
    if (!fits(builder, target, value))
        return;
    if (sample >= target->values.count)
        array_resize(&target->values, sample + 1);
    target->values.items[sample] += value;
}

void builder_add_variance(Builder *builder, size_t sample, int metric, double variance,
                          EstimateScope scope)
{
    if (builder->failed || metric == NO_METRIC || variance == 0)
        return;

    Metric *target = &builder->profile->metrics[metric];
    /* There are never fewer values than variances. */
    if (sample >= target->values.count)
        array_resize(&target->values, sample + 1);
    if (sample >= target->variances.count)
        array_resize(&target->variances, sample + 1);
    target->variances.items[sample] += variance;
    target->estimate = MAX(target->estimate, scope);
}

void builder_add_durations(Builder *builder, size_t sample, const Durations *durations)
{
    Profile *profile = builder->profile;

    if (builder->failed || durations->timing.count <= 0)
        return;
    if (sample >= profile->timings.count)
        array_resize(&profile->timings, sample + 1);
    profile->lacks_histograms |= !durations_are_whole(durations);
    durations_merge(&profile->timings.items[sample], durations);
}

void builder_add(Builder *builder, Sample where, int metric, int64_t value)
{
    builder_add_value(builder, builder_sample(builder, where), metric, value);
}

void builder_add_stretch(Builder *builder, Sample where, int metric, int64_t end)
{
    builder_reach(builder, end);
    while (where.time < end && where.time != TIME_NONE) {
        int64_t slice_end = builder_reach(builder, where.time), stop = MIN(slice_end, end);

        if (builder->failed)
            return;
        builder_add(builder, where, metric, stop - where.time);
        where.time = stop;
    }
}

int builder_metric(Builder *builder, Slice name, Unit unit, MetricRole role)
{
    Profile *profile = builder->profile;
    StringId id = builder_string(builder, name);

    for (int i = 0; i < profile->metric_count; i++) {
        if (profile->metrics[i].name == id) {
            profile->metrics[i].only_before = false;
            return i;
        }
    }
    if (profile->metric_count == MOST_METRICS) {
        builder_warn(builder, "only the first %d metrics are kept", MOST_METRICS);
        return NO_METRIC;
    }
    profile->metrics[profile->metric_count] = (Metric){ .name = id, .unit = unit, .role = role };
    return profile->metric_count++;
}

int builder_standard_metric(Builder *builder, StandardMetric metric)
{
    MetricInfo info = metric_info(metric);

    return builder_metric(builder, slice_of(info.name), info.unit, info.role);
}

void builder_raise_decimals(Builder *builder, int metric, uint8_t decimals)
{
    Metric *target = &builder->profile->metrics[metric];

    for (; target->decimals < decimals && target->magnitude <= INT64_MAX / 10; target->decimals++) {
        target->magnitude *= 10;
        for (size_t i = 0; i < target->values.count; i++)
            target->values.items[i] *= 10;
        for (size_t i = 0; i < target->edge_values.count; i++)
            target->edge_values.items[i] *= 10;
        for (size_t i = 0; i < target->variances.count; i++)
            target->variances.items[i] *= 100;
    }
}

void builder_join_period(Builder *builder, uint16_t number, Period period)
{
    Profile *profile = builder->profile;

    builder_reach(builder, period.start);
    builder_reach(builder, period.end);
    if (number == 0 || builder->failed)
        return;
    while (profile->periods.count < number)
        array_push(&profile->periods, (Period){ period.start, period.start, 0 });

    Period *known = &profile->periods.items[number - 1];

    /* An empty period only holds the place of one that was never stated. */
    *known = known->start == known->end
                 ? period
                 : (Period){ MIN(known->start, period.start), MAX(known->end, period.end),
                             period.cause ? period.cause : known->cause };
}

/* A call outlasts its callees, so the spans that remain always keep their callers. */
static void drop_short_spans(Profile *profile)
{
    size_t by_bits[64] = { 0 }, left = profile->spans.count, kept = 0;
    int bits = 0;

    for (size_t i = 0; i < profile->spans.count; i++) {
        int64_t duration = profile->spans.items[i].end - profile->spans.items[i].start;

        by_bits[duration ? 64 - __builtin_clzll((uint64_t)duration) : 0]++;
    }
    for (; left > profile->span_budget / 2; bits++)
        left -= by_bits[bits];
    profile->shortest_span = INT64_C(1) << (bits - 1);
    for (size_t i = 0; i < profile->spans.count; i++) {
        Span span = profile->spans.items[i];

        profile->spans.items[kept] = span;
        kept += span.end - span.start >= profile->shortest_span;
    }
    profile->spans.count = kept;
}

void builder_add_span(Builder *builder, Span span)
{
    Profile *profile = builder->profile;

    if (span.start < -LATEST_TIME || span.end > LATEST_TIME || span.end < span.start ||
        span.end - span.start < profile->shortest_span || builder->failed)
        return;
    array_push(&profile->spans, span);
    if (profile->spans.count > profile->span_budget)
        drop_short_spans(profile);
}

static size_t intern_edge(Builder *builder, Edge edge)
{
    Profile *profile = builder->profile;
    OwnedProbe probe = owned_probe(&builder->edges, edge.callee, hash_edge(edge));

    for (uint32_t number; (number = owned_next(&probe));)
        if (same_edge(profile->edges.items[number - 1], edge))
            return number - 1;
    array_push(&profile->edges, edge);
    owned_add(&builder->edges, edge.callee, hash_edge(edge), (uint32_t)profile->edges.count);
    return profile->edges.count - 1;
}

void builder_add_edge(Builder *builder, Edge edge, int metric, int64_t value)
{
    if (metric == NO_METRIC || !builder_may_grow(builder))
        return;

    Metric *target = &builder->profile->metrics[metric];
    size_t index = intern_edge(builder, edge);
    if (!fits(builder, target, value))
        return;
    if (index >= target->edge_values.count)
        array_resize(&target->edge_values, index + 1);
    target->edge_values.items[index] += value;
}
