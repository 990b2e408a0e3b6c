/* The records of perf.data: the kernel's, and after those perf's own. */
#ifndef PROWL_IMPORT_PERF_RECORD_H
#define PROWL_IMPORT_PERF_RECORD_H

#include <linux/perf_event.h>

#include "util/cursor.h"

enum {
    RECORD_FIRST_OF_PERFS = 64,
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_END_OF_ROUND = 68,
    RECORD_TRACE_INFO = 70,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_ALIGNED = 83,
};

enum { LONGEST_RECORD = UINT16_MAX };

typedef struct {
    uint32_t type;
    uint16_t misc;
    uint16_t length; /* with its header; 0 if there is no whole record */
    Cursor body;
} PerfRecord;

/* The one that `bytes` begin with. */
static inline PerfRecord first_record(Slice bytes)
{
    struct perf_event_header header;

    if (bytes.length < sizeof header)
        return (PerfRecord){ 0 };
    memcpy(&header, bytes.data, sizeof header);
    if (header.size < sizeof header || header.size > bytes.length)
        return (PerfRecord){ 0 };
    return (PerfRecord){ header.type, header.misc, header.size,
                         cursor_over(slice_tail(slice_head(bytes, header.size), sizeof header)) };
}

/* How far it is to the next: the descriptions of tracepoints follow their record, outside it. */
static inline uint64_t record_extent(PerfRecord record)
{
    return record.length +
           (record.type == RECORD_TRACING_DATA ? (uint64_t)cursor_u32(&record.body) : 0);
}

/* Up to a NUL. */
static inline Slice padded_text(Slice bytes)
{
    return (Slice){ bytes.data, strnlen(bytes.data, bytes.length) };
}

#endif
