/*
 * The container of perf.data: what it says of its events and machine, and its records in order of
 * time. A file has a header with sections; what perf writes to a pipe has records for the same.
 */
#ifndef PROWL_IMPORT_PERF_FILE_H
#define PROWL_IMPORT_PERF_FILE_H

#include <linux/perf_event.h>

#include "import/import.h"
#include "util/cursor.h"
#include "util/dictionary.h"

typedef struct {
    struct perf_event_attr attr;
    Slice name;
} FileEvent;

typedef struct {
    uint64_t time;
    const uint8_t *start; /* of its header; it is whole */
} FileRecord;

typedef struct {
    Builder *out;
    ARRAY(FileEvent) events;
    Map event_numbers; /* from 1, by id */
    ARRAY(FileRecord) records;
    Dictionary build_id_numbers; /* from 1, by path */
    ARRAY(Slice) build_ids;
    Slice command, host, release, processor;
    bool is_folder;  /* its samples are in files beside it */
    bool needs_perf; /* it holds what only perf can decode */
    bool is_damaged;
    ARRAY(Text) buffers; /* that records point into */
    size_t held_bytes;
} PerfFile;

/* Set `out` and zero the rest. `bytes` must last. `path` may be NULL. Free it either way. */
bool perf_file_read(PerfFile *file, Slice bytes, const char *path, Error *err);
void perf_file_free(PerfFile *file);

/* Empty if it is not known. */
Slice perf_file_build_id(PerfFile *file, Slice path);

typedef struct {
    uint32_t type;
    uint16_t misc;
    Cursor body;
} OpenRecord;

static inline OpenRecord record_open(const uint8_t *start)
{
    struct perf_event_header header;

    memcpy(&header, start, sizeof header);
    return (OpenRecord){ header.type,
                         header.misc,
                         { start + sizeof header, start + header.size, false } };
}

static inline uint64_t take_word64(Cursor *cursor)
{
    uint64_t value = 0;
    Slice bytes = cursor_bytes(cursor, sizeof value);

    if (bytes.length)
        memcpy(&value, bytes.data, sizeof value);
    return value;
}

/* Up to a NUL. */
static inline Slice padded_text(Slice bytes)
{
    return (Slice){ bytes.data, strnlen(bytes.data, bytes.length) };
}

/* The one that a record belongs to. There is at least one. */
const FileEvent *event_of_record(const PerfFile *file, OpenRecord record);

#endif
