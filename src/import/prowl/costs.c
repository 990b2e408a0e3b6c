/* The records of what was measured: samples, edges, single calls and events. */
#include <math.h>

#include "import/prowl/record.h"
#include "util/clock.h"

#define RECORDING_RESOLUTION (250 * MILLISECOND)

/* The square of the largest value. */
#define LARGEST_VARIANCE 0x1p126

static StackId take_stack_step(LogRecord *record)
{
    return translate(record, IDS_STACK, take_step(record, &record->stream->bases.stack));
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
    int metric = record_metric(record, field / VALUE_SOURCES);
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

/* Moves `bucket` on to the bin's. */
static inline Bin take_bin(LogRecord *record, uint64_t *bucket)
{
    uint64_t field = take_number(record), count = field % BIN_SMALL_COUNTS;

    *bucket = at_most(record, *bucket + field / BIN_SMALL_COUNTS, BUCKETS - 1);
    return bin_of((unsigned)*bucket, count ? count : take_number(record));
}

static void read_bins(LogRecord *record)
{
    for (uint64_t bucket = 0; record->field < record->end;)
        histogram_add(&record->stream->histogram, take_bin(record, &bucket));
}

static void read_inner_bins(LogRecord *record)
{
    LogStream *stream = record->stream;

    stream->has_inner_bins = true;
    stream->inner_bins.count = stream->inner_bins_taken = 0;
    while (record->field < record->end)
        array_push(&stream->inner_bins, take_number(record));
}

/* The timing tells the shortest and longest call, and its sum a third if there are no more. */
static void take_inner_bins(LogStream *stream, const Timing *timing)
{
    uint64_t left = (uint64_t)timing->count - CALLS_TOLD_IN_FULL, bucket = bucket_of(timing->min);
    Bin bins[BUCKETS];
    size_t count = 0;

    bins[count++] = bin_of((unsigned)bucket, 1);
    if (left == 1) {
        bins[count++] = bin_of(bucket_of(third_call(timing)), 1);
    } else if (stream->inner_bins.count) {
        LogRecord waiting = { .field = stream->inner_bins.items + stream->inner_bins_taken,
                              .end = stream->inner_bins.items + stream->inner_bins.count };

        for (; left && waiting.field < waiting.end && count < BUCKETS - 1; count++) {
            bins[count] = take_bin(&waiting, &bucket);
            left -= MIN(left, bin_count(bins[count]));
        }
        stream->inner_bins_taken = (size_t)(waiting.field - stream->inner_bins.items);
    }
    bins[count++] = bin_of(bucket_of(timing->max), 1);
    histogram_add_all(&stream->histogram, bins, count);
}

/* Borrows the stream's histogram. */
static Durations take_durations(LogRecord *record)
{
    LogStream *stream = record->stream;
    Timing timing = take_timing(record);

    if (stream->has_inner_bins && timing.count > CALLS_TOLD_IN_FULL &&
        histogram_is_empty(stream->histogram))
        take_inner_bins(stream, &timing);
    return (Durations){ timing, histogram_is_empty(stream->histogram) ? NULL : stream->histogram };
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
        int metric = record_metric(record, take_number(record) / VALUE_SOURCES);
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

static void add_values(LogRecord *record, Sample where, const Durations *durations)
{
    const LogStream *stream = record->stream;
    size_t sample = stream->is_saved ? builder_new_sample(record->builder, &where)
                                     : builder_sample(record->builder, where);

    builder_add_durations(record->builder, sample, durations);
    while (record->field < record->end)
        read_value(record, sample, &durations->timing);
    for (size_t i = 0; i < stream->variances.count; i++) {
        PendingVariance pending = stream->variances.items[i];

        builder_add_variance(record->builder, sample, pending.metric, pending.variance,
                             pending.scope);
    }
}

static void add_sample(LogRecord *record, Sample where, const Durations *durations, bool is_timely)
{
    const Decoder *decoder = record->decoder;

    if (is_timely)
        builder_allow_many_slices(record->builder);
    if (!decoder->has_resolution)
        builder_set_resolution(record->builder, is_timely ? FINE_RESOLUTION : RECORDING_RESOLUTION);
    if (decoder->costs_only && record->stream->is_saved)
        where.time = TIME_NONE;
    if (record->stream->stretch && where.time != TIME_NONE)
        spread_values(record, where, record->stream->stretch);
    else
        add_values(record, where, durations);
}

static void read_sample(LogRecord *record)
{
    LogStream *stream = record->stream;
    uint64_t flags = take_number(record);
    Sample where = { .idle = flags & FLAG_IDLE, .baseline = flags & FLAG_BASELINE };
    Durations durations = { .histogram = NULL };

    where.labels = stream->labels;
    where.activity = (uint8_t)MIN(flags >> ACTIVITY_SHIFT & ACTIVITY_MASK, THREAD_IN_OTHER_WAIT);
    where.period = take_period(record);
    where.thread = take_id(record, IDS_THREAD);
    where.time = take_time(record);
    where.stack = take_stack_step(record);
    where.type = take_id(record, IDS_TYPE);
    if (flags & FLAG_TIMING)
        durations = take_durations(record);
    if (is_sound(record) && !is_superseded(&where, record->decoder))
        add_sample(record, where, &durations, flags & FLAG_TIMELY);
    stream_forget_next_sample(stream);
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

const RecordReaders cost_readers = {
    [RECORD_VARIANCE] = read_variance,   [RECORD_LABELS] = read_labels,
    [RECORD_BINS] = read_bins,           [RECORD_INNER_BINS] = read_inner_bins,
    [RECORD_STRETCH] = read_stretch,     [RECORD_SAMPLE] = read_sample,
    [RECORD_EDGE] = read_edge,           [RECORD_SPAN] = read_span,
    [RECORD_CALL_PART] = read_call_part, [RECORD_KEPT_CALL] = read_kept_call,
    [RECORD_EVENT] = read_event,
};
