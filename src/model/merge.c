#include "model/merge.h"

#include "model/builder_state.h"
#include "model/ending.h"
#include "model/heap.h"
#include "model/match.h"
#include "model/metric_match.h"
#include "util/facts.h"

#define ANYWAY "; `prowl diff --allow-partial` compares what there is"

typedef struct {
    Builder *builder;
    Profile *into;
    const Profile *from;
    bool as_baseline;
    Matches ids;
    MetricMatches measures;
    bool keeps_times;
    int64_t shift;
} Merge;

/* A slice can begin before the profile does. */
static int64_t rebased(const Merge *merge, int64_t time)
{
    return merge->keeps_times && time != TIME_NONE
               ? CLAMP(time, merge->from->start, merge->from->end) + merge->shift
               : TIME_NONE;
}

static void note_lengths(Profile *into, const Profile *baseline)
{
    into->own_length = profile_length(into);
    if (baseline->periods.count == 0)
        array_push(&into->baseline_periods, (Period){ .end = profile_length(baseline) });
    for (size_t i = 0; i < baseline->periods.count; i++) {
        Period period = baseline->periods.items[i];
        int64_t end = period.end == TIME_NONE ? baseline->end : period.end;
        Period shifted = { 0 };

        if (period.start != TIME_NONE)
            shifted =
                (Period){ .start = period.start - baseline->start, .end = end - baseline->start };
        array_push(&into->baseline_periods, shifted);
    }
}

static void merge_clocks(Merge *merge)
{
    Profile *into = merge->into;
    const Profile *from = merge->from;

    if (from->start == TIME_NONE)
        return;
    if (into->start == TIME_NONE)
        into->clock_unit = from->clock_unit;
    else
        merge->shift = into->start - from->start;
    merge->keeps_times = into->clock_unit == from->clock_unit;
    if (!merge->keeps_times) {
        builder_warn(merge->builder,
                     "cycles of unknown rate cannot share a timeline with time; give --clock-hz");
        return;
    }
    builder_set_resolution(merge->builder, from->slice_width);
    builder_reach(merge->builder, rebased(merge, from->start));
    builder_reach(merge->builder, rebased(merge, from->end));
    for (size_t i = 0; !merge->as_baseline && i < from->periods.count; i++) {
        Period period = from->periods.items[i];

        builder_join_period(
            merge->builder, (uint16_t)(i + 1),
            (Period){ rebased(merge, period.start), rebased(merge, period.end),
                      builder_string(merge->builder, from->strings.items[period.cause]) });
    }
}

static void merge_samples(Merge *merge)
{
    const Profile *from = merge->from;

    for (size_t i = 0; i < from->samples.count; i++) {
        Sample where = from->samples.items[i];

        where.time = rebased(merge, where.time);
        where.stack = merge->ids.stacks[where.stack];
        where.thread = merge->ids.threads[where.thread];
        where.type = merge->ids.types[where.type];
        where.labels = merge->ids.strings[where.labels];
        where.baseline |= merge->as_baseline;

        size_t sample = builder_sample(merge->builder, where);
        for (int metric = 0; metric < from->metric_count; metric++) {
            int64_t factor = merge->measures.factors[metric];

            builder_add_value(merge->builder, sample, merge->measures.metrics[metric],
                              sample_value(from, i, metric) * factor);
            builder_add_variance(merge->builder, sample, merge->measures.metrics[metric],
                                 sample_variance(from, i, metric) * (double)factor * (double)factor,
                                 from->metrics[metric].estimate);
        }
        if (merge->measures.cpu != NO_METRIC)
            builder_add_value(merge->builder, sample, merge->measures.cpu,
                              cpu_time_of(from, i, merge->measures.cpu_source));
        if (i < from->timings.count)
            builder_add_durations(merge->builder, sample, &from->timings.items[i]);
    }
}

static bool has_only_stacks(const Profile *profile)
{
    for (size_t i = 1; !profile->edges.count && i < profile->stacks.count; i++)
        if (profile->stacks.items[i].parent)
            return true;
    return false;
}

/* Edges would tell of only one side's calls, so the stacks estimated from them must do. */
static void forget_edges(Merge *merge)
{
    Profile *into = merge->into;

    if (into->edges.count || merge->from->edges.count)
        builder_warn(merge->builder, "only some of the files hold stacks, so totals are estimates");
    into->edges.count = 0;
    for (int i = 0; i < into->metric_count; i++)
        into->metrics[i].edge_values.count = 0;
    owned_clear(&merge->builder->edges);
}

