/* A writer's life, and the packing of its records into chunks. */
#include <errno.h>
#include <unistd.h>

#include "log/writer_state.h"
#include "util/clock.h"

enum { FLUSH_BYTES = 128 << 10, RAW_DEFLATE_WINDOW = -15, DEFLATE_MEMORY_LEVEL = 8 };

static void *take_deflate_state(void *context, unsigned count, unsigned size)
{
    LogWriter *log = context;
    size_t alignment = _Alignof(max_align_t), start = log->deflate_state_used;
    size_t bytes = ((size_t)count * size + alignment - 1) / alignment * alignment;

    if (bytes > sizeof log->deflate_state - start)
        return NULL;
    log->deflate_state_used += bytes;
    return log->deflate_state + start;
}

static void keep_deflate_state(void *context, void *block)
{
    (void)context;
    (void)block;
}

static LogWriter *writer_new(int level)
{
    Region region = { 0 };

    if (!region_reserve(&region, sizeof(LogWriter)))
        return NULL;

    LogWriter *log = region.data;
    log->file.fd = -1;
    log->deflater =
        (z_stream){ .zalloc = take_deflate_state, .zfree = keep_deflate_state, .opaque = log };
    if (deflateInit2(&log->deflater, level, Z_DEFLATED, RAW_DEFLATE_WINDOW, DEFLATE_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        log->error = ENOMEM;
    return log;
}

LogWriter *log_open(const char *path)
{
    LogWriter *log = writer_new(Z_BEST_SPEED);

    if (!log)
        return NULL;

    int error = log_file_open(&log->file, path);
    if (error) {
        log_discard(log);
        errno = error;
        return NULL;
    }
    log->version = VERSION_ROWS;
    log->write = log_file_append;
    log->context = &log->file;
    /* A pid alone would repeat after an exec. */
    log->stream = (uint64_t)getpid() << 42 ^ (uint64_t)clock_now();
    return log;
}

LogWriter *log_open_sink(int (*write)(void *context, Slice chunk), void *context)
{
    LogWriter *log = writer_new(Z_DEFAULT_COMPRESSION);

    if (log) {
        log->version = VERSION_COLUMNS;
        log->write = write;
        log->context = context;
        log->stream = SAVED_STREAM;
    }
    return log;
}

LogWriter *log_open_pipe(int (*write)(void *context, Slice chunk), void *context)
{
    LogWriter *log = writer_new(Z_NO_COMPRESSION);

    if (log) {
        log->version = VERSION_ROWS;
        log->write = write;
        log->context = context;
        log->stream = SAVED_STREAM + 1;
    }
    return log;
}

static void put_fixed(uint8_t *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static void put_header(LogWriter *log)
{
    uint8_t *header = log->chunk;
    uint32_t stored = (uint32_t)log->deflater.total_out;

    memcpy(header, LOG_MAGIC, LOG_MAGIC_BYTES);
    put_fixed(header + HEADER_VERSION, log->version, 2);
    put_fixed(header + HEADER_KIND, log->only_spans ? CHUNK_SPANS : CHUNK_RECORDS, 2);
    put_fixed(header + HEADER_STREAM, log->stream, 8);
    put_fixed(header + HEADER_SEQUENCE, log->sequence++, 4);
    put_fixed(header + HEADER_STORED, stored, 4);
    put_fixed(header + HEADER_PLAIN, log->deflater.total_in, 4);
    put_fixed(header + HEADER_PAYLOAD_CRC, crc32(0, header + HEADER_BYTES, stored), 4);
    put_fixed(header + HEADER_CRC, crc32(0, header, HEADER_CRC), 4);
}

static bool deflate_rows(LogWriter *log)
{
    log->deflater.next_in = log->records;
    log->deflater.avail_in = (unsigned)log->pending;
    return deflate(&log->deflater, Z_FINISH) == Z_STREAM_END;
}

/* Each column is a block of its own, so that it gets codes that suit it. */
static bool deflate_columns(LogWriter *log)
{
    size_t ends[COLUMNS];

    records_to_columns((Slice){ (const char *)log->records, log->pending }, log->columns, ends);
    log->deflater.next_in = log->columns;
    for (size_t i = 0; i < COLUMNS; i++) {
        log->deflater.avail_in = (unsigned)(ends[i] - log->deflater.total_in);
        deflate(&log->deflater, Z_BLOCK);
    }
    return deflate(&log->deflater, Z_FINISH) == Z_STREAM_END;
}

static int write_chunk(LogWriter *log)
{
    z_stream *deflater = &log->deflater;

    deflateReset(deflater);
    deflater->next_out = log->chunk + HEADER_BYTES;
    deflater->avail_out = CHUNK_MOST_BYTES;
    if (!(log->version == VERSION_COLUMNS ? deflate_columns(log) : deflate_rows(log)))
        return EOVERFLOW;
    put_header(log);
    return log->write(log->context,
                      (Slice){ (const char *)log->chunk, HEADER_BYTES + deflater->total_out });
}

void log_end_chunk(LogWriter *log)
{
    int programs_errno = errno;

    if (log->pending && !log->error)
        log->error = write_chunk(log);
    log->pending = 0;
    errno = programs_errno;
}

void log_put_record(LogWriter *log, RecordKind kind, Slice body)
{
    uint8_t *at = put_varint(put_varint(log->records + log->pending, kind), body.length);

    memcpy(at, body.data, body.length);
    log->only_spans = log->version == VERSION_COLUMNS &&
                      (kind == RECORD_RESUME || (kind == RECORD_SPAN && log->only_spans));
    log->pending = (size_t)(at - log->records) + body.length;
    if (log->pending >= FLUSH_BYTES)
        log_end_chunk(log);
}

void log_put_records(LogWriter *log, Slice records)
{
    memcpy(log->records + log->pending, records.data, records.length);
    log->pending += records.length;
    if (log->pending >= FLUSH_BYTES)
        log_end_chunk(log);
}

size_t log_room_in_chunk(const LogWriter *log)
{
    return FLUSH_BYTES - log->pending;
}

int log_error(const LogWriter *log)
{
    return log->error;
}

int log_close(LogWriter *log)
{
    if (!log)
        return 0;
    if (log->sequence || log->pending)
        log_put_close(log, log->stream == SAVED_STREAM ? 0 : clock_now());
    log_flush(log);

    int error = log->error;
    log_discard(log);
    return error;
}

void log_discard(LogWriter *log)
{
    if (!log)
        return;
    log_file_close(&log->file);
    string_table_free(&log->strings);
    held_free(&log->held);
    region_free(&(Region){ log, sizeof *log });
}
