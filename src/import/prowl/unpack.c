#include "import/prowl/unpack.h"

#include "log/format.h"
#include "util/cursor.h"

enum { HEAD_NUMBERS = 2, STRING_FIELDS = 2 };

static inline uint64_t take_varint(Cursor *cursor)
{
    return cursor_left(cursor) && *cursor->at < 0x80 ? *cursor->at++ : cursor_varint(cursor);
}

static bool unpack_record(Unpacked *out, RecordKind kind, Slice body)
{
    array_reserve(&out->numbers, out->numbers.count + HEAD_NUMBERS + STRING_FIELDS + body.length);

    uint64_t *head = out->numbers.items + out->numbers.count, *field = head + HEAD_NUMBERS;
    Cursor cursor = cursor_over(body);

    if (kind == RECORD_STRING) {
        *field++ = (uint64_t)(body.data - out->plain.items);
        *field++ = body.length;
    } else {
        while (cursor_left(&cursor) && !cursor.overrun)
            *field++ = take_varint(&cursor);
    }
    if (cursor.overrun)
        return false;
    head[0] = kind;
    head[1] = (uint64_t)(field - head) - HEAD_NUMBERS;
    out->numbers.count += (size_t)(field - head);
    return true;
}

void unpack_chunk(const Chunk *chunk, Unpacked *out)
{
    array_reserve(&out->plain, chunk->plain_bytes + 1);
    out->plain.count = chunk->plain_bytes;
    out->numbers.count = 0;
    out->whole = chunk_inflate(chunk, out->plain.items);
    for (Cursor records = cursor_over(text_slice(&out->plain));
         out->whole && cursor_left(&records);) {
        uint64_t kind = take_varint(&records);
        Slice body = cursor_bytes(&records, take_varint(&records));

        out->whole = !records.overrun &&
                     (kind >= RECORD_KINDS || unpack_record(out, (RecordKind)kind, body));
    }
}

void unpacked_free(Unpacked *unpacked)
{
    array_free(&unpacked->plain);
    array_free(&unpacked->numbers);
}
