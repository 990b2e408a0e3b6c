#include "record/mono/agent/output.h"

#include <mono/metadata/assembly.h>

#include "record/agent/calls/log_calls.h"
#include "record/mono/agent/events/events.h"
#include "record/mono/agent/probes.h"

/* The nodes lie all over memory, and were last touched by another core. */
enum { LOOK_AHEAD = 8 };

LogWriter *stream;

static struct {
    LogId cpu, wall, samples, time, calls, bytes, objects;
} metrics;

static LogId define_metric(Mode mode, StandardMetric metric)
{
    return has_mode(mode) ? log_standard_metric(stream, metric, false) : 0;
}

int output_open(void)
{
    stream = log_open(agent_options.log);
    if (!stream)
        return errno;
    metrics.time = define_metric(MODE_CALLS, METRIC_TIME);
    metrics.calls = define_metric(MODE_CALLS, METRIC_CALLS);
    metrics.cpu = define_metric(MODE_SAMPLE, METRIC_CPU);
    metrics.wall = define_metric(MODE_SAMPLE, METRIC_WALL);
    metrics.samples = define_metric(MODE_SAMPLE, METRIC_SAMPLES);
    metrics.bytes = define_metric(MODE_ALLOC, METRIC_BYTES);
    metrics.objects = define_metric(MODE_ALLOC, METRIC_OBJECTS);
    return 0;
}

void output_close(void)
{
    log_close(stream);
    stream = NULL;
}

static Slice process_name(void)
{
    MonoAssembly *program = mono_assembly_get_main();
    const char *path = program ? mono_image_get_filename(mono_assembly_get_image(program)) : NULL;

    return slice_of(basename(path ? path : program_invocation_name));
}

static LogId thread_id(RecordedThread *thread)
{
    bool renamed = atomic_exchange(&thread->renamed, false);
    static LogId pooled;

    if (thread->pool != POOL_NONE) {
        if (!pooled)
            pooled = log_thread(stream, (LogThread){ .name = slice_of(POOLED_THREADS),
                                                     .process = process_name(),
                                                     .pid = (uint64_t)getpid() });
        thread->id = pooled;
    } else if (!thread->id)
        thread->id = log_thread(stream, (LogThread){ .name = slice_of(thread->name),
                                                     .process = process_name(),
                                                     .tid = (uint64_t)thread->tid,
                                                     .pid = (uint64_t)getpid() });
    else if (renamed)
        log_rename_thread(stream, thread->id, slice_of(thread->name));
    return thread->id;
}

static void write_calls(LogSample where, const NodeTally *tally)
{
    const LogValue values[] = { { metrics.time, tally->self }, { metrics.calls, tally->calls } };

    where.stack = harvest_id(tally->node);
    log_variance(stream, metrics.time, tally->self_variance, ESTIMATE_ALL);
    log_sample(stream, where, values, 2, &tally->timing);
}

static void write_samples(LogSample where, const NodeTally *tally)
{
    int64_t time = tally->samples * (SECOND / agent_options.rate);
    const LogValue values[] = { { metrics.samples, tally->samples },
                                { metrics.cpu, time },
                                { metrics.wall, time } };

    where.stack = harvest_id(tally->node);
    where.time = tally->taken_at;
    where.is_timely = true;
    if (tally->samples)
        log_sample(stream, where, values, 3, NULL);
}

static void write_allocations(LogSample where, const NodeTally *tally)
{
    const LogValue values[] = { { metrics.bytes, tally->bytes },
                                { metrics.objects, tally->objects } };

    where.type = harvest_id(tally->node);
    where.stack = tally->node->parent->id;
    log_sample(stream, where, values, 2, NULL);
}

void output_write(RecordedThread *thread, TrackKind kind, const TrackBatch *batch)
{
    static void (*const writers[TRACK_KINDS])(LogSample where, const NodeTally *tally) = {
        [TRACK_CALLS] = write_calls,
        [TRACK_SAMPLES] = write_samples,
        [TRACK_ALLOCATIONS] = write_allocations,
    };
    LogSample where = { .time = batch->time, .thread = thread_id(thread), .period = batch->period };

    for (size_t i = 0; i < batch->tallies.count; i++) {
        if (i + LOOK_AHEAD < batch->tallies.count)
            __builtin_prefetch(&batch->tallies.items[i + LOOK_AHEAD].node->id);
        if (kind == TRACK_CALLS)
            log_bins(stream, harvest_bins(batch, &batch->tallies.items[i]));
        writers[kind](where, &batch->tallies.items[i]);
    }
    log_slow_calls(stream, where.thread, batch);
    events_write(thread, batch);
}
