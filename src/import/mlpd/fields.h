/* The field types of a buffer's events. Most are differences from a base in its header. */
#ifndef PROWL_IMPORT_MLPD_FIELDS_H
#define PROWL_IMPORT_MLPD_FIELDS_H

#include <endian.h>

#include "util/cursor.h"

/* All arithmetic wraps, as the writer's does. */
typedef struct {
    Cursor cursor;
    uint64_t time, method; /* these two run on from event to event */
    uint64_t pointer_base, object_base;
    uint64_t thread;
    uint64_t pointer_mask;
} Fields;

/* The top bit of each byte, which in LEB128 says that more follow. */
#define MORE_BITS UINT64_C(0x8080808080808080)

static inline uint64_t load_word(const uint8_t *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* Joins the low seven bits of each byte. Lengths are too irregular for a loop to be predicted. */
static inline uint64_t join_septets(uint64_t word)
{
    word &= ~MORE_BITS;
    word -= (word & 0x7f007f007f007f00U) >> 1;
    word -= 3 * ((word & 0x3fff00003fff0000U) >> 2);
    return (uint32_t)word | word >> 32 << 28;
}

static inline uint64_t low_bits(uint64_t value, unsigned bits)
{
    return value & ((UINT64_C(1) << bits) - 1);
}

static inline uint64_t extend_sign(uint64_t value, unsigned bits)
{
    return (uint64_t)((int64_t)(value << (64 - bits)) >> (64 - bits));
}

/* The bits of a LEB128 number, and how many it has. */
static inline uint64_t field_bits(Fields *in, unsigned *bits)
{
    const uint8_t *start = in->cursor.at;
    uint64_t word = cursor_left(&in->cursor) >= sizeof word ? load_word(start) : MORE_BITS;
    uint64_t stops = ~word & MORE_BITS;

    if (stops) {
        unsigned length = (unsigned)__builtin_ctzll(stops) / 8 + 1;

        in->cursor.at += length;
        *bits = 7 * length;
        return low_bits(join_septets(word), *bits);
    }
    word = cursor_varint(&in->cursor);
    *bits = in->cursor.overrun || in->cursor.at - start > 9 ? 64
                                                            : 7 * (unsigned)(in->cursor.at - start);
    return word;
}

static inline uint64_t field_unsigned(Fields *in)
{
    unsigned bits;

    return field_bits(in, &bits);
}

static inline uint64_t field_signed(Fields *in)
{
    unsigned bits;
    uint64_t value = field_bits(in, &bits);

    return extend_sign(value, bits);
}

static inline uint64_t field_pointer(Fields *in)
{
    return (in->pointer_base + field_signed(in)) & in->pointer_mask;
}

static inline uint64_t field_object(Fields *in)
{
    return (in->object_base + field_signed(in)) << 3 & in->pointer_mask;
}

static inline uint64_t field_method(Fields *in)
{
    in->method += field_signed(in);
    return in->method & in->pointer_mask;
}

static inline void skip_fields(Fields *in, unsigned count)
{
    while (count--)
        field_unsigned(in);
}

/* Reads a list's length. Each item takes a byte at least, which bounds it. */
static inline uint32_t field_count(Fields *in)
{
    uint64_t length = field_unsigned(in);

    if (length <= cursor_left(&in->cursor))
        return (uint32_t)length;
    in->cursor.overrun = true;
    return 0;
}

/* Ends with NUL unless the cursor has overrun. */
static inline const char *field_text(Fields *in)
{
    return cursor_string(&in->cursor).data;
}

#endif
