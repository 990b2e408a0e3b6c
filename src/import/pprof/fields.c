#include "import/pprof/fields.h"

#include <protobuf-c/protobuf-c.h>

#include "util/memory.h"

bool pprof_next_field(Cursor *cursor, PprofField *field)
{
    Cursor ahead = *cursor;

    if (!cursor_left(cursor))
        return false;

    uint64_t tag = cursor_varint(&ahead), type = tag & 7;
    bool is_scalar = tag >> 3 > PPROF_STRING;
    *field = (PprofField){ .number = tag >> 3, .bytes = slice_of("") };
    if (type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED && field->number)
        field->bytes = cursor_bytes(&ahead, cursor_varint(&ahead));
    else if (type == PROTOBUF_C_WIRE_TYPE_VARINT && is_scalar)
        field->value = cursor_varint(&ahead);
    else if ((type == PROTOBUF_C_WIRE_TYPE_64BIT || type == PROTOBUF_C_WIRE_TYPE_32BIT) &&
             is_scalar)
        field->value = cursor_fixed(&ahead, type == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4);
    else
        return false;
    cursor->overrun = ahead.overrun;
    if (!ahead.overrun)
        cursor->at = ahead.at;
    return !ahead.overrun;
}

static bool has_sample_type(Cursor cursor)
{
    for (PprofField field; pprof_next_field(&cursor, &field);)
        if (field.number == PPROF_SAMPLE_TYPE)
            return true;
    return false;
}

/*
 * A second empty string starts a second string table. Its profile begins after the last string of
 * the first, at a field that cannot go on with the first: one that it has only once, or the kind
 * with which it began itself. Such a field also gives away one that is cut before its strings.
 */
Slice take_pprof_profile(Slice *file)
{
    enum { KNOWN_FIELDS = 32 };
    Cursor cursor = cursor_over(*file), start = cursor;
    bool seen[KNOWN_FIELDS] = { false }, has_start = false;
    uint64_t first = 0, last = 0;
    PprofField field;

    for (Cursor here = cursor; pprof_next_field(&cursor, &field);
         here = cursor, last = field.number) {
        uint64_t kind = MIN(field.number, KNOWN_FIELDS - 1);
        bool is_single = kind > PPROF_STRING && kind != PPROF_COMMENT;
        bool starts_run = kind != last && (kind == PPROF_SAMPLE_TYPE || kind == first);

        if (kind == PPROF_STRING && seen[kind] && field.bytes.length == 0 &&
            seen[PPROF_SAMPLE_TYPE]) {
            start = has_start ? start : here;
            has_start = true;
            break;
        }
        if (kind == PPROF_STRING) {
            has_start = false;
        } else if (!has_start && seen[kind] && (is_single || starts_run)) {
            start = here;
            has_start = true;
        }
        seen[kind] = true;
        first = first ? first : kind;
    }

    bool has_more = has_start && seen[PPROF_STRING] && has_sample_type(start);
    size_t length = file->length - (has_more ? cursor_left(&start) : 0);
    Slice profile = slice_head(*file, length);
    *file = slice_tail(*file, length);
    return profile;
}
