#include "record/spool/stream.h"

#include "record/naming/code_map.h"
#include "record/owners.h"
#include "symbols/imports.h"
#include "symbols/namer.h"
#include "util/clock.h"
#include "util/process.h"

typedef struct {
    uint32_t parent;
    NodeKind kind;
    Location location;
    const char *name; /* of an import */
    LogId stack, type;
    bool is_named; /* `stack` is set. Samples have no use for it */
} StreamNode;

struct SpoolStream {
    SpoolShared *shared;
    RecordContext *context;
    LogWriter *log;
    int64_t id;
    pid_t pid;
    char *program;
    bool is_in_namespace; /* its ids are not the ones that prowl sees */
    Modes owned;          /* the agent sends more until it is told */
    SpoolMoment moment;
    AddressSpace space;
    ARRAY(LogId) threads;
    Map tids; /* by the agent's numbers */
    ARRAY(StreamNode) nodes;
    ARRAY(uint32_t) unnamed;
    ARRAY(SpoolCalls) parts; /* of the next kept call */
    ARRAY(Import) imports;
    Map import_numbers; /* 1 + an index into those, by address */
    Dictionary classes;
    Backtrace trace;
};

typedef union {
    SpoolMoment moment;
    SpoolThread thread;
    SpoolNode node;
    SpoolCalls calls;
    SpoolKeptCall kept;
    SpoolHeap heap;
    SpoolSamples samples;
} SpoolBody;

SpoolStream *stream_new(SpoolShared *shared, const SpoolBatch *first)
{
    SpoolStream *stream = xcalloc(1, sizeof *stream);

    *stream = (SpoolStream){ .shared = shared,
                             .context = shared->recorder->context,
                             .log = shared->recorder->context->journal->log,
                             .id = first->stream,
                             .pid = process_outer_id(first->pid_space, (pid_t)first->pid) };
    stream->is_in_namespace = stream->pid != first->pid;
    array_push(&stream->threads, 0);
    array_push(&stream->nodes, (StreamNode){ .is_named = true });
    return stream;
}

void stream_free(SpoolStream *stream)
{
    if (!stream)
        return;
    free(stream->program);
    array_free(&stream->space);
    array_free(&stream->threads);
    map_free(&stream->tids);
    array_free(&stream->nodes);
    array_free(&stream->unnamed);
    array_free(&stream->parts);
    array_free(&stream->imports);
    dictionary_free(&stream->classes);
    map_free(&stream->import_numbers);
    array_free(&stream->trace);
    free(stream);
}

int64_t stream_id(const SpoolStream *stream)
{
    return stream->id;
}

bool stream_has_names(const SpoolStream *stream, int64_t time)
{
    const CodeNamer *namer = modules_namer(&stream->context->modules, stream->pid);

    return !namer || namer->is_ready(namer->context, time);
}

static void on_program(SpoolStream *stream, Slice path)
{
    free(stream->program);
    stream->program = xstrndup(path.data, path.length);
    stream->owned =
        owned_modes(stream->shared->recorder, (ProcessImage){ stream->pid, stream->program });
}

static void on_code(SpoolStream *stream, Slice line)
{
    MappedFile file = { .pid = stream->pid };
    Mapping where;

    map_free(&stream->import_numbers);
    stream->imports.count = 0;
    if (parse_mapping(line, slice_of(stream->program), &where, &file))
        code_map_add(stream->context, &stream->space, where, file);
}

static Slice name_in(const char name[SPOOL_NAME_BYTES])
{
    return (Slice){ name, strnlen(name, SPOOL_NAME_BYTES) };
}

static void on_thread(SpoolStream *stream, const SpoolThread *thread)
{
    pid_t outer = stream->is_in_namespace ? thread_outer_id(stream->pid, thread->tid) : 0;
    LogThread fields = { .name = name_in(thread->name),
                         .process = name_in(thread->process),
                         .tid = (uint64_t)(outer ? outer : thread->tid),
                         .pid = (uint64_t)stream->pid };

    map_put(&stream->tids, thread->number, (uint32_t)fields.tid);
    if (thread->number == stream->threads.count)
        array_push(&stream->threads, journal_thread(stream->context->journal, fields));
    else if (thread->number > 0 && thread->number < stream->threads.count)
        log_rename_thread(stream->log, stream->threads.items[thread->number], fields.name);
}

static uint32_t known_node(const SpoolStream *stream, uint32_t number)
{
    return number < stream->nodes.count ? number : 0;
}

static Import import_at(SpoolStream *stream, uint64_t address, Location site)
{
    if (!map_get(&stream->import_numbers, address)) {
        array_push(&stream->imports,
                   imports_resolve(&stream->context->modules, &stream->space, site));
        map_put(&stream->import_numbers, address, (uint32_t)stream->imports.count);
    }
    return stream->imports.items[map_get(&stream->import_numbers, address) - 1];
}

