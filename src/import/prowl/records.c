/* Decodes the records that log/records.c encodes, field for field. */
#include <math.h>

#include "import/prowl/decoder_state.h"
#include "util/clock.h"

#define RECORDING_RESOLUTION (250 * MILLISECOND)

/* The square of the largest value. */
#define LARGEST_VARIANCE 0x1p126

enum { MOST_DECIMALS = 18 };

/* A field that is missing or out of range reads as 0. */
typedef struct {
    Decoder *decoder;
    Builder *builder;
    LogStream *stream;
    const char *texts;
    const uint64_t *field, *end;
    bool senseless;
} LogRecord;

static inline uint64_t take_number(LogRecord *record)
{
    return record->field < record->end ? *record->field++ : 0;
}

static uint64_t at_most(LogRecord *record, uint64_t value, uint64_t most)
{
    record->senseless |= value > most;
    return value > most ? 0 : value;
}

static uint32_t take_up_to(LogRecord *record, uint32_t most)
{
    return (uint32_t)at_most(record, take_number(record), most);
}

/* A term that a later prowl added reads as the first one. */
static uint32_t take_term(LogRecord *record, uint32_t kinds)
{
    uint64_t term = take_number(record);

    return term < kinds ? (uint32_t)term : 0;
}

static bool take_flag(LogRecord *record)
{
    return take_number(record) != 0;
}

static uint16_t take_period(LogRecord *record)
{
    return (uint16_t)take_up_to(record, UINT16_MAX);
}

static int64_t take_signed(LogRecord *record)
{
    return (int64_t)unzigzag(take_number(record));
}

static uint64_t take_step(LogRecord *record, uint64_t *base)
{
    return *base += unzigzag(take_number(record));
}

static int64_t take_time(LogRecord *record)
{
    return (int64_t)take_step(record, &record->stream->bases.time);
}

static inline uint32_t translate(LogRecord *record, IdKind kind, uint64_t id)
{
    id = at_most(record, id, record->stream->ids[kind].count);
    return id ? record->stream->ids[kind].items[id - 1] : 0;
}

static inline uint32_t take_id(LogRecord *record, IdKind kind)
{
    return translate(record, kind, take_number(record));
}

static Slice take_text(LogRecord *record)
{
    return record->decoder->profile->strings.items[take_id(record, IDS_STRING)];
}

static StackId take_stack_step(LogRecord *record)
{
    return translate(record, IDS_STACK, take_step(record, &record->stream->bases.stack));
}

static StackId take_parent(LogRecord *record)
{
    size_t defined = record->stream->ids[IDS_STACK].count;
    uint64_t distance = at_most(record, take_number(record), defined);

    return distance ? translate(record, IDS_STACK, defined + 1 - distance) : 0;
}

static bool is_sound(const LogRecord *record)
{
    return !record->senseless;
}

