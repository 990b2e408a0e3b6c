/*
 * One chunk of a flight recording: a header, then events. Metadata events declare the types, and
 * checkpoint events fill pools of values, to which others refer by keys that may point forwards.
 */
#ifndef PROWL_JVM_CHUNK_H
#define PROWL_JVM_CHUNK_H

#include "jvm/types.h"
#include "util/dictionary.h"

enum { JFR_HEADER_BYTES = 68, JFR_MOST_CHUNK_BYTES = INT32_MAX };

typedef struct {
    unsigned version;
    uint64_t size, metadata; /* offsets; a chunk that is being written may have neither yet */
    int64_t start;           /* nanoseconds since 1970 */
    uint64_t start_ticks, ticks_per_second;
    bool is_finished, is_changing;
} JfrHeader;

/* False unless the bytes start with one. */
bool jfr_header(Slice bytes, JfrHeader *header);

/* All zeros is one of which nothing has been read. */
typedef struct {
    JfrHeader header;
    Slice bytes;
    JfrTypes types;
    Dictionary pools; /* offsets, by type and key */
    size_t pooled, next_event;
} JfrChunk;

/* Without a type it is absent, and so are all its fields. */
typedef struct {
    const JfrType *type;
    Cursor at;
} JfrValue;

void jfr_chunk_free(JfrChunk *chunk);

/* Borrows the chunk's bytes, which may have grown since the last call. False for damage. */
bool jfr_chunk_take(JfrChunk *chunk, JfrHeader header, Slice bytes);

/* Each event once, and in no order of time. False after the last so far. */
bool jfr_next_event(JfrChunk *chunk, JfrValue *event);

/* A key is looked up. */
JfrValue jfr_field(JfrChunk *chunk, JfrValue record, const char *name);

/* Returns the length of an array of records, and sets `first`. */
uint64_t jfr_array(JfrChunk *chunk, JfrValue record, const char *name, JfrValue *first);

/* Of a field; 0 or nothing if it is absent. A symbol is text too. */
uint64_t jfr_number(JfrChunk *chunk, JfrValue record, const char *name);
void jfr_add_text(JfrChunk *chunk, JfrValue record, const char *name, Text *text);

/* Tells the values of one chunk apart. */
static inline uint64_t jfr_identity(const JfrChunk *chunk, JfrValue value)
{
    return value.type ? (uint64_t)((const char *)value.at.at - chunk->bytes.data) : 0;
}

#endif