static LogId class_named(SpoolStream *stream, Slice name)
{
    uint32_t *type = dictionary_at(&stream->classes, name);
    Text spelled = { 0 };

    if (!*type && stream->shared->spell_class) {
        stream->shared->spell_class(&spelled, name);
        *type = log_type(stream->log, text_slice(&spelled), 0);
    }
    array_free(&spelled);
    return *type;
}

static void on_node(SpoolStream *stream, const SpoolNode *message, Slice name)
{
    StreamNode node = {
        .parent = known_node(stream, message->parent),
        .kind = (NodeKind)message->kind,
        .location = space_locate(&stream->space, &stream->context->modules, message->address),
    };

    if (node.kind == NODE_CLASS)
        node.type = class_named(stream, name);
    if (node.kind == NODE_IMPORT) {
        Import import = import_at(stream, message->address, node.location);

        node = (StreamNode){ node.parent, NODE_FUNCTION, import.location, .name = import.name };
    }
    array_push(&stream->nodes, node);
}

static bool is_in_agent(const StreamNode *node)
{
    return node->location.module && node->location.module->owner == OWNER_PLUMBING;
}

static void name_node(SpoolStream *stream, StreamNode *node)
{
    Stacks *stacks = stream->context->stacks;

    node->stack = stream->nodes.items[node->parent].stack;
    node->is_named = true;
    if (node->kind == NODE_MISSING)
        node->stack = stacks_incomplete(stacks, node->stack);
    else if (node->kind == NODE_FUNCTION)
        node->stack = stacks_enter(stacks, node->stack, node->location, node->name);
    else if (!is_in_agent(node))
        node->stack = stacks_at(stacks, node->stack, node->location, stream->moment.time);
}

static LogId stack_of(SpoolStream *stream, uint32_t number)
{
    StreamNode *nodes = stream->nodes.items;

    number = known_node(stream, number);
    for (uint32_t at = number; !nodes[at].is_named; at = nodes[at].parent)
        array_push(&stream->unnamed, at);
    while (stream->unnamed.count)
        name_node(stream, &nodes[stream->unnamed.items[--stream->unnamed.count]]);
    return nodes[number].stack;
}

static LogSample place(const SpoolStream *stream, LogId stack, uint32_t thread)
{
    return (LogSample){
        .time = stream->moment.time,
        .stack = stack,
        .thread = stream->threads.items[thread < stream->threads.count ? thread : 0],
        .period = (uint16_t)stream->moment.period,
    };
}

static LogId metric(SpoolStream *stream, LogId *id, StandardMetric standard)
{
    if (*id == 0)
        *id = log_standard_metric(stream->log, standard, false);
    return *id;
}

static void on_calls(SpoolStream *stream, const SpoolCalls *calls, Slice histogram)
{
    SpoolShared *shared = stream->shared;
    LogId time = metric(stream, &shared->time_metric, METRIC_TIME);
    LogId count = metric(stream, &shared->calls_metric, METRIC_CALLS);
    LogValue values[] = { { time, calls->self_time }, { count, calls->calls } };
    Bin bins[BUCKETS];

    histogram = slice_head(histogram, sizeof bins);
    memcpy(bins, histogram.data, histogram.length);
    log_variance(stream->log, time, calls->variance, ESTIMATE_ALL);
    log_bins(stream->log, (Bins){ bins, histogram.length / sizeof *bins });
    log_sample(stream->log, place(stream, stack_of(stream, calls->place.node), calls->place.thread),
               values, LENGTH(values), calls->timing.count ? &calls->timing : NULL);
}

static void on_kept_call(SpoolStream *stream, const SpoolKeptCall *call)
{
    LogSample where = place(stream, stack_of(stream, call->place.node), call->place.thread);

    for (size_t i = 0; i < stream->parts.count; i++) {
        const SpoolCalls *part = &stream->parts.items[i];

        log_call_part(stream->log, stack_of(stream, part->place.node), part->self_time,
                      &part->timing);
    }
    log_kept_call(stream->log, (LogKeptCall){ { call->start, call->end, where.stack, where.thread },
                                              (uint32_t)stream->parts.count,
                                              call->most,
                                              where.period,
                                              .is_cut = call->is_cut });
}

static void on_heap(SpoolStream *stream, const SpoolHeap *heap)
{
    static const StandardMetric metrics[HEAP_VALUES] = {
        [HEAP_BYTES] = METRIC_BYTES, [HEAP_OBJECTS] = METRIC_OBJECTS,
        [HEAP_LIVE] = METRIC_LIVE,   [HEAP_LIVE_OBJECTS] = METRIC_LIVE_OBJECTS,
        [HEAP_PEAK] = METRIC_PEAK,
    };
    LogId stack = stacks_allocator(stream->context->stacks, stack_of(stream, heap->place.node));
    LogValue values[HEAP_VALUES];
    size_t count = 0;

    /* What is live is told by its changes, which cannot be dropped as --lookback drops them. */
    size_t kept = stream->context->settings->lookback ? HEAP_LIVE : HEAP_VALUES;

    for (size_t i = 0; i < kept; i++) {
        LogId id = metric(stream, &stream->shared->heap_metrics[i], metrics[i]);

        log_variance(stream->log, id, heap->variances[i], ESTIMATE_ALL);
        if (heap->values[i] != 0 || heap->variances[i] != 0)
            values[count++] = (LogValue){ id, heap->values[i] };
    }
    log_sample(stream->log, place(stream, stack, heap->place.thread), values, count, NULL);
}

