#include "import/prowl/unpack.h"

#include "log/format.h"
#include "util/cursor.h"

enum { HEAD_NUMBERS = 2, STRING_FIELDS = 2 };

static inline uint64_t take_varint(Cursor *cursor)
{
    return cursor_left(cursor) && *cursor->at < 0x80 ? *cursor->at++ : cursor_varint(cursor);
}

/* Where the next record's fields go. */
static uint64_t *begin_record(Unpacked *out, size_t most_fields)
{
    array_reserve(&out->numbers, out->numbers.count + HEAD_NUMBERS + most_fields);
    return out->numbers.items + out->numbers.count + HEAD_NUMBERS;
}

static void end_record(Unpacked *out, uint64_t kind, size_t fields)
{
    if (kind >= RECORD_KINDS)
        return;
    out->numbers.items[out->numbers.count] = kind;
    out->numbers.items[out->numbers.count + 1] = fields;
    out->numbers.count += HEAD_NUMBERS + fields;
}

static bool unpack_string(Unpacked *out, Cursor *from, uint64_t length)
{
    uint64_t *fields = begin_record(out, STRING_FIELDS);

    fields[0] = (uint64_t)((const char *)from->at - out->plain.items);
    fields[1] = cursor_bytes(from, length).length;
    if (!from->overrun)
        end_record(out, RECORD_STRING, STRING_FIELDS);
    return !from->overrun;
}

static bool unpack_row(Unpacked *out, Cursor *rows)
{
    uint64_t kind = take_varint(rows), length = take_varint(rows);

    if (kind == RECORD_STRING)
        return unpack_string(out, rows, length);

    Cursor body = cursor_over(cursor_bytes(rows, length));
    uint64_t *fields = begin_record(out, cursor_left(&body));
    size_t count = 0;

    while (kind < RECORD_KINDS && cursor_left(&body) && !body.overrun)
        fields[count++] = take_varint(&body);
    if (rows->overrun || body.overrun)
        return false;
    end_record(out, kind, count);
    return true;
}

static bool unpack_rows(Unpacked *out)
{
    for (Cursor rows = cursor_over(text_slice(&out->plain)); cursor_left(&rows);)
        if (!unpack_row(out, &rows))
            return false;
    return true;
}

static bool unpack_from_columns(Unpacked *out, Cursor columns[COLUMNS])
{
    uint64_t kind = take_varint(&columns[COLUMN_KINDS]);
    uint64_t count = take_varint(&columns[COLUMN_COUNTS]);

    if (columns[COLUMN_KINDS].overrun || columns[COLUMN_COUNTS].overrun || count > out->plain.count)
        return false;
    if (kind == RECORD_STRING)
        return unpack_string(out, &columns[COLUMN_TEXTS], count);

    uint64_t *fields = begin_record(out, count);
    for (size_t i = 0; i < count; i++) {
        Cursor *column = &columns[column_of_field(i)];

        fields[i] = take_varint(column);
        if (column->overrun)
            return false;
    }
    end_record(out, kind, count);
    return true;
}

static bool unpack_columns(Unpacked *out)
{
    Cursor all = cursor_over(text_slice(&out->plain)), columns[COLUMNS];
    uint64_t lengths[COLUMNS];

    for (size_t i = 0; i < COLUMNS; i++)
        lengths[i] = cursor_varint(&all);
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = cursor_over(cursor_bytes(&all, lengths[i]));
    while (!all.overrun && cursor_left(&columns[COLUMN_KINDS]))
        if (!unpack_from_columns(out, columns))
            return false;
    return !all.overrun;
}

void unpack_chunk(const Chunk *chunk, Unpacked *out)
{
    array_reserve(&out->plain, chunk->plain_bytes + 1);
    out->plain.count = chunk->plain_bytes;
    out->numbers.count = 0;
    out->whole = chunk_inflate(chunk, out->plain.items) &&
                 (chunk->version == VERSION_COLUMNS ? unpack_columns(out) : unpack_rows(out));
}

void unpacked_free(Unpacked *unpacked)
{
    array_free(&unpacked->plain);
    array_free(&unpacked->numbers);
}
