#include "import/prowl/chunk.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "log/format.h"
#include "util/cursor.h"

static uint64_t header_field(Slice header, size_t offset, size_t size)
{
    Cursor cursor = cursor_over(slice_tail(header, offset));

    return cursor_fixed(&cursor, size);
}

static uint64_t checksum(Slice bytes)
{
    return crc32_gzip_refl(0, (const uint8_t *)bytes.data, bytes.length);
}

static bool starts_with_header(Slice bytes)
{
    return bytes.length >= HEADER_BYTES && slice_starts(bytes, LOG_MAGIC) &&
           checksum(slice_head(bytes, HEADER_CRC)) == header_field(bytes, HEADER_CRC, 4) &&
           header_field(bytes, HEADER_STORED, 4) <= CHUNK_MOST_BYTES &&
           header_field(bytes, HEADER_PLAIN, 4) <= CHUNK_MOST_BYTES;
}

/* The first sound header that begins after byte 0 and before `limit`. */
static size_t next_header(Slice bytes, size_t limit)
{
    const char *end = bytes.data + slice_head(bytes, limit).length;
    const unsigned char first = (unsigned char)LOG_MAGIC[0];

    for (const char *at = bytes.data + 1; (at = memchr(at, first, (size_t)(end - at))); at++)
        if (starts_with_header(slice_tail(bytes, (size_t)(at - bytes.data))))
            return (size_t)(at - bytes.data);
    return SLICE_NOT_FOUND;
}

/* Leaves the last bytes alone, since a header may be beginning there. */
static ChunkState skip_damage(Slice bytes, Chunk *chunk)
{
    size_t next = next_header(bytes, bytes.length);

    chunk->length = next != SLICE_NOT_FOUND ? next : bytes.length - (HEADER_BYTES - 1);
    return CHUNK_DAMAGED;
}

ChunkState chunk_scan(Slice bytes, Chunk *chunk)
{
    if (bytes.length < HEADER_BYTES)
        return CHUNK_UNFINISHED;
    if (!starts_with_header(bytes))
        return skip_damage(bytes, chunk);

    /* A killed writer leaves half a chunk, and the other streams carry on inside its length. */
    size_t length = HEADER_BYTES + header_field(bytes, HEADER_STORED, 4);
    chunk->length = next_header(bytes, length);
    if (chunk->length != SLICE_NOT_FOUND)
        return CHUNK_DAMAGED;
    if (bytes.length < length)
        return CHUNK_UNFINISHED;

    *chunk = (Chunk){
        .version = (uint16_t)header_field(bytes, HEADER_VERSION, 2),
        .kind = (uint16_t)header_field(bytes, HEADER_KIND, 2),
        .stream = header_field(bytes, HEADER_STREAM, 8),
        .sequence = (uint32_t)header_field(bytes, HEADER_SEQUENCE, 4),
        .plain_bytes = (uint32_t)header_field(bytes, HEADER_PLAIN, 4),
        .payload = slice_tail(slice_head(bytes, length), HEADER_BYTES),
        .length = length,
    };
    return checksum(chunk->payload) == header_field(bytes, HEADER_PAYLOAD_CRC, 4)
               ? CHUNK_WHOLE
               : skip_damage(bytes, chunk);
}

bool chunk_inflate(const Chunk *chunk, char *out)
{
    struct inflate_state inflater;

    isal_inflate_init(&inflater);
    inflater.next_in = (uint8_t *)chunk->payload.data;
    inflater.avail_in = (uint32_t)chunk->payload.length;
    inflater.next_out = (uint8_t *)out;
    inflater.avail_out = chunk->plain_bytes;
    return isal_inflate_stateless(&inflater) == ISAL_DECOMP_OK && inflater.avail_out == 0;
}
