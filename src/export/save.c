/* Tables are written in order, so the log's ids are the profile's; only strings differ. */
#include "export/save.h"

#include <errno.h>

#include "log/format.h"
#include "log/writer.h"
#include "model/heap.h"
#include "util/cursor.h"
#include "util/text.h"

static int write_chunk(void *out, Slice chunk)
{
    return fwrite(chunk.data, 1, chunk.length, out) == chunk.length ? 0 : errno;
}

static Slice text(const Profile *profile, StringId id)
{
    return profile->strings.items[id];
}

static LogId string_id(LogWriter *log, const Profile *profile, StringId id)
{
    return log_string(log, text(profile, id));
}

static void save_remarks(LogWriter *log, const Profile *profile)
{
    log_traits(log, (LogTraits){ profile->start, profile->end, profile->slice_width,
                                 profile->shortest_span, profile->clock_unit, profile->estimated,
                                 profile->damaged });
    if (profile->ending.kind != ENDING_UNKNOWN)
        log_ending(log, profile->ending);
    for (size_t i = 0; i < profile->facts.count; i++) {
        Fact fact = profile->facts.items[i];

        log_fact(log, profile_string(profile, fact.key), text(profile, fact.value));
    }
    for (size_t i = 0; i < profile->warnings.count; i++)
        log_warning(log, text(profile, profile->warnings.items[i]));
    for (size_t i = 0; i < profile->periods.count; i++) {
        Period period = profile->periods.items[i];

        log_caused_period(log, (uint16_t)(i + 1), period.start, period.end,
                          text(profile, period.cause));
    }
}

static void save_code(LogWriter *log, const Profile *profile)
{
    for (size_t i = 1; i < profile->modules.count; i++)
        log_module(log, text(profile, profile->modules.items[i].path),
                   text(profile, profile->modules.items[i].build_id));
    for (size_t i = 1; i < profile->functions.count; i++) {
        const Function *function = &profile->functions.items[i];

        log_function(log, (LogFunction){ text(profile, function->symbol), function->module,
                                         text(profile, function->file), function->line,
                                         function->language, function->owner, function->column });
    }
    for (size_t i = 1; i < profile->stacks.count; i++) {
        Stack stack = profile->stacks.items[i];
        Frame frame = profile->frames.items[stack.frame];

        log_stack(log, stack.parent,
                  (LogFrame){ frame.function, string_id(log, profile, frame.file), frame.line,
                              frame.inlined, frame.address });
    }
}

static void save_subjects(LogWriter *log, const Profile *profile)
{
    for (size_t i = 1; i < profile->threads.count; i++) {
        const Thread *thread = &profile->threads.items[i];

        log_thread(log, (LogThread){ text(profile, thread->name), text(profile, thread->process),
                                     thread->tid, thread->pid, thread->hidden, false });
    }
    for (size_t i = 0; i < profile->processes.count; i++) {
        const ProcessLife *life = &profile->processes.items[i];

        log_process(log, (LogProcess){ life->pid, life->parent, life->start, life->end,
                                       text(profile, life->program), text(profile, life->command),
                                       life->ending });
    }
    for (size_t i = 1; i < profile->types.count; i++)
        log_type(log, text(profile, profile->types.items[i].name), profile->types.items[i].module);
    for (int i = 0; i < profile->metric_count; i++) {
        const Metric *metric = &profile->metrics[i];

        log_metric(log,
                   (LogMetric){ text(profile, metric->name), metric->unit, metric->role,
                                metric->decimals, i == profile->default_metric, metric->partial });
    }
}

static void add_field(Text *fields, uint64_t value)
{
    uint8_t bytes[16];

    text_add(fields, (Slice){ (const char *)bytes, (size_t)(put_varint(bytes, value) - bytes) });
}

/* Leaves out what the timing tells. False where the two disagree, as after a change of unit. */
static bool add_inner_bins(Text *fields, const Durations *durations)
{
    const Timing *timing = &durations->timing;
    Bin bins[BUCKETS];
    size_t count = histogram_bins(durations->histogram, bins).count;
    unsigned last = bucket_of(timing->min);

    if (count == 0 || count > BUCKETS - CALLS_TOLD_IN_FULL || bin_bucket(bins[0]) != last ||
        bin_bucket(bins[count - 1]) != bucket_of(timing->max) || !bin_count(bins[0]) ||
        !bin_count(bins[count - 1]))
        return false;
    bins[0]--;
    bins[count - 1]--;
    for (size_t i = 0; i < count; i++) {
        uint64_t calls = bin_count(bins[i]);

        if (calls == 0)
            continue;
        if (timing->count == CALLS_TOLD_IN_FULL + 1)
            return bin_bucket(bins[i]) == bucket_of(third_call(timing));
        add_field(fields, (bin_bucket(bins[i]) - last) * BIN_SMALL_COUNTS +
                              (calls < BIN_SMALL_COUNTS ? calls : 0));
        if (calls >= BIN_SMALL_COUNTS)
            add_field(fields, calls);
        last = bin_bucket(bins[i]);
    }
    return true;
}

