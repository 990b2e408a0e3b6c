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

        log_period(log, (uint16_t)(i + 1), period.start, period.end, text(profile, period.cause));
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

static void add_bin(Text *out, Bin bin, unsigned *bucket)
{
    uint64_t fields[MOST_BIN_FIELDS];
    uint8_t bytes[MOST_BIN_FIELDS * VARINT_MOST_BYTES], *end = bytes;

    for (size_t i = 0, count = bin_fields(bin, bucket, fields); i < count; i++)
        end = put_varint(end, fields[i]);
    text_add(out, (Slice){ (const char *)bytes, (size_t)(end - bytes) });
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
        if (bin_count(bins[i]) == 0)
            continue;
        if (timing->count == CALLS_TOLD_IN_FULL + 1)
            return bin_bucket(bins[i]) == bucket_of(third_call(timing));
        add_bin(fields, bins[i], &last);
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

/*
 * A run's histograms go first, in one record: among the samples, both would compress worse. The run
 * has a chunk of its own, since one histogram that is lost without its sample costs all
 * percentiles. Returns where the next run begins.
 */
static size_t save_timed_run(LogWriter *log, const Profile *profile, size_t first)
{
    enum { USUAL_SAMPLE_BYTES = 24, LARGE_SAMPLE_BYTES = 16 << 10, RUN_BYTES = 108 << 10 };
    enum { LONGEST_RUN = RUN_BYTES / USUAL_SAMPLE_BYTES };
    const Durations *timings = profile->timings.items + first;
    size_t most = MIN(profile->timings.count - first, LONGEST_RUN), count = 0, saved = 0;
    bool needs_bins[LONGEST_RUN];
    Text fields = { 0 };

    for (; count < most && fields.count + count * USUAL_SAMPLE_BYTES < RUN_BYTES; count++)
        needs_bins[count] = timings[count].timing.count > CALLS_TOLD_IN_FULL &&
                            !add_inner_bins(&fields, &timings[count]);
    log_flush(log);
    log_inner_bins(log, text_slice(&fields));
    array_free(&fields);
    for (; saved < count && log_room_in_chunk(log) > LARGE_SAMPLE_BYTES; saved++)
        save_sample(log, profile, first + saved, needs_bins[saved]);
    return first + saved;
}

static void save_samples(LogWriter *log, const Profile *profile)
{
    size_t next = 0;

    while (!profile->lacks_histograms && next < profile->timings.count)
        next = save_timed_run(log, profile, next);
    for (; next < profile->samples.count; next++)
        save_sample(log, profile, next, false);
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
