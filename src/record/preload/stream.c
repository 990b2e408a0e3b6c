#include "record/preload/stream.h"

#include "symbols/address_space.h"

struct Stream {
    StreamShared *shared;
    LogWriter *log;
    int64_t id;
    pid_t pid;
    char *program;
    SpoolMoment moment;
    AddressSpace space;
    CodeModule *jit;
    ARRAY(LogId) threads;
    ARRAY(LogId) nodes; /* their stacks */
};

typedef union {
    SpoolMoment moment;
    SpoolThread thread;
    SpoolNode node;
    SpoolCalls calls;
    SpoolHeap heap;
    SpoolSamples samples;
} Body;

Stream *stream_new(StreamShared *shared, const SpoolBatch *first)
{
    Stream *stream = xcalloc(1, sizeof *stream);

    *stream = (Stream){ .shared = shared,
                        .log = shared->modules->journal->log,
                        .id = first->stream,
                        .pid = (pid_t)first->pid };
    array_push(&stream->threads, 0);
    array_push(&stream->nodes, 0);
    return stream;
}

void stream_free(Stream *stream)
{
    if (!stream)
        return;
    free(stream->program);
    array_free(&stream->space);
    array_free(&stream->threads);
    array_free(&stream->nodes);
    free(stream);
}

int64_t stream_id(const Stream *stream)
{
    return stream->id;
}

static void on_code(Stream *stream, Slice line)
{
    Modules *modules = stream->shared->modules;
    MappedFile file = { .pid = stream->pid };
    Mapping where;

    if (!parse_mapping(line, slice_of(stream->program), &where, &file))
        return;
    if (is_generated_code(file.path) && !stream->jit)
        stream->jit = modules_jit(modules, stream->pid, false);
    where.module = is_generated_code(file.path) ? stream->jit : modules_file(modules, file);
    space_map(&stream->space, where);
}

static Slice name_in(const char name[SPOOL_NAME_BYTES])
{
    return (Slice){ name, strnlen(name, SPOOL_NAME_BYTES) };
}

static void on_thread(Stream *stream, const SpoolThread *thread)
{
    LogThread fields = { .name = name_in(thread->name),
                         .process = name_in(thread->process),
                         .tid = (uint64_t)thread->tid,
                         .pid = (uint64_t)stream->pid };

    if (thread->number == stream->threads.count)
        array_push(&stream->threads, journal_thread(stream->shared->modules->journal, fields));
    else if (thread->number > 0 && thread->number < stream->threads.count)
        log_rename_thread(stream->log, stream->threads.items[thread->number], fields.name);
}

static LogId stack_of(const Stream *stream, uint32_t number)
{
    return stream->nodes.items[number < stream->nodes.count ? number : 0];
}

static void on_node(Stream *stream, const SpoolNode *message)
{
    Stacks *stacks = stream->shared->stacks;
    Location location = space_locate(&stream->space, stream->shared->modules, message->address);
    LogId stack = stack_of(stream, message->parent);
    bool is_recorder = location.module && location.module->owner == OWNER_PLUMBING;

    if (message->kind == NODE_MISSING)
        stack = stacks_incomplete(stacks, stack);
    else if (message->kind == NODE_FUNCTION)
        stack = stacks_enter(stacks, stack, location);
    else if (!is_recorder)
        stack = stacks_at(stacks, stack, location);
    array_push(&stream->nodes, stack);
}

static LogSample place(const Stream *stream, LogId stack, uint32_t thread)
{
    return (LogSample){
        .time = stream->moment.time,
        .stack = stack,
        .thread = stream->threads.items[thread < stream->threads.count ? thread : 0],
        .period = (uint16_t)stream->moment.period,
    };
}

static LogId metric(Stream *stream, LogId *id, const char *name, Unit unit, MetricRole role)
{
    if (*id == 0)
        *id = log_metric(stream->log,
                         (LogMetric){ .name = slice_of(name), .unit = unit, .role = role });
    return *id;
}