static void save_sample(LogWriter *log, const Profile *profile, size_t index, bool with_bins)
{
    const Sample *sample = &profile->samples.items[index];
    const Durations *durations =
        index < profile->timings.count ? &profile->timings.items[index] : NULL;
    /* The first slice can begin before the profile does. */
    int64_t time = sample->time == TIME_NONE ? TIME_NONE : MAX(sample->time, profile->start);
    LogValue values[MOST_METRICS];
    Bin room[BUCKETS];

    for (int metric = 0; metric < profile->metric_count; metric++) {
        values[metric] = (LogValue){ (LogId)metric + 1, sample_value(profile, index, metric) };
        log_variance(log, (LogId)metric + 1, sample_variance(profile, index, metric),
                     profile->metrics[metric].estimate);
    }
    log_labels(log, text(profile, sample->labels));
    if (durations && with_bins)
        log_bins(log, histogram_bins(durations->histogram, room));
    log_sample(log,
               (LogSample){ time, sample->stack, sample->thread, sample->type, sample->period,
                            sample->idle, sample->baseline, .activity = sample->activity },
               values, (size_t)profile->metric_count, durations ? &durations->timing : NULL);
}

/* A run's histograms go first, in one record: among the samples, both would compress worse. */
static void save_samples(LogWriter *log, const Profile *profile)
{
    enum { LONGEST_RUN = 4096, MOST_FIELD_BYTES = 32 << 10 };
    size_t timed = profile->lacks_histograms ? 0 : profile->timings.count;
    bool needs_bins[LONGEST_RUN];
    Text fields = { 0 };

    for (size_t first = 0, count; first < profile->samples.count; first += count) {
        size_t most = MIN(profile->samples.count - first, LONGEST_RUN);

        fields.count = 0;
        for (count = 0; count < most && fields.count < MOST_FIELD_BYTES; count++)
            needs_bins[count] =
                first + count < timed &&
                profile->timings.items[first + count].timing.count > CALLS_TOLD_IN_FULL &&
                !add_inner_bins(&fields, &profile->timings.items[first + count]);
        if (first < timed)
            log_inner_bins(log, text_slice(&fields));
        for (size_t i = 0; i < count; i++)
            save_sample(log, profile, first + i, needs_bins[i]);
    }
    array_free(&fields);
}

static void save_calls(LogWriter *log, const Profile *profile)
{
    for (size_t i = 0; i < profile->edges.count; i++) {
        Edge edge = profile->edges.items[i];

        /* The first metric goes even if it is zero, so that no edge is lost. */
        for (int metric = 0; metric < profile->metric_count; metric++)
            if (metric == 0 || edge_value(profile, i, metric))
                log_edge(log, (LogEdge){ edge.caller, edge.callee, edge.baseline },
                         (LogValue){ (LogId)metric + 1, edge_value(profile, i, metric) });
    }
    for (size_t i = 0; i < profile->spans.count; i++) {
        Span span = profile->spans.items[i];

        log_span(log, (LogSpan){ span.start, span.end, span.stack, span.thread });
    }
}

static void save_kept_call(LogWriter *log, const KeptCall *call)
{
    Span span = call->span;

    for (size_t i = 0; i < call->parts.count; i++) {
        const CallPart *part = &call->parts.items[i];

        log_call_part(log, part->stack, part->self, &part->timing);
    }
    log_kept_call(log, (LogKeptCall){ { span.start, span.end, span.stack, span.thread },
                                      (uint32_t)call->parts.count,
                                      call->most,
                                      call->period,
                                      call->serves_request,
                                      call->is_cut });
}

static void save_runtime(LogWriter *log, const Profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        const Event *event = &profile->events.items[i];

        log_event(log, (LogEvent){ event->time, event->duration, event->value, event->count,
                                   event->kind, event->unit, text(profile, event->name),
                                   event->stack, event->thread, event->period, event->longest });
    }
    for (size_t i = 0; i < profile->lifetimes.count; i++) {
        const Lifetime *life = &profile->lifetimes.items[i];

        log_lifetime(log, (LogLifetime){ life->type, life->stack, life->fate, life->estimated,
                                         life->objects, life->bytes, life->age_collections,
                                         life->age_time });
    }
}

/* An object's number serves as its address. */
static void save_snapshot(LogWriter *log, const Profile *profile, const Snapshot *snapshot)
{
    Heap *heap = heap_unpack(snapshot);

    log_snapshot_begin(log, snapshot->time, snapshot->period, snapshot->baseline);
    for (ObjectId i = 0; i < heap->objects.count; i++) {
        HeapObject object = heap_object_at(heap, i);

        log_object(log, (LogObject){ i, object.size, object.type, object.birth, object.identity });
        for (uint32_t at = references_start(heap, i); at < references_end(heap, i); at++) {
            HeapReference reference = heap_reference_at(heap, at);

            log_reference(log, reference.target, string_id(log, profile, reference.field));
        }
    }
    for (size_t i = 0; i < heap->roots.count; i++) {
        HeapRoot root = heap->roots.items[i];

        log_root(log, root.object, root.kind, string_id(log, profile, root.name));
    }
    heap_free(heap);
    log_snapshot_end(log);
}

bool profile_save(const Profile *profile, FILE *out, Error *err)
{
    LogWriter *log = log_open_sink(write_chunk, out);

    if (!log)
        return fail_errno(err, "cannot write it");
    save_remarks(log, profile);
    save_code(log, profile);
    save_subjects(log, profile);
    save_samples(log, profile);
    for (size_t i = 0; i < profile->kept_calls.count; i++)
        save_kept_call(log, &profile->kept_calls.items[i]);
    save_calls(log, profile);
    save_runtime(log, profile);
    for (size_t i = 0; i < profile->snapshots.count; i++)
        save_snapshot(log, profile, profile->snapshots.items[i]);
    log_end(log);
    errno = log_close(log);
    return errno == 0 || fail_errno(err, "cannot write it");
}
