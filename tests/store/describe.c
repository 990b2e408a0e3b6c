#include "describe.h"

#include <inttypes.h>

#include "model/heap.h"
#include "support/command.h"
#include "support/profiles.h"
#include "util/text.h"

#define STRING(id) profile_string(profile, id)

static void add_stack(Text *out, const Profile *profile, StackId id)
{
    for (; id; id = profile->stacks.items[id].parent) {
        Frame frame = profile->frames.items[profile->stacks.items[id].frame];

        text_format(out, " <%s", STRING(profile->functions.items[frame.function].name));
        if (frame.line)
            text_format(out, "@%s:%u", STRING(frame.file), frame.line);
    }
    text_format(out, "\n");
}

static void add_names(Text *out, const Profile *profile)
{
    for (size_t i = 1; i < profile->functions.count; i++) {
        Function f = profile->functions.items[i];

        text_format(out, "function %s %s %s:%u language %d owner %d\n", STRING(f.symbol),
                    STRING(profile->modules.items[f.module].path), STRING(f.file), f.line,
                    f.language, f.owner);
    }
    for (size_t i = 1; i < profile->threads.count; i++) {
        Thread t = profile->threads.items[i];

        text_format(out, "thread %s %s %" PRIu64 "/%" PRIu64 "%s\n", STRING(t.name),
                    STRING(t.process), t.pid, t.tid, t.hidden ? " hidden" : "");
    }
    for (int i = 0; i < profile->metric_count; i++) {
        const Metric *m = &profile->metrics[i];

        text_format(out, "metric %s unit %d role %d decimals %d%s\n", STRING(m->name), m->unit,
                    m->role, m->decimals, i == profile_default_metric(profile) ? " default" : "");
    }
}

static void add_samples(Text *out, const Profile *profile)
{
    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample s = profile->samples.items[i];
        Timing t = i < profile->timings.count ? profile->timings.items[i].timing : (Timing){ 0 };

        text_format(out, "sample at %" PRId64 " thread %u period %u %s%s%s:",
                    s.time == TIME_NONE ? -1 : s.time, s.thread, s.period,
                    STRING(profile->types.items[s.type].name), s.idle ? "idle" : "",
                    s.baseline ? "baseline" : "");
        for (int metric = 0; metric < profile->metric_count; metric++)
            text_format(out, " %" PRId64, sample_value(profile, i, metric));
        if (t.count)
            text_format(out, " timing %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %.0f",
                        t.count, t.sum, t.min, t.max, t.squares);
        add_stack(out, profile, s.stack);
    }
}

static void add_calls(Text *out, const Profile *profile)
{
    for (size_t i = 0; i < profile->edges.count; i++) {
        Edge e = profile->edges.items[i];

        text_format(out, "edge %u %u%s:", e.caller, e.callee, e.baseline ? " baseline" : "");
        for (int metric = 0; metric < profile->metric_count; metric++)
            text_format(out, " %" PRId64, edge_value(profile, i, metric));
        text_format(out, "\n");
    }
    for (size_t i = 0; i < profile->spans.count; i++) {
        Span s = profile->spans.items[i];

        text_format(out, "span %" PRId64 " to %" PRId64 " thread %u", s.start, s.end, s.thread);
        add_stack(out, profile, s.stack);
    }
}

static void add_runtime(Text *out, const Profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        Event e = profile->events.items[i];

        text_format(out,
                    "event %d %s at %" PRId64 " for %" PRId64 " longest %" PRId64 " value %" PRId64
                    " unit %d count %" PRId64 " thread %u period %u",
                    e.kind, STRING(e.name), e.time, e.duration, e.longest, e.value, e.unit, e.count,
                    e.thread, e.period);
        add_stack(out, profile, e.stack);
    }
    for (size_t i = 0; i < profile->lifetimes.count; i++) {
        Lifetime l = profile->lifetimes.items[i];

        text_format(out, "lifetime %s fate %d%s: %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                    STRING(profile->types.items[l.type].name), l.fate,
                    l.estimated ? " estimated" : "", l.objects, l.bytes, l.age_collections,
                    l.age_time);
        add_stack(out, profile, l.stack);
    }
}

static void add_snapshot(Text *out, const Profile *profile, const Snapshot *snapshot)
{
    Heap *heap = heap_unpack(snapshot);

    text_format(out, "snapshot at %" PRId64 " period %u%s\n", snapshot->time, snapshot->period,
                snapshot->baseline ? " baseline" : "");
    for (ObjectId id = 0; id < snapshot->object_count; id++) {
        HeapObject o = heap_object_at(heap, id);

        text_format(out, "object %s size %" PRIu64 " identity %u",
                    STRING(profile->types.items[o.type].name), o.size, o.identity);
        for (uint32_t at = references_start(heap, id); at < references_end(heap, id); at++)
            text_format(out, " %s>%u", STRING(heap_reference_at(heap, at).field),
                        heap_reference_at(heap, at).target);
        add_stack(out, profile, o.birth);
    }
    for (size_t i = 0; i < heap->roots.count; i++) {
        HeapRoot root = heap->roots.items[i];

        text_format(out, "root %s kind %d >%u\n", STRING(root.name), root.kind, root.object);
    }
    heap_free(heap);
}

const char *describe(const Profile *profile)
{
    Text out = { 0 };

    text_format(&out,
                "clock %" PRId64 " to %" PRId64 " by %" PRId64 " unit %d shortest %" PRId64 "%s\n",
                profile->start, profile->end, profile->slice_width, profile->clock_unit,
                profile->shortest_span, profile->estimated ? " estimated" : "");
    for (size_t i = 0; i < profile->periods.count; i++)
        text_format(&out, "period %" PRId64 " to %" PRId64 "\n", profile->periods.items[i].start,
                    profile->periods.items[i].end);
    for (size_t i = 0; i < profile->facts.count; i++)
        text_format(&out, "fact %s: %s\n", STRING(profile->facts.items[i].key),
                    STRING(profile->facts.items[i].value));
    for (size_t i = 0; i < profile->warnings.count; i++)
        text_format(&out, "warning %s\n", STRING(profile->warnings.items[i]));
    add_names(&out, profile);
    add_samples(&out, profile);
    add_calls(&out, profile);
    add_runtime(&out, profile);
    for (size_t i = 0; i < profile->snapshots.count; i++)
        add_snapshot(&out, profile, profile->snapshots.items[i]);
    text_string(&out);
    return until_test_ends(out.items);
}

Profile *load(const char *path)
{
    Error err;
    Profile *profile = import_file(path, &(ImportOptions){ 0 }, &err);

    cr_assert(profile, "%s", err.message);
    return profile;
}

const char *describe_file(const char *path)
{
    Profile *profile = load(path);
    const char *text = describe(profile);

    profile_free(profile);
    return text;
}

int64_t self_of(const Profile *profile, const char *metric, const char *function)
{
    int64_t sum = 0;

    for (size_t i = 0; i < profile->samples.count; i++) {
        FunctionId id = stack_function(profile, profile->samples.items[i].stack);

        if (!function || strcmp(STRING(profile->functions.items[id].name), function) == 0)
            sum += sample_value(profile, i, profile_find_metric(profile, metric));
    }
    return sum;
}
