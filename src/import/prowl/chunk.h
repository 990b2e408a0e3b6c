/* Finds the chunks among a log's bytes. */
#ifndef PROWL_IMPORT_PROWL_CHUNK_H
#define PROWL_IMPORT_PROWL_CHUNK_H

#include "util/slice.h"

typedef enum {
    CHUNK_WHOLE,
    CHUNK_UNFINISHED, /* more bytes are needed to tell */
    CHUNK_DAMAGED,
} ChunkState;

typedef struct {
    uint16_t version, kind;
    uint64_t stream;
    uint32_t sequence, plain_bytes;
    Slice payload;
    size_t length; /* of the chunk, or of the damage before the next one */
} Chunk;

/* Looks at the front of `bytes`. */
ChunkState chunk_scan(Slice bytes, Chunk *chunk);

/* `out` has room for the chunk's plain_bytes. */
bool chunk_inflate(const Chunk *chunk, char *out);

#endif