static void merge_edges(Merge *merge)
{
    const Profile *from = merge->from;

    for (size_t i = 0; i < from->edges.count; i++) {
        Edge edge = from->edges.items[i];

        edge.caller = merge->ids.functions[edge.caller];
        edge.callee = merge->ids.functions[edge.callee];
        edge.baseline |= merge->as_baseline;
        for (int metric = 0; metric < from->metric_count; metric++)
            builder_add_edge(merge->builder, edge, merge->measures.metrics[metric],
                             edge_value(from, i, metric) * merge->measures.factors[metric]);
    }
}

static Span merged_span(const Merge *merge, Span span)
{
    return (Span){ rebased(merge, span.start), rebased(merge, span.end),
                   merge->ids.stacks[span.stack], merge->ids.threads[span.thread] };
}

static void merge_spans(Merge *merge)
{
    const Profile *from = merge->from;

    merge->into->shortest_span = MAX(merge->into->shortest_span, from->shortest_span);
    for (size_t i = 0; merge->keeps_times && i < from->spans.count; i++)
        builder_add_span(merge->builder, merged_span(merge, from->spans.items[i]));
}

static void merge_kept_calls(Merge *merge)
{
    for (size_t i = 0; merge->keeps_times && i < merge->from->kept_calls.count; i++) {
        const KeptCall *from = &merge->from->kept_calls.items[i];
        KeptCall call = *from;

        call.span = merged_span(merge, from->span);
        call.parts = (CallParts){ 0 };
        for (size_t part = 0; part < from->parts.count; part++) {
            array_push(&call.parts, from->parts.items[part]);
            array_last(&call.parts)->stack = merge->ids.stacks[from->parts.items[part].stack];
        }
        builder_keep_call(merge->builder, call);
    }
}

static void merge_runtime(Merge *merge)
{
    const Profile *from = merge->from;

    for (size_t i = 0; i < from->events.count; i++) {
        Event event = from->events.items[i];

        event.time = rebased(merge, event.time);
        event.name = merge->ids.strings[event.name];
        event.stack = merge->ids.stacks[event.stack];
        event.thread = merge->ids.threads[event.thread];
        builder_add_event(merge->builder, event);
    }
    for (size_t i = 0; i < from->lifetimes.count; i++) {
        Lifetime lifetime = from->lifetimes.items[i];

        lifetime.type = merge->ids.types[lifetime.type];
        lifetime.stack = merge->ids.stacks[lifetime.stack];
        builder_add_lifetime(merge->builder, lifetime);
    }
}

static uint32_t highest_identity(const Profile *profile)
{
    uint32_t highest = 0;

    for (size_t i = 0; i < profile->snapshots.count; i++)
        highest = MAX(highest, profile->snapshots.items[i]->highest_identity);
    return highest;
}

/* Identities move past `used_identities`, since no object is in both profiles. */
static void copy_snapshot(const Merge *merge, const Snapshot *from, uint32_t used_identities)
{
    const Matches *ids = &merge->ids;
    SnapshotDraft *draft = draft_new(merge->builder, rebased(merge, from->time), from->period);
    Heap *heap = heap_unpack(from);

    draft_set_baseline(draft, from->baseline || merge->as_baseline);
    for (ObjectId id = 0; id < heap->objects.count; id++) {
        HeapObject object = heap_object_at(heap, id);
        bool tracked = object.identity && object.identity <= UINT32_MAX - used_identities;

        object.type = ids->types[object.type];
        object.birth = ids->stacks[object.birth];
        object.identity = tracked ? object.identity + used_identities : 0;
        draft_object(draft, id, object);
        for (uint32_t at = references_start(heap, id); at < references_end(heap, id); at++) {
            HeapReference reference = heap_reference_at(heap, at);

            draft_reference(draft, reference.target, ids->strings[reference.field]);
        }
    }
    for (size_t i = 0; i < heap->roots.count; i++) {
        HeapRoot root = heap->roots.items[i];

        draft_root(draft, root.object, root.kind, ids->strings[root.name]);
    }
    heap_free(heap);
    draft_commit(draft);
}

static void merge_snapshots(Merge *merge)
{
    uint32_t used_identities = highest_identity(merge->into);

    for (size_t i = 0; i < merge->from->snapshots.count; i++)
        copy_snapshot(merge, merge->from->snapshots.items[i], used_identities);
}

