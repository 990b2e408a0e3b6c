/* The records that give ids to names, stacks, threads and metrics. */
#include "import/prowl/record.h"

enum { MOST_DECIMALS = 18 };

static void define(LogRecord *record, IdKind kind, uint32_t id)
{
    array_push(&record->stream->ids[kind], id);
}

static void read_string(LogRecord *record)
{
    Slice text = { record->texts + record->field[0], record->field[1] };

    define(record, IDS_STRING, builder_string(record->builder, text));
}

static void read_module(LogRecord *record)
{
    ModuleId module = builder_module(record->builder, take_text(record));

    builder_set_build_id(record->builder, module, take_text(record));
    define(record, IDS_MODULE, module);
}

static void read_function(LogRecord *record)
{
    FunctionInfo function = { .symbol = take_text(record) };

    function.module = take_id(record, IDS_MODULE);
    function.language = take_term(record, LANGUAGE_KINDS);
    function.owner = take_term(record, OWNER_KINDS);
    function.file = take_text(record);
    function.line = take_up_to(record, UINT32_MAX);
    function.column = take_up_to(record, UINT32_MAX);
    define(record, IDS_FUNCTION, builder_function(record->builder, function));
}

static StackId take_parent(LogRecord *record)
{
    size_t defined = record->stream->ids[IDS_STACK].count;
    uint64_t distance = at_most(record, take_number(record), defined);

    return distance ? translate(record, IDS_STACK, defined + 1 - distance) : 0;
}

static void read_stack(LogRecord *record)
{
    StackId parent = take_parent(record);
    Frame frame = { .function = take_id(record, IDS_FUNCTION) };

    frame.line = take_up_to(record, UINT32_MAX);
    frame.file = take_id(record, IDS_STRING);
    frame.inlined = take_flag(record);
    frame.address = take_up_to(record, UINT32_MAX);
    if (!frame.function)
        frame.function = builder_function(record->builder, (FunctionInfo){ 0 });

    /* A saved profile repeats no stack of its own, but may repeat another stream's. */
    bool is_new = record->stream->is_saved && record->stream->ids[IDS_STACK].count + 1 ==
                                                  record->decoder->profile->stacks.count;
    FrameId id = builder_frame(record->builder, frame);
    define(record, IDS_STACK,
           (is_new ? builder_new_stack : builder_stack)(record->builder, parent, id));
}

static void read_thread(LogRecord *record)
{
    Thread thread = { .name = take_id(record, IDS_STRING) };

    thread.process = take_id(record, IDS_STRING);
    thread.tid = take_number(record);
    thread.pid = take_number(record);
    thread.hidden = take_flag(record);
    define(record, IDS_THREAD,
           decoder_meet_thread(record->decoder, record->stream, thread, take_flag(record)));
}

static void read_thread_name(LogRecord *record)
{
    ThreadId thread = take_id(record, IDS_THREAD);

    if (thread && !is_pool(record->decoder, thread) &&
        stream_of_thread(record->decoder, thread) == record->stream->number)
        record->decoder->profile->threads.items[thread].name = take_id(record, IDS_STRING);
}

static void read_type(LogRecord *record)
{
    Slice name = take_text(record);

    define(record, IDS_TYPE, builder_type(record->builder, name, take_id(record, IDS_MODULE)));
}

/* From the fields that follow the name. Returns what a stream's ids hold. */
static uint32_t take_metric(LogRecord *record, Slice name)
{
    Profile *profile = record->decoder->profile;
    Unit unit = take_term(record, UNIT_KINDS);
    MetricRole role = take_term(record, ROLE_KINDS);
    uint8_t decimals = (uint8_t)take_up_to(record, MOST_DECIMALS);
    int known = profile->metric_count, metric = builder_metric(record->builder, name, unit, role);

    if (metric == known)
        profile->metrics[metric].decimals = decimals;
    if (take_flag(record) && profile->default_metric == NO_METRIC)
        profile->default_metric = metric;
    if (take_flag(record) && metric != NO_METRIC)
        profile->metrics[metric].partial = true;
    return (uint32_t)(metric + 1);
}

static void read_metric(LogRecord *record)
{
    Slice name = take_text(record);

    define(record, IDS_METRIC,
           name.length || !record->stream->has_gap ? take_metric(record, name) : 0);
}

/* Where a stream's ids should hold a metric that a lost chunk defined; else NULL. */
static uint32_t *lost_metric(const LogRecord *record, uint64_t id)
{
    LogStream *stream = record->stream;
    bool lost = stream->has_gap && id && id <= stream->ids[IDS_METRIC].count &&
                !stream->ids[IDS_METRIC].items[id - 1];

    return lost ? &stream->ids[IDS_METRIC].items[id - 1] : NULL;
}

static void read_metric_again(LogRecord *record)
{
    enum { FIELDS_BEFORE_NAME = 5 };
    uint32_t *lost = lost_metric(record, take_number(record));
    Text name = { 0 };

    if (!lost)
        return;
    for (ptrdiff_t i = FIELDS_BEFORE_NAME; i < record->end - record->field; i++)
        array_push(&name, (char)record->field[i]);
    *lost = take_metric(record, text_slice(&name));
    array_free(&name);
}

/* Where the repetition is missing too, the figures are kept under a number. */
int record_metric(LogRecord *record, uint64_t id)
{
    uint32_t *lost = lost_metric(record, id);

    if (lost) {
        char *name = xformat("unnamed-%u", (unsigned)id);

        *lost =
            (uint32_t)(builder_metric(record->builder, slice_of(name), UNIT_COUNT, ROLE_COST) + 1);
        free(name);
    }
    return (int)translate(record, IDS_METRIC, id) - 1;
}

const RecordReaders definition_readers = {
    [RECORD_STRING] = read_string,
    [RECORD_MODULE] = read_module,
    [RECORD_FUNCTION] = read_function,
    [RECORD_STACK] = read_stack,
    [RECORD_THREAD] = read_thread,
    [RECORD_THREAD_NAME] = read_thread_name,
    [RECORD_TYPE] = read_type,
    [RECORD_METRIC] = read_metric,
    [RECORD_METRIC_AGAIN] = read_metric_again,
};
