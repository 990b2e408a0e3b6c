/* Turns a chunk's records into columns. Like figures then lie together, and compress better. */
#include "log/writer_state.h"

/* Each column is measured in one pass over the records, and filled in a second. */
typedef struct {
    uint8_t *out; /* NULL in the first */
    size_t *ends;
} Sorter;

static void put_bytes(Sorter sorter, size_t column, Slice bytes)
{
    if (sorter.out)
        memcpy(sorter.out + sorter.ends[column], bytes.data, bytes.length);
    sorter.ends[column] += bytes.length;
}

static void put_number(Sorter sorter, size_t column, uint64_t number)
{
    uint8_t bytes[VARINT_MOST_BYTES];

    put_bytes(sorter, column,
              (Slice){ (const char *)bytes, (size_t)(put_varint(bytes, number) - bytes) });
}

static void sort_records(Sorter sorter, Slice records)
{
    for (Cursor cursor = cursor_over(records); cursor_left(&cursor);) {
        uint64_t kind = cursor_varint(&cursor);
        Slice body = cursor_bytes(&cursor, cursor_varint(&cursor));
        size_t count = 0;

        if (kind == RECORD_STRING) {
            put_bytes(sorter, COLUMN_TEXTS, body);
            count = body.length;
        } else {
            for (Cursor fields = cursor_over(body); cursor_left(&fields); count++)
                put_number(sorter, column_of_field(count), cursor_varint(&fields));
        }
        put_number(sorter, COLUMN_KINDS, kind);
        put_number(sorter, COLUMN_COUNTS, count);
    }
}

void records_to_columns(Slice records, uint8_t *out, size_t ends[COLUMNS])
{
    size_t lengths[COLUMNS] = { 0 };
    uint8_t *at = out;

    sort_records((Sorter){ NULL, lengths }, records);
    for (size_t i = 0; i < COLUMNS; i++)
        at = put_varint(at, lengths[i]);
    for (size_t i = 0; i < COLUMNS; at += lengths[i++])
        ends[i] = (size_t)(at - out);
    sort_records((Sorter){ out, ends }, records);
}