/* One file's rate must not pass for that of all the samples. */
static void disown_differing_fact(Merge *merge, const char *key)
{
    if (merge->into->samples.count && !slice_equal(slice_of(profile_fact(merge->into, key)),
                                                   slice_of(profile_fact(merge->from, key))))
        builder_fact(merge->builder, key, slice_of("differs among the files"));
}

/* A process may outlast the profile at either end. */
static int64_t moved(const Merge *merge, int64_t time)
{
    return time == TIME_NONE ? time : add_capped(time, merge->shift);
}

static void merge_processes(Merge *merge)
{
    for (size_t i = 0; merge->keeps_times && i < merge->from->processes.count; i++) {
        ProcessLife process = merge->from->processes.items[i];

        process.start = moved(merge, process.start);
        process.end = moved(merge, process.end);
        process.program = merge->ids.strings[process.program];
        process.command = merge->ids.strings[process.command];
        builder_set_process(merge->builder, process);
    }
}

static void merge_remarks(Merge *merge)
{
    Profile *into = merge->into;
    const Profile *from = merge->from;

    into->format =
        !into->format[0] || strcmp(into->format, from->format) == 0 ? from->format : MIXED_FORMATS;
    into->estimated |= from->estimated;
    into->lacks_histograms |= from->lacks_histograms;
    into->damaged |= from->damaged;
    into->unfinished |= from->unfinished;
    if (!merge->as_baseline) {
        builder_set_ending(merge->builder, from->ending);
        disown_differing_fact(merge, FACT_RATE);
        disown_differing_fact(merge, FACT_SAMPLED_EVERY);
    } else if (ending_is_crash(from->ending) ||
               (from->ending.kind == ENDING_EXITED && from->ending.code)) {
        builder_warn(merge->builder, "the baseline's program %s", ending_words(from->ending).text);
    }
    for (size_t i = 0; !merge->as_baseline && i < from->facts.count; i++) {
        Fact fact = from->facts.items[i];
        const char *key = profile_string(from, fact.key);

        if (!profile_fact(into, key))
            builder_fact(merge->builder, key, from->strings.items[fact.value]);
    }
    for (size_t i = 0; i < from->warnings.count; i++)
        builder_warn(merge->builder, "%s", profile_string(from, from->warnings.items[i]));
}

bool profile_merge(Builder *into, const Profile *from, bool as_baseline, Error *err)
{
    Merge merge = { into, builder_profile(into), from, as_baseline, .shift = 0 };
    bool keeps_edges = !has_only_stacks(merge.into) && !has_only_stacks(from);
    size_t own_threads = merge.into->threads.count;

    if (as_baseline && !check_common_ground(merge.into, from, err))
        return false;
    merge.ids = matches_find(into, from);
    for (size_t i = own_threads; i < merge.into->threads.count; i++)
        merge.into->threads.items[i].baseline |= as_baseline;
    merge.measures = match_metrics(into, from, as_baseline);
    merge_remarks(&merge);
    if (as_baseline)
        note_lengths(merge.into, from);
    merge_clocks(&merge);
    merge_samples(&merge);
    if (keeps_edges)
        merge_edges(&merge);
    else
        forget_edges(&merge);
    merge_snapshots(&merge);
    if (!as_baseline) {
        merge_spans(&merge);
        merge_kept_calls(&merge);
        merge_runtime(&merge);
        merge_processes(&merge);
    }
    matches_free(&merge.ids);
    return builder_ok(into, err);
}

bool profile_is_comparable(const Profile *profile, Rigour rigour, Error *err)
{
    if (!profile->samples.count && !profile->snapshots.count)
        return fail(err, "%s, so there is nothing to compare; record it again",
                    profile->damaged ? "nothing could be read of it" : "it holds no figures");
    if (rigour == RIGOUR_ALLOW_PARTIAL)
        return true;
    if (ending_is_crash(profile->ending))
        return fail(err, "the program %s, so a comparison would mislead" ANYWAY,
                    ending_words(profile->ending).text);
    if (profile->damaged)
        return fail(err,
                    "a part of it is damaged or missing, so a comparison would mislead" ANYWAY);
    return rigour == RIGOUR_USUAL || !profile->unfinished ||
           fail(err, "it is still being written, so it cannot be judged" ANYWAY);
}
