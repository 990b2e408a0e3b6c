/* The writer's insides, shared by the files that implement it. */
#ifndef PROWL_LOG_WRITER_STATE_H
#define PROWL_LOG_WRITER_STATE_H

#include <limits.h>
#include <stddef.h>
#include <sys/types.h>
#include <zlib.h>

#include "log/format.h"
#include "log/held.h"
#include "log/writer.h"
#include "util/cursor.h"
#include "util/region.h"

typedef struct {
    Region bytes, slots;
    size_t used, capacity;
    LogId count;
} StringTable;

/* The id of `text`, which is count + 1 if it is new; 0 if memory has run out. */
LogId string_table_intern(StringTable *table, Slice text);
void string_table_free(StringTable *table);

typedef struct {
    int fd;
    dev_t device;
    ino_t inode;
    char path[PATH_MAX];
} LogFile;

/* The first two return 0 or an errno. */
int log_file_open(LogFile *file, const char *path);
int log_file_append(void *context, Slice chunk);
void log_file_close(LogFile *file);

enum { MOST_VALUES = 64, REPEATED_NAME_BYTES = 64 };

/* A metric that the next chunk will repeat. */
typedef struct {
    LogId id;
    LogMetric metric; /* its name lies below */
    char name[REPEATED_NAME_BYTES];
} FreshMetric;

enum { DEFLATE_STATE_BYTES = 512 << 10 };

/* Large, but pages that are never touched cost nothing. */
struct LogWriter {
    int (*write)(void *context, Slice chunk);
    void *context;
    int error;
    uint64_t stream;
    uint32_t sequence;
    uint16_t version;
    bool only_spans; /* among the pending records */

    StringTable strings;
    LogId defined[RECORD_KINDS], written[RECORD_KINDS]; /* these differ by what is held */
    FreshMetric fresh_metrics[MOST_VALUES];
    size_t fresh_count;
    LogBases bases;
    LogBases settled_bases; /* without the steps of a record that is still being made */
    LogBases written_bases; /* as the reader will have them */
    HeldRecords held;
    LongestEvent longest[EVENT_KINDS];

    z_stream deflater;
    size_t deflate_state_used, pending;
    LogFile file;
    _Alignas(max_align_t) uint8_t deflate_state[DEFLATE_STATE_BYTES];
    uint8_t records[CHUNK_MOST_BYTES];
    uint8_t columns[CHUNK_MOST_BYTES];
    uint8_t chunk[HEADER_BYTES + CHUNK_MOST_BYTES];
};

enum { MOST_FIELDS = 16 + 2 * MOST_VALUES };

/* `body` has room for VARINT_MOST_BYTES a field. */
static inline Slice encode_fields(uint8_t *body, const uint64_t *fields, size_t count)
{
    uint8_t *at = body;

    /* The reader takes missing fields as zero. */
    while (count && fields[count - 1] == 0)
        count--;
    for (size_t i = 0; i < count; i++)
        at = put_varint(at, fields[i]);
    return (Slice){ (const char *)body, (size_t)(at - body) };
}

/* `body` is no longer than a name may be. */
void log_put_record(LogWriter *log, RecordKind kind, Slice body);
/* Appends records that are encoded already. */
void log_put_records(LogWriter *log, Slice records);

/* Like log_flush, but leaves what is held alone. */
void log_end_chunk(LogWriter *log);

/* Writes or holds a record whose steps are taken. Returns the id that it defines, if it does. */
LogId log_route(LogWriter *log, RecordKind kind, Slice body);
void log_put_close(LogWriter *log, int64_t time);

/* `out` needs room for the records, and a number for each column. Tells where in it each ends. */
void records_to_columns(Slice records, uint8_t *out, size_t ends[COLUMNS]);

#endif