static void on_calls(Stream *stream, const SpoolCalls *calls)
{
    StreamShared *shared = stream->shared;
    LogId time = metric(stream, &shared->time_metric, "time", UNIT_NS, ROLE_TIMED);
    LogId count = metric(stream, &shared->calls_metric, "calls", UNIT_COUNT, ROLE_CALLS);
    LogValue values[] = { { time, calls->self_time }, { count, calls->calls } };

    log_sample(stream->log, place(stream, stack_of(stream, calls->place.node), calls->place.thread),
               values, LENGTH(values), calls->timing.count ? &calls->timing : NULL);
}

static void on_heap(Stream *stream, const SpoolHeap *heap)
{
    static const struct {
        const char *name;
        Unit unit;
        MetricRole role;
    } metrics[HEAP_VALUES] = {
        [HEAP_BYTES] = { "bytes", UNIT_BYTES, ROLE_BYTES },
        [HEAP_OBJECTS] = { "objects", UNIT_COUNT, ROLE_OBJECTS },
        [HEAP_LIVE] = { "live", UNIT_BYTES, ROLE_BYTES },
        [HEAP_LIVE_OBJECTS] = { "live-objects", UNIT_COUNT, ROLE_OBJECTS },
        [HEAP_PEAK] = { "peak", UNIT_BYTES, ROLE_BYTES },
    };
    LogId stack = stacks_allocator(stream->shared->stacks, stack_of(stream, heap->place.node));
    LogValue values[HEAP_VALUES];
    size_t count = 0;

    for (size_t i = 0; i < HEAP_VALUES; i++) {
        LogId id = metric(stream, &stream->shared->heap_metrics[i], metrics[i].name,
                          metrics[i].unit, metrics[i].role);

        if (heap->values[i] != 0)
            values[count++] = (LogValue){ id, heap->values[i] };
    }
    log_sample(stream->log, place(stream, stack, heap->place.thread), values, count, NULL);
}

static void on_samples(Stream *stream, const SpoolSamples *samples)
{
    LogId id = metric(stream, &stream->shared->samples_metric, "samples", UNIT_COUNT, ROLE_COST);
    LogSample where = place(stream, stack_of(stream, samples->place.node), samples->place.thread);

    if (samples->running)
        log_sample(stream->log, where, &(LogValue){ id, samples->running }, 1, NULL);
    where.idle = true;
    if (samples->idle)
        log_sample(stream->log, where, &(LogValue){ id, samples->idle }, 1, NULL);
}

static void on_message(Stream *stream, uint32_t kind, Slice bytes)
{
    Body body;

    memset(&body, 0, sizeof body);
    memcpy(&body, bytes.data, MIN(bytes.length, sizeof body));
    switch (kind) {
    case SPOOL_PROGRAM:
        free(stream->program);
        stream->program = xstrndup(bytes.data, bytes.length);
        break;
    case SPOOL_MOMENT:
        stream->moment = body.moment;
        break;
    case SPOOL_CODE:
        on_code(stream, bytes);
        break;
    case SPOOL_THREAD:
        on_thread(stream, &body.thread);
        break;
    case SPOOL_NODE:
        on_node(stream, &body.node);
        break;
    case SPOOL_CALLS:
        on_calls(stream, &body.calls);
        break;
    case SPOOL_HEAP:
        on_heap(stream, &body.heap);
        break;
    case SPOOL_SAMPLES:
        on_samples(stream, &body.samples);
        break;
    default:
        break;
    }
}

bool stream_take(Stream *stream, Slice messages)
{
    SpoolMessage message = { .kind = SPOOL_CODE };

    while (messages.length >= sizeof message) {
        memcpy(&message, messages.data, sizeof message);
        messages = slice_tail(messages, sizeof message);
        on_message(stream, message.kind, slice_head(messages, message.size));
        messages = slice_tail(messages, message.size);
    }
    return message.kind != SPOOL_END;
}
