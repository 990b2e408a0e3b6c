/* Decodes binary fields. Reading past the end gives zeros and sets `overrun`: check it once. */
#ifndef PROWL_UTIL_CURSOR_H
#define PROWL_UTIL_CURSOR_H

#include "util/slice.h"

typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} Cursor;

static inline Cursor cursor_over(Slice bytes)
{
    const uint8_t *start = (const uint8_t *)bytes.data;

    return (Cursor){ start, start + bytes.length, false };
}

static inline size_t cursor_left(const Cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

static inline Slice cursor_bytes(Cursor *cursor, uint64_t count)
{
    if (count > cursor_left(cursor)) {
        cursor->at = cursor->end;
        cursor->overrun = true;
        return (Slice){ "", 0 };
    }
    cursor->at += count;
    return (Slice){ (const char *)cursor->at - count, count };
}

/* A little-endian integer of 1 to 8 bytes. */
static inline uint64_t cursor_fixed(Cursor *cursor, size_t size)
{
    Slice bytes = cursor_bytes(cursor, size);
    uint64_t value = 0;

    for (size_t i = bytes.length; i-- > 0;)
        value = value << 8 | (uint8_t)bytes.data[i];
    return value;
}

static inline uint8_t cursor_byte(Cursor *cursor)
{
    return (uint8_t)cursor_fixed(cursor, 1);
}

/* These two are in this machine's byte order, as what its kernel and its programs write is. */
static inline uint64_t cursor_u64(Cursor *cursor)
{
    uint64_t value = 0;
    Slice bytes = cursor_bytes(cursor, sizeof value);

    if (bytes.length)
        memcpy(&value, bytes.data, sizeof value);
    return value;
}

static inline uint32_t cursor_u32(Cursor *cursor)
{
    uint32_t value = 0;
    Slice bytes = cursor_bytes(cursor, sizeof value);

    if (bytes.length)
        memcpy(&value, bytes.data, sizeof value);
    return value;
}

static inline Slice cursor_rest(Cursor *cursor)
{
    return cursor_bytes(cursor, cursor_left(cursor));
}

/* Unsigned LEB128. */
static inline uint64_t cursor_varint(Cursor *cursor)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 70 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

enum { VARINT_MOST_BYTES = 10 };

/* The reverse. Returns the end of what it wrote. */
static inline uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* Folds a signed number so that its varint is short if its magnitude is small. */
static inline uint64_t zigzag(uint64_t value)
{
    return value << 1 ^ (0 - (value >> 63));
}

static inline uint64_t unzigzag(uint64_t stored)
{
    return stored >> 1 ^ (0 - (stored & 1));
}

/* Text that ends with NUL, without the NUL. */
static inline Slice cursor_string(Cursor *cursor)
{
    size_t length = strnlen((const char *)cursor->at, cursor_left(cursor));

    return slice_head(cursor_bytes(cursor, length + 1), length);
}

#endif
