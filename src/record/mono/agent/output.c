#include "record/mono/agent/output.h"

#include <mono/metadata/assembly.h>

#include "record/mono/agent/events.h"
#include "record/mono/agent/probes.h"

LogWriter *stream;

static struct {
    LogId samples, time, calls, bytes, objects;
} metrics;

static LogId define_metric(Mode mode, const char *name, Unit unit, MetricRole role)
{
    if (!has_mode(mode))
        return 0;
    return log_metric(stream, (LogMetric){ .name = slice_of(name), .unit = unit, .role = role });
}

int output_open(void)
{
    stream = log_open(agent_options.log);
    if (!stream)
        return errno;
    log_claim_process(stream, (uint64_t)getpid());
    metrics.time = define_metric(MODE_CALLS, "time", UNIT_NS, ROLE_TIMED);
    metrics.calls = define_metric(MODE_CALLS, "calls", UNIT_COUNT, ROLE_CALLS);
    metrics.samples = define_metric(MODE_SAMPLE, "samples", UNIT_COUNT, ROLE_COST);
    metrics.bytes = define_metric(MODE_ALLOC, "bytes", UNIT_BYTES, ROLE_BYTES);
    metrics.objects = define_metric(MODE_ALLOC, "objects", UNIT_COUNT, ROLE_OBJECTS);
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

    if (!thread->id)
        thread->id = log_thread(stream, (LogThread){ .name = slice_of(thread->name),
                                                     .process = process_name(),
                                                     .tid = (uint64_t)thread->tid,
                                                     .pid = (uint64_t)getpid() });
    else if (renamed)
        log_rename_thread(stream, thread->id, slice_of(thread->name));
    return thread->id;
}

static void write_calls(LogSample where, const Tally *tally)
{
    const LogValue values[] = { { metrics.time, tally->self }, { metrics.calls, tally->calls } };

    where.stack = harvest_id(tally->node);
    log_sample(stream, where, values, 2, &tally->timing);
    probes_account(tally);
}

static void write_samples(LogSample where, const Tally *tally)
{
    where.stack = harvest_id(tally->node);
    if (tally->samples)
        log_sample(stream, where, &(LogValue){ metrics.samples, tally->samples }, 1, NULL);
    where.idle = true;
    if (tally->idle_samples)
        log_sample(stream, where, &(LogValue){ metrics.samples, tally->idle_samples }, 1, NULL);
}

static void write_allocations(LogSample where, const Tally *tally)
{
    const LogValue values[] = { { metrics.bytes, tally->bytes },
                                { metrics.objects, tally->objects } };

    where.type = harvest_id(tally->node);
    where.stack = tally->node->parent->id;
    log_sample(stream, where, values, 2, NULL);
}

void output_write(RecordedThread *thread, TrackKind kind, const Batch *batch)
{
    static void (*const writers[TRACK_KINDS])(LogSample where, const Tally *tally) = {
        [TRACK_CALLS] = write_calls,
        [TRACK_SAMPLES] = write_samples,
        [TRACK_ALLOCATIONS] = write_allocations,
    };
    LogSample where = { .time = batch->time, .thread = thread_id(thread), .period = batch->period };

    for (size_t i = 0; i < batch->tallies.count; i++)
        writers[kind](where, &batch->tallies.items[i]);
    events_write(thread, batch);
}
