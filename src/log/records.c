/* Encodes each kind of record as a list of integers. */
#include <errno.h>

#include "log/writer_state.h"
#include "util/limits.h"

static LogId put_fields(LogWriter *log, RecordKind kind, const uint64_t *fields, size_t count)
{
    uint8_t body[MOST_FIELDS * VARINT_MOST_BYTES];

    return log_route(log, kind, encode_fields(body, fields, count));
}

/* Fields are evaluated in no set order, so no two may use the same base. */
#define PUT(log, kind, ...)                                  \
    put_fields(log, kind, (const uint64_t[]){ __VA_ARGS__ }, \
               sizeof((const uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t))

static uint64_t with_sign(int64_t value)
{
    return zigzag((uint64_t)value);
}

static uint64_t step(uint64_t *base, uint64_t value)
{
    uint64_t difference = value - *base;

    *base = value;
    return zigzag(difference);
}

static uint64_t time_step(LogWriter *log, int64_t time)
{
    return step(&log->bases.time, (uint64_t)time);
}

LogId log_string(LogWriter *log, Slice text)
{
    if (text.length == 0 || log->error)
        return 0;
    text = slice_head(text, LIMIT_NAME_BYTES);

    LogId known = log->strings.count, id = string_table_intern(&log->strings, text);
    if (id > known) {
        log_route(log, RECORD_STRING, text);
    } else if (id == 0 && log_flush(log)) {
        log->error = ENOMEM;
    }
    return id;
}

LogId log_module(LogWriter *log, Slice path, Slice build_id_in_hex)
{
    return PUT(log, RECORD_MODULE, log_string(log, path), log_string(log, build_id_in_hex));
}

LogId log_function(LogWriter *log, LogFunction function)
{
    return PUT(log, RECORD_FUNCTION, log_string(log, function.symbol), function.module,
               function.language, function.owner, log_string(log, function.file), function.line,
               function.column);
}

/* Counts back from the stack being defined; 0 is no parent. */
static uint64_t parent_distance(const LogWriter *log, LogId parent)
{
    return parent ? log->defined[RECORD_STACK] + 1 - parent : 0;
}

LogId log_stack(LogWriter *log, LogId parent, LogFrame frame)
{
    return PUT(log, RECORD_STACK, parent_distance(log, parent), frame.function, frame.line,
               frame.file, frame.inlined, frame.address);
}

LogId log_thread(LogWriter *log, LogThread thread)
{
    return PUT(log, RECORD_THREAD, log_string(log, thread.name), log_string(log, thread.process),
               thread.tid, thread.pid, thread.hidden, thread.is_guest);
}

void log_rename_thread(LogWriter *log, LogId thread, Slice name)
{
    PUT(log, RECORD_THREAD_NAME, thread, log_string(log, name));
}

LogId log_type(LogWriter *log, Slice name, LogId module)
{
    return PUT(log, RECORD_TYPE, log_string(log, name), module);
}

LogId log_metric(LogWriter *log, LogMetric metric)
{
    LogId id = PUT(log, RECORD_METRIC, log_string(log, metric.name), metric.unit, metric.role,
                   metric.decimals, metric.is_default, metric.partial);

    if (log->fresh_count < MOST_VALUES && metric.name.length) {
        FreshMetric *fresh = &log->fresh_metrics[log->fresh_count++];
        Slice name = slice_head(metric.name, sizeof fresh->name);

        *fresh = (FreshMetric){ .id = id, .metric = metric };
        fresh->metric.name = (Slice){ memcpy(fresh->name, name.data, name.length), name.length };
    }
    return id;
}

LogId log_standard_metric(LogWriter *log, StandardMetric metric, bool is_default)
{
    MetricInfo info = metric_info(metric);

    return log_metric(
        log, (LogMetric){ slice_of(info.name), info.unit, info.role, 0, is_default, false });
}

/* The excess plus 1, or where that would not be exact, 0 and the bits of the double. */
static uint64_t *add_squares(uint64_t *field, const Timing *timing)
{
    uint64_t whole =
        timing->squares >= 0 && timing->squares < 0x1p63 ? (uint64_t)timing->squares : 0;

    *field = (double)whole == timing->squares ? whole - least_squares(timing) + 1 : 0;
    if (*field++ == 0)
        memcpy(field++, &timing->squares, sizeof *field);
    return field;
}

/* One or two calls are told in full by the shortest and the longest. */
static uint64_t *add_timing(uint64_t *field, const Timing *timing)
{
    uint64_t count = (uint64_t)timing->count, min = (uint64_t)timing->min;
    uint64_t max = (uint64_t)timing->max;

    *field++ = count;
    *field++ = min;
    if (count > 1)
        *field++ = max - min;
    if (count <= 2)
        return field;
    *field++ = (uint64_t)timing->sum - max - (count - 1) * min;
    return add_squares(field, timing);
}

static uint64_t *add_value(uint64_t *field, LogValue value, const Timing *timing)
{
    /* The reader works out the sum of one or two calls, and a caller's may be rounded otherwise. */
    uint64_t sum = timing->count > 2
                       ? (uint64_t)timing->sum
                       : (uint64_t)timing->min + (timing->count == 2 ? (uint64_t)timing->max : 0);
    unsigned source = value.value == timing->count                      ? VALUE_IS_COUNT
                      : value.value > 0 && (uint64_t)value.value == sum ? VALUE_IS_SUM
                                                                        : VALUE_FOLLOWS;

    *field++ = (uint64_t)value.metric * VALUE_SOURCES + source;
    if (source == VALUE_FOLLOWS)
        *field++ = with_sign(value.value);
    return field;
}

void log_sample(LogWriter *log, LogSample where, const LogValue *values, size_t count,
                const Timing *timing)
{
    uint64_t fields[MOST_FIELDS], *field = fields;
    bool timed = timing && timing->count > 0;

    if (where.duration > 0)
        PUT(log, RECORD_STRETCH, (uint64_t)where.duration);
    *field++ = (where.is_timely ? FLAG_TIMELY : 0U) | (where.idle ? FLAG_IDLE : 0U) |
               (where.baseline ? FLAG_BASELINE : 0U) | (timed ? FLAG_TIMING : 0U) |
               (unsigned)where.activity << ACTIVITY_SHIFT;
    *field++ = where.period;
    *field++ = where.thread;
    *field++ = time_step(log, where.time);
    *field++ = step(&log->bases.stack, where.stack);
    *field++ = where.type;
    if (timed)
        field = add_timing(field, timing);
    for (size_t i = 0; i < count && i < MOST_VALUES; i++)
        if (values[i].value)
            field = add_value(field, values[i], timed ? timing : &(Timing){ 0 });
    put_fields(log, RECORD_SAMPLE, fields, (size_t)(field - fields));
}

void log_variance(LogWriter *log, LogId metric, double variance, EstimateScope scope)
{
    uint64_t bits;

    memcpy(&bits, &variance, sizeof bits);
    if (variance != 0)
        PUT(log, RECORD_VARIANCE, metric, scope, __builtin_bswap64(bits));
}

void log_labels(LogWriter *log, Slice labels)
{
    if (labels.length)
        PUT(log, RECORD_LABELS, log_string(log, labels));
}

void log_bins(LogWriter *log, Bins bins)
{
    for (size_t next = 0; next < bins.count;) {
        uint64_t fields[MOST_FIELDS];
        size_t used = 0;

        for (unsigned bucket = 0; next < bins.count && used + MOST_BIN_FIELDS <= MOST_FIELDS;)
            used += bin_fields(bins.items[next++], &bucket, fields + used);
        put_fields(log, RECORD_BINS, fields, used);
    }
}

void log_inner_bins(LogWriter *log, Slice fields)
{
    log_route(log, RECORD_INNER_BINS, fields);
}

void log_call_part(LogWriter *log, LogId stack, int64_t self, const Timing *timing)
{
    uint64_t fields[MOST_FIELDS] = { step(&log->bases.stack, stack), (uint64_t)self };

    put_fields(log, RECORD_CALL_PART, fields, (size_t)(add_timing(fields + 2, timing) - fields));
}

void log_kept_call(LogWriter *log, LogKeptCall call)
{
    LogSpan span = call.span;

    PUT(log, RECORD_KEPT_CALL, span.thread, step(&log->bases.stack, span.stack),
        time_step(log, span.end), (uint64_t)span.end - (uint64_t)span.start, call.period,
        call.parts, call.most,
        (call.serves_request ? KEPT_SERVES_REQUEST : 0U) | (call.is_cut ? KEPT_IS_CUT : 0U));
}

void log_edge(LogWriter *log, LogEdge edge, LogValue value)
{
    PUT(log, RECORD_EDGE, edge.caller, edge.callee, value.metric, with_sign(value.value),
        edge.baseline);
}

void log_span(LogWriter *log, LogSpan span)
{
    PUT(log, RECORD_SPAN, span.thread, step(&log->bases.stack, span.stack),
        time_step(log, span.end), (uint64_t)span.end - (uint64_t)span.start);
}

LongestEvent log_take_longest(LogWriter *log, EventKind kind)
{
    LongestEvent longest = log->longest[kind];

    log->longest[kind] = (LongestEvent){ 0 };
    return longest;
}

void log_event(LogWriter *log, LogEvent event)
{
    int64_t duration = event.count > 1 ? event.longest : event.duration;

    if (duration > log->longest[event.kind].duration && !slice_ends(event.name, "forced by prowl"))
        log->longest[event.kind] = (LongestEvent){ event.time, duration };
    PUT(log, RECORD_EVENT, event.kind, event.unit, event.period, event.thread,
        log_string(log, event.name), time_step(log, event.time), with_sign(event.duration),
        with_sign(event.value), event.stack, with_sign(event.count), with_sign(event.longest));
}

void log_lifetime(LogWriter *log, LogLifetime lifetime)
{
    PUT(log, RECORD_LIFETIME, lifetime.type, lifetime.stack, lifetime.fate, lifetime.estimated,
        with_sign(lifetime.objects), with_sign(lifetime.bytes), with_sign(lifetime.age_collections),
        with_sign(lifetime.age_time));
}

void log_snapshot_begin(LogWriter *log, int64_t time, uint16_t period, bool baseline)
{
    PUT(log, RECORD_SNAPSHOT, time_step(log, time), period, baseline);
}

void log_object(LogWriter *log, LogObject object)
{
    PUT(log, RECORD_OBJECT, step(&log->bases.address, object.address), object.size, object.type,
        object.birth, object.identity);
}

void log_reference(LogWriter *log, uint64_t target, LogId field)
{
    PUT(log, RECORD_REFERENCE, zigzag(target - log->bases.address), field);
}

void log_root(LogWriter *log, uint64_t address, RootKind kind, LogId name)
{
    PUT(log, RECORD_ROOT, address, kind, name);
}

void log_snapshot_end(LogWriter *log)
{
    PUT(log, RECORD_SNAPSHOT_END, 0);
}

void log_period(LogWriter *log, uint16_t number, int64_t start, int64_t end, Slice cause)
{
    PUT(log, RECORD_PERIOD, number, with_sign(start), with_sign(end), log_string(log, cause));
}

void log_fact(LogWriter *log, const char *key, Slice value)
{
    PUT(log, RECORD_FACT, log_string(log, slice_of(key)), log_string(log, value));
}

void log_warning(LogWriter *log, Slice text)
{
    PUT(log, RECORD_WARNING, log_string(log, text));
}

void log_ending(LogWriter *log, ProgramEnding ending)
{
    PUT(log, RECORD_ENDING, ending.kind, (uint64_t)ending.code);
}

void log_process(LogWriter *log, LogProcess process)
{
    LogId program = log_string(log, process.program), command = log_string(log, process.command);

    PUT(log, RECORD_PROCESS, process.pid, process.parent, with_sign(process.start),
        with_sign(process.end), program, command, process.ending.kind,
        (uint64_t)process.ending.code);
}

void log_traits(LogWriter *log, LogTraits traits)
{
    PUT(log, RECORD_TRAITS, with_sign(traits.start), with_sign(traits.end),
        with_sign(traits.resolution), with_sign(traits.shortest_span), traits.clock_unit,
        traits.estimated, traits.damaged);
}

void log_put_close(LogWriter *log, int64_t time)
{
    PUT(log, RECORD_CLOSE, with_sign(time));
}

void log_end(LogWriter *log)
{
    PUT(log, RECORD_END, 0);
}