/* Fills in the trace. False if it lacks its outer frames. */
static bool trace_from(SpoolStream *stream, uint32_t number)
{
    bool is_whole = true;

    stream->trace.count = 0;
    for (uint32_t at = known_node(stream, number); at;) {
        const StreamNode *node = &stream->nodes.items[at];

        is_whole &= node->kind != NODE_MISSING;
        /* A caller that lies in no code was a wrong guess at a hidden frame. */
        if (node->kind != NODE_MISSING && !is_in_agent(node) &&
            (node->location.module || !stream->trace.count))
            array_push(&stream->trace, node->location);
        at = node->parent;
    }
    return is_whole;
}

static void on_objects(SpoolStream *stream, const SpoolHeap *heap, StreamNode *node)
{
    LogId *metrics = stream->shared->heap_metrics;
    LogValue values[] = {
        { metric(stream, &metrics[HEAP_BYTES], METRIC_BYTES), heap->values[HEAP_BYTES] },
        { metric(stream, &metrics[HEAP_OBJECTS], METRIC_OBJECTS), heap->values[HEAP_OBJECTS] },
    };

    if (!node->is_named) {
        bool is_whole = trace_from(stream, node->parent);

        node->stack = stacks_of(stream->context->stacks, &stream->trace, is_whole, INT64_MAX);
        node->is_named = true;
    }

    LogSample where = place(stream, node->stack, heap->place.thread);

    where.type = node->type;
    log_sample(stream->log, where, values, LENGTH(values), NULL);
}

static void on_allocations(SpoolStream *stream, const SpoolHeap *heap)
{
    StreamNode *node = &stream->nodes.items[known_node(stream, heap->place.node)];

    if (node->kind == NODE_CLASS)
        on_objects(stream, heap, node);
    else
        on_heap(stream, heap);
}

/* The same addresses may be other generated code by now, so each is named anew. */
static void on_samples(SpoolStream *stream, const SpoolSamples *samples)
{
    ThreadMoment moment = { stream->pid, (pid_t)map_get(&stream->tids, samples->place.thread),
                            samples->time, .is_running = true };
    TakenSample sample = { .where = place(stream, 0, samples->place.thread),
                           .whole = trace_from(stream, samples->place.node),
                           .count = samples->count,
                           .weight = samples->count * (SECOND / stream->context->rate) };

    if (!sample.count)
        return;
    sample.where.time = samples->time;
    sample.whole |=
        splice_interpreted(&stream->context->modules, moment, &stream->trace, sample.whole);
    samples_add(&stream->shared->samples, sample, &stream->trace);
}

static void on_message(SpoolStream *stream, uint32_t kind, Slice bytes)
{
    SpoolBody body;

    memset(&body, 0, sizeof body);
    memcpy(&body, bytes.data, MIN(bytes.length, sizeof body));
    switch (kind) {
    case SPOOL_PROGRAM:
        on_program(stream, bytes);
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
        on_node(stream, &body.node, slice_tail(bytes, sizeof body.node));
        break;
    case SPOOL_CALLS:
        if (stream->owned & MODE_CALLS)
            on_calls(stream, &body.calls, slice_tail(bytes, sizeof body.calls));
        break;
    case SPOOL_CALL_PART:
        array_push(&stream->parts, body.calls);
        break;
    case SPOOL_KEPT_CALL:
        if (stream->owned & MODE_CALLS)
            on_kept_call(stream, &body.kept);
        stream->parts.count = 0;
        break;
    case SPOOL_HEAP:
        if (stream->owned & MODE_ALLOC)
            on_allocations(stream, &body.heap);
        break;
    case SPOOL_SAMPLES:
        if (stream->owned & MODE_SAMPLE)
            on_samples(stream, &body.samples);
        break;
    default:
        break;
    }
}

bool stream_take(SpoolStream *stream, Slice messages)
{
    SpoolMessage message = { .kind = SPOOL_CODE };

    while (messages.length >= sizeof message) {
        memcpy(&message, messages.data, sizeof message);
        messages = slice_tail(messages, sizeof message);
        if (stream->owned || message.kind == SPOOL_PROGRAM)
            on_message(stream, message.kind, slice_head(messages, message.size));
        messages = slice_tail(messages, message.size);
    }
    return message.kind != SPOOL_END;
}
