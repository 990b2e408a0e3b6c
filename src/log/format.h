/* The layout of a .prowl log, which docs/log-format.md describes. Never renumber. */
#ifndef PROWL_LOG_FORMAT_H
#define PROWL_LOG_FORMAT_H

#include "util/buckets.h"
#include "util/cursor.h"
#include "util/terms.h"

#define LOG_MAGIC "\x8fPWL"

enum { LOG_MAGIC_BYTES = 4 };

/* The versions differ in how a chunk lays out its records. Recorders write rows, which is cheap. */
enum { VERSION_ROWS = 1, VERSION_COLUMNS = 2, LOG_VERSION = VERSION_COLUMNS };

/* Where the fields of a chunk's header lie. Integers are little-endian. */
enum {
    HEADER_VERSION = 4,      /* 2 bytes */
    HEADER_KIND = 6,         /* 2 */
    HEADER_STREAM = 8,       /* 8 */
    HEADER_SEQUENCE = 16,    /* 4: counts the stream's chunks from 0 */
    HEADER_STORED = 20,      /* 4: bytes that follow the header */
    HEADER_PLAIN = 24,       /* 4: what they inflate to */
    HEADER_PAYLOAD_CRC = 28, /* 4: of the stored bytes */
    HEADER_CRC = 32,         /* 4: of the header up to here */
    HEADER_BYTES = 36,
};

/* The second holds records too, but only spans, so a reader that wants none can pass over it. */
enum { CHUNK_RECORDS = 1, CHUNK_SPANS };

/* The stream of a saved profile, which is the same so that equal content gives equal bytes. */
enum { SAVED_STREAM = 0 };

/* Bounds both the stored and the plain size. */
enum { CHUNK_MOST_BYTES = 2 << 20 };

typedef enum {
    RECORD_STRING,
    RECORD_MODULE,
    RECORD_FUNCTION,
    RECORD_STACK,
    RECORD_THREAD,
    RECORD_THREAD_NAME,
    RECORD_TYPE,
    RECORD_METRIC,
    RECORD_SAMPLE,
    RECORD_EDGE,
    RECORD_SPAN,
    RECORD_EVENT,
    RECORD_LIFETIME,
    RECORD_SNAPSHOT,
    RECORD_OBJECT,
    RECORD_REFERENCE,
    RECORD_ROOT,
    RECORD_SNAPSHOT_END,
    RECORD_PERIOD,
    RECORD_FACT,
    RECORD_WARNING,
    RECORD_TRAITS,
    RECORD_CLAIM,
    RECORD_CLOSE,
    RECORD_END,
    RECORD_RESUME,
    RECORD_ENDING,
    RECORD_VARIANCE,
    RECORD_LABELS,
    RECORD_METRIC_AGAIN,
    RECORD_BINS,
    RECORD_CALL_PART,
    RECORD_KEPT_CALL,
    RECORD_STRETCH,
    RECORD_PROCESS,
    RECORD_INNER_BINS,
    RECORD_KINDS
} RecordKind;

enum { COLUMN_KINDS, COLUMN_COUNTS, COLUMN_TEXTS, COLUMN_FIELDS, COLUMNS = COLUMN_FIELDS + 16 };

/* The last column takes all further fields. */
static inline size_t column_of_field(size_t index)
{
    return index < COLUMNS - COLUMN_FIELDS ? COLUMN_FIELDS + index : COLUMNS - 1;
}

enum { FLAG_IDLE = 1, FLAG_BASELINE = 2, FLAG_TIMING = 4, FLAG_TIMELY = 128 };

/* A ThreadActivity lies between the flags. */
enum { ACTIVITY_SHIFT = 3, ACTIVITY_MASK = 15 };

/*
 * A bin is its distance from the one before times this, plus its count; or 0, and then the count.
 */
enum { BIN_SMALL_COUNTS = 4, MOST_BIN_FIELDS = 2 };

/* Returns how many fields it takes, and moves `bucket` on to the bin's. */
static inline size_t bin_fields(Bin bin, unsigned *bucket, uint64_t fields[MOST_BIN_FIELDS])
{
    bool is_small = bin_count(bin) < BIN_SMALL_COUNTS;

    fields[0] = (bin_bucket(bin) - *bucket) * BIN_SMALL_COUNTS + (is_small ? bin_count(bin) : 0);
    fields[1] = bin_count(bin);
    *bucket = bin_bucket(bin);
    return is_small ? 1 : 2;
}

enum { KEPT_SERVES_REQUEST = 1, KEPT_IS_CUT = 2 };

/* The low bits of a sample's metric field. A value often repeats a figure of the timing. */
enum { VALUE_FOLLOWS, VALUE_IS_COUNT, VALUE_IS_SUM, VALUE_SOURCES = 4 };

/*
 * The least that the squares of three or more durations can add up to, which is with all but the
 * shortest and longest as equal as can be. Only the excess is stored. It may wrap.
 */
static inline uint64_t least_squares(const Timing *timing)
{
    uint64_t min = (uint64_t)timing->min, max = (uint64_t)timing->max;
    uint64_t others = (uint64_t)timing->count - 2, rest = (uint64_t)timing->sum - min - max;
    uint64_t each = rest / others;

    return min * min + max * max + others * each * each + rest % others * (2 * each + 1);
}

/* The call that is neither the shortest nor the longest of three. It may wrap. */
static inline int64_t third_call(const Timing *timing)
{
    return (int64_t)((uint64_t)timing->sum - (uint64_t)timing->min - (uint64_t)timing->max);
}

/* The fields that are stored as a difference from the one before. Zero at a stream's start. */
typedef struct {
    uint64_t time, stack, address;
} LogBases;

#endif
