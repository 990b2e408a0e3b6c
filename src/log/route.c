/* Sends each record to the next chunk, or holds it back for --lookback. */
#include <errno.h>

#include "log/writer_state.h"
#include "util/clock.h"

/* Begins each later chunk, so that a reader can go on from there if one before it is lost. */
static void put_resume(LogWriter *log)
{
    const LogId *defined = log->written;
    const uint64_t fields[] = {
        log->written_bases.time, log->written_bases.stack, log->written_bases.address,
        defined[RECORD_STRING],  defined[RECORD_MODULE],   defined[RECORD_FUNCTION],
        defined[RECORD_STACK],   defined[RECORD_THREAD],   defined[RECORD_TYPE],
        defined[RECORD_METRIC],
    };
    uint8_t body[sizeof fields / sizeof *fields * VARINT_MOST_BYTES];

    log_put_record(log, RECORD_RESUME, encode_fields(body, fields, sizeof fields / sizeof *fields));
}

/* Without its metric no later value has a meaning, so no one chunk may take it along. */
static void repeat_fresh_metrics(LogWriter *log)
{
    for (size_t i = 0; i < log->fresh_count; i++) {
        LogMetric metric = log->fresh_metrics[i].metric;
        uint64_t fields[MOST_FIELDS] = {
            log->fresh_metrics[i].id, metric.unit,       metric.role,
            metric.decimals,          metric.is_default, metric.partial
        };
        uint8_t body[MOST_FIELDS * VARINT_MOST_BYTES];
        size_t count = 6;

        for (size_t at = 0; at < metric.name.length; at++)
            fields[count++] = (uint8_t)metric.name.data[at];
        log_put_record(log, RECORD_METRIC_AGAIN, encode_fields(body, fields, count));
    }
    log->fresh_count = 0;
}

/* Only the beginning of a chunk can tell the reader other bases than it has. */
static void write_from(LogWriter *log, LogBases bases)
{
    if (memcmp(&bases, &log->written_bases, sizeof bases) != 0)
        log_end_chunk(log);
    log->written_bases = bases;
    if (!log->sequence || log->pending)
        return;
    put_resume(log);
    if (log->held.names_used == 0)
        repeat_fresh_metrics(log);
}

static void write_record(LogWriter *log, RecordKind kind, Slice body, LogBases before)
{
    write_from(log, before);
    log_put_record(log, kind, body);
    log->written[kind]++;
}

static void write_held_names(LogWriter *log)
{
    Cursor names = cursor_over((Slice){ log->held.names.data, log->held.names_used });

    while (cursor_left(&names)) {
        RecordKind kind = (RecordKind)cursor_varint(&names);
        uint64_t length = cursor_varint(&names);

        write_record(log, kind, cursor_bytes(&names, length), log->written_bases);
    }
    log->held.names_used = 0;
}

static bool is_name(RecordKind kind)
{
    return kind <= RECORD_METRIC || kind == RECORD_FACT;
}

static bool is_never_held(RecordKind kind)
{
    return (kind >= RECORD_SNAPSHOT && kind <= RECORD_ENDING && kind != RECORD_FACT);
}

LogId log_route(LogWriter *log, RecordKind kind, Slice body)
{
    HeldRecords *held = &log->held;

    if (!held->span || is_never_held(kind)) {
        if (held->names_used)
            write_held_names(log);
        write_record(log, kind, body, log->settled_bases);
        if (kind != RECORD_STRING)
            log->written_bases = log->bases;
    } else if (is_name(kind)
                   ? !held_add_name(held, kind, body)
                   : !held_add_measurement(held, kind, body, log->settled_bases, log->bases)) {
        log->error = ENOMEM;
    }

    /* A string may come while another record is still being made. */
    if (kind != RECORD_STRING)
        log->settled_bases = log->bases;
    return ++log->defined[kind];
}

void log_hold(LogWriter *log, int64_t span)
{
    log->held.span = span;
}

void log_release(LogWriter *log, int64_t since)
{
    if (!log->held.span)
        return;
    held_drop_before(&log->held, since);
    write_held_names(log);
    for (const HeldRun *run; (run = held_take(&log->held));) {
        write_from(log, run->first);
        log_put_records(log, (Slice){ (const char *)(run + 1), run->length });
        log->written_bases = run->last;
    }
    held_free(&log->held);
}

bool log_flush(LogWriter *log)
{
    if (log->held.span)
        held_drop_before(&log->held, clock_now() - log->held.span);
    log_end_chunk(log);
    return !log->error;
}