static void define(LogRecord *record, IdKind kind, uint32_t id)
{
    array_push(&record->stream->ids[kind], id);
    record->decoder->id_count++;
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
static int metric_of_value(LogRecord *record, uint64_t id)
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

static int64_t take_duration_above(LogRecord *record, uint64_t base)
{
    return (int64_t)at_most(record, base + take_number(record), INT64_MAX);
}

static double take_squares(LogRecord *record, const Timing *timing)
{
    uint64_t excess = take_number(record);
    double squares;

    if (excess)
        return (double)(least_squares(timing) + excess - 1);
    memcpy(&squares, &(uint64_t){ take_number(record) }, sizeof squares);
    return isfinite(squares) && squares > 0 ? squares : 0;
}

static Timing take_timing(LogRecord *record)
{
    int64_t count = take_duration_above(record, 0);
    Timing timing = timing_of(take_duration_above(record, 0));

    timing.count = MIN(count, 1);
    if (count > 1) {
        Timing longest = timing_of(take_duration_above(record, (uint64_t)timing.min));

        timing_merge(&timing, &longest);
    }
    if (count > 2) {
        timing.count = count;
        timing.sum = take_duration_above(record, (uint64_t)timing.max +
                                                     (uint64_t)(count - 1) * (uint64_t)timing.min);
        timing.squares = take_squares(record, &timing);
    }
    return timing;
}

static void read_value(LogRecord *record, size_t sample, const Timing *timing)
{
    uint64_t field = take_number(record), source = field % VALUE_SOURCES;
    int metric = metric_of_value(record, field / VALUE_SOURCES);
    int64_t value = source == VALUE_IS_COUNT ? timing->count
                    : source == VALUE_IS_SUM ? timing->sum
                                             : take_signed(record);

    builder_add_value(record->builder, sample, metric, value);
}

static void read_variance(LogRecord *record)
{
    PendingVariance pending = { .metric = (int)take_id(record, IDS_METRIC) - 1 };

    pending.scope = take_number(record) == ESTIMATE_CALLERS ? ESTIMATE_CALLERS : ESTIMATE_ALL;

    uint64_t bits = __builtin_bswap64(take_number(record));
    memcpy(&pending.variance, &bits, sizeof bits);
    if (fabs(pending.variance) <= LARGEST_VARIANCE &&
        record->stream->variances.count < MOST_METRICS)
        array_push(&record->stream->variances, pending);
}

static void read_labels(LogRecord *record)
{
    record->stream->labels = take_id(record, IDS_STRING);
}

static void read_bins(LogRecord *record)
{
    for (uint64_t bucket = 0; record->field < record->end;) {
        uint64_t field = take_number(record), count = field % BIN_SMALL_COUNTS;

        bucket = at_most(record, bucket + field / BIN_SMALL_COUNTS, BUCKETS - 1);
        histogram_add(&record->stream->histogram,
                      bin_of((unsigned)bucket, count ? count : take_number(record)));
    }
}

static void read_stretch(LogRecord *record)
{
    record->stream->stretch = (int64_t)at_most(record, take_number(record), INT64_MAX / 4);
}

/* Idle threads can be many, and would leave the others no room for fine slices. */
static void spread_values(LogRecord *record, Sample where, int64_t duration)
{
    enum { IDLE_GRAIN = 1000000000, MOST_PIECES = 256 };
    int64_t least = where.idle || duration > MOST_PIECES * FINE_RESOLUTION
                        ? MAX(IDLE_GRAIN, duration / MOST_PIECES)
                        : 0;
    int64_t start = where.time, end = add_capped(start, duration);

    builder_reach(record->builder, end);
    while (record->field < record->end) {
        int metric = metric_of_value(record, take_number(record) / VALUE_SOURCES);
        int64_t value = take_signed(record), given = 0;

        for (where.time = start; where.time < end;) {
            int64_t stop = builder_reach(record->builder, where.time);

            stop = MIN(MAX(stop, where.time + least), end);

            int64_t due =
                stop == end
                    ? value
                    : (int64_t)((double)value / 2 * (double)(stop - start) / (double)duration) * 2;
            builder_add(record->builder, where, metric, due - given);
            given = due;
            where.time = stop;
        }
    }
}

static void read_sample(LogRecord *record)
{
    Decoder *decoder = record->decoder;
    uint64_t flags = take_number(record);
    Sample where = { .idle = flags & FLAG_IDLE, .baseline = flags & FLAG_BASELINE };
    size_t variances = record->stream->variances.count;

    int64_t stretch = record->stream->stretch;

    record->stream->variances.count = 0;
    record->stream->stretch = 0;
    where.labels = record->stream->labels;
    record->stream->labels = 0;
    where.activity = (uint8_t)MIN(flags >> ACTIVITY_SHIFT & ACTIVITY_MASK, THREAD_IN_OTHER_WAIT);
    where.period = take_period(record);
    where.thread = take_id(record, IDS_THREAD);
    where.time = take_time(record);
    where.stack = take_stack_step(record);
    where.type = take_id(record, IDS_TYPE);

    Timing timing = flags & FLAG_TIMING ? take_timing(record) : (Timing){ 0 };
    Histogram *histogram = record->stream->histogram;
    Durations durations = { timing, histogram_bins(histogram).count ? histogram : NULL };

    if (!is_sound(record) || is_superseded(&where, decoder)) {
        histogram_empty(histogram);
        return;
    }
    if (flags & FLAG_TIMELY)
        builder_allow_many_slices(record->builder);
    if (!decoder->has_resolution)
        builder_set_resolution(record->builder,
                               flags & FLAG_TIMELY ? FINE_RESOLUTION : RECORDING_RESOLUTION);
    if (decoder->costs_only && record->stream->is_saved)
        where.time = TIME_NONE;
    if (stretch && where.time != TIME_NONE) {
        durations_clear(&durations);
        spread_values(record, where, stretch);
        return;
    }

    size_t sample = record->stream->is_saved ? builder_new_sample(record->builder, &where)
                                             : builder_sample(record->builder, where);
    builder_add_durations(record->builder, sample, &durations);
    histogram_empty(histogram);
    while (record->field < record->end)
        read_value(record, sample, &timing);
    for (size_t i = 0; i < variances; i++) {
        PendingVariance pending = record->stream->variances.items[i];

        builder_add_variance(record->builder, sample, pending.metric, pending.variance,
                             pending.scope);
    }
}

static void read_edge(LogRecord *record)
{
    Edge edge = { .caller = take_id(record, IDS_FUNCTION) };

    edge.callee = take_id(record, IDS_FUNCTION);

    int metric = (int)take_id(record, IDS_METRIC) - 1;
    int64_t value = take_signed(record);
    edge.baseline = take_flag(record);
    if (is_sound(record))
        builder_add_edge(record->builder, edge, metric, value);
}

static Span take_span(LogRecord *record)
{
    Span span = { .thread = take_id(record, IDS_THREAD) };

    span.stack = take_stack_step(record);
    span.end = take_time(record);
    span.start = (int64_t)((uint64_t)span.end - take_number(record));
    return span;
}

static void read_span(LogRecord *record)
{
    Span span = take_span(record);

    if (is_sound(record) && span.stack && !record->decoder->costs_only) {
        builder_reach(record->builder, span.start);
        builder_reach(record->builder, span.end);
        builder_add_span(record->builder, span);
    }
}

static void read_call_part(LogRecord *record)
{
    enum { MOST_PARTS = 1 << 16 };
    CallPart part = { .stack = take_stack_step(record) };

    part.self = take_duration_above(record, 0);
    part.timing = take_timing(record);
    if (record->stream->parts.count < MOST_PARTS)
        array_push(&record->stream->parts, part);
}

static void read_kept_call(LogRecord *record)
{
    KeptCall call = { take_span(record), .parts = record->stream->parts };

    record->stream->parts = (CallParts){ 0 };
    call.period = take_period(record);

    bool is_whole = take_number(record) == call.parts.count && call.parts.count;
    call.most = take_up_to(record, UINT32_MAX);

    uint64_t flags = take_number(record);
    call.serves_request = flags & KEPT_SERVES_REQUEST;
    call.is_cut = flags & KEPT_IS_CUT;
    if (is_sound(record) && is_whole && call.span.stack && !record->decoder->costs_only)
        builder_keep_call(record->builder, call);
    else
        array_free(&call.parts);
}

static void read_event(LogRecord *record)
{
    uint64_t kind = take_number(record);
    Event event = { .kind = (EventKind)kind, .unit = take_term(record, UNIT_KINDS) };

    event.period = take_period(record);
    event.thread = take_id(record, IDS_THREAD);
    event.name = take_id(record, IDS_STRING);
    event.time = take_time(record);
    event.duration = take_signed(record);
    event.value = take_signed(record);
    event.stack = take_id(record, IDS_STACK);
    event.count = take_signed(record);
    event.longest = take_signed(record);
    if (is_sound(record) && kind < EVENT_KINDS)
        builder_add_event(record->builder, event);
}

static void read_lifetime(LogRecord *record)
{
    Lifetime lifetime = { .type = take_id(record, IDS_TYPE) };

    lifetime.stack = take_id(record, IDS_STACK);
    lifetime.fate = take_up_to(record, FATE_KINDS - 1);
    lifetime.estimated = take_flag(record);
    lifetime.objects = take_signed(record);
    lifetime.bytes = take_signed(record);
    lifetime.age_collections = take_signed(record);
    lifetime.age_time = take_signed(record);
    if (is_sound(record))
        builder_add_lifetime(record->builder, lifetime);
}

static void read_snapshot(LogRecord *record)
{
    LogStream *stream = record->stream;
    int64_t time = take_time(record);

    if (stream->draft)
        draft_abandon(stream->draft);
    stream->draft = draft_new(record->builder, time, take_period(record));
    draft_set_baseline(stream->draft, take_flag(record));
}

static bool in_snapshot(LogRecord *record)
{
    record->senseless |= !record->stream->draft && !record->stream->has_gap;
    return record->stream->draft && is_sound(record);
}

static void read_object(LogRecord *record)
{
    uint64_t address = take_step(record, &record->stream->bases.address);
    HeapObject object = { .size = take_number(record) };

    object.type = take_id(record, IDS_TYPE);
    object.birth = take_id(record, IDS_STACK);
    object.identity = take_up_to(record, UINT32_MAX);
    if (in_snapshot(record))
        draft_object(record->stream->draft, address, object);
}

static void read_reference(LogRecord *record)
{
    uint64_t target = record->stream->bases.address + unzigzag(take_number(record));

    if (in_snapshot(record))
        draft_reference(record->stream->draft, target, take_id(record, IDS_STRING));
}

static void read_root(LogRecord *record)
{
    uint64_t address = take_number(record);
    RootKind kind = take_up_to(record, ROOT_KINDS - 1);

    if (in_snapshot(record))
        draft_root(record->stream->draft, address, kind, take_id(record, IDS_STRING));
}

static void read_snapshot_end(LogRecord *record)
{
    if (!in_snapshot(record))
        return;
    draft_commit(record->stream->draft);
    record->stream->draft = NULL;
}

static void read_period(LogRecord *record)
{
    uint16_t number = take_period(record);
    Period period = { .start = take_signed(record) };

    period.end = take_signed(record);
    period.cause = builder_string(record->builder, take_text(record));
    if (period.start != TIME_NONE)
        builder_join_period(record->builder, number, period);
}

static void read_fact(LogRecord *record)
{
    const char *key = take_text(record).data;

    builder_fact(record->builder, key, take_text(record));
}

static void read_warning(LogRecord *record)
{
    builder_warn(record->builder, "%s", take_text(record).data);
}

static void read_traits(LogRecord *record)
{
    Profile *profile = record->decoder->profile;

    builder_allow_many_slices(record->builder); /* as many as were saved */
    builder_reach(record->builder, take_signed(record));
    builder_reach(record->builder, take_signed(record));
    builder_set_resolution(record->builder, take_signed(record));
    record->decoder->has_resolution = true;

    int64_t shortest_span = take_signed(record);
    profile->shortest_span = CLAMP(shortest_span, profile->shortest_span, INT64_MAX / 4);
    profile->clock_unit = take_term(record, UNIT_KINDS);
    profile->estimated |= take_flag(record);
    profile->damaged |= take_flag(record);
}

static ProgramEnding take_ending(LogRecord *record)
{
    ProgramEnding ending = { .kind = take_term(record, ENDING_KINDS) };

    ending.code = (int)take_up_to(record, INT32_MAX);
    return ending;
}

static void read_ending(LogRecord *record)
{
    builder_set_ending(record->builder, take_ending(record));
}

static void read_process(LogRecord *record)
{
    ProcessLife process = { .pid = take_number(record) };

    process.parent = take_number(record);
    process.start = take_signed(record);
    process.end = take_signed(record);
    process.program = take_id(record, IDS_STRING);
    process.command = take_id(record, IDS_STRING);
    process.ending = take_ending(record);
    if (is_sound(record))
        builder_set_process(record->builder, process);
}

static void read_claim(LogRecord *record)
{
    uint64_t pid = take_number(record);

    if (!pid)
        return;
    map_put(&record->decoder->claimant_by_pid, pid, record->stream->number);
    record->stream->has_claim = record->decoder->has_new_claim = true;
}

static void read_close(LogRecord *record)
{
    record->stream->closed_at = take_signed(record);
    stream_stop(record->decoder, record->stream, STREAM_CLOSED);
}

static void read_end(LogRecord *record)
{
    record->decoder->ended = true;
}

/* What a lost chunk defined reads as none. */
static void read_resume(LogRecord *record)
{
    enum { MOST_LOST_IDS = 1 << 24 };
    LogStream *stream = record->stream;

    stream->bases.time = take_number(record);
    stream->bases.stack = take_number(record);
    stream->bases.address = take_number(record);
    for (IdKind kind = 0; kind < IDS_KINDS; kind++) {
        uint64_t lost = at_most(record, take_number(record) - stream->ids[kind].count,
                                MOST_LOST_IDS - record->decoder->lost_id_count);

        record->decoder->lost_id_count += lost;
        while (lost--)
            define(record, kind, 0);
    }
}

static void (*const readers[RECORD_KINDS])(LogRecord *record) = {
    [RECORD_STRING] = read_string,
    [RECORD_MODULE] = read_module,
    [RECORD_FUNCTION] = read_function,
    [RECORD_STACK] = read_stack,
    [RECORD_THREAD] = read_thread,
    [RECORD_THREAD_NAME] = read_thread_name,
    [RECORD_TYPE] = read_type,
    [RECORD_METRIC] = read_metric,
    [RECORD_SAMPLE] = read_sample,
    [RECORD_EDGE] = read_edge,
    [RECORD_SPAN] = read_span,
    [RECORD_EVENT] = read_event,
    [RECORD_LIFETIME] = read_lifetime,
    [RECORD_SNAPSHOT] = read_snapshot,
    [RECORD_OBJECT] = read_object,
    [RECORD_REFERENCE] = read_reference,
    [RECORD_ROOT] = read_root,
    [RECORD_SNAPSHOT_END] = read_snapshot_end,
    [RECORD_PERIOD] = read_period,
    [RECORD_FACT] = read_fact,
    [RECORD_WARNING] = read_warning,
    [RECORD_TRAITS] = read_traits,
    [RECORD_CLAIM] = read_claim,
    [RECORD_CLOSE] = read_close,
    [RECORD_END] = read_end,
    [RECORD_RESUME] = read_resume,
    [RECORD_ENDING] = read_ending,
    [RECORD_VARIANCE] = read_variance,
    [RECORD_LABELS] = read_labels,
    [RECORD_METRIC_AGAIN] = read_metric_again,
    [RECORD_BINS] = read_bins,
    [RECORD_CALL_PART] = read_call_part,
    [RECORD_KEPT_CALL] = read_kept_call,
    [RECORD_STRETCH] = read_stretch,
    [RECORD_PROCESS] = read_process,
};

bool decode_records(Decoder *decoder, LogStream *stream, const Unpacked *records)
{
    LogRecord record = { decoder, decoder->builder, stream, .texts = records->plain.items };

    for (size_t next = 0; next < records->numbers.count && is_sound(&record);) {
        const uint64_t kind = records->numbers.items[next++],
                       count = records->numbers.items[next++];

        record.field = records->numbers.items + next;
        record.end = record.field + count;
        next += count;
        readers[kind](&record);
        if (stream->state != STREAM_OPEN)
            return true;
    }
    return is_sound(&record) && records->whole;
}
