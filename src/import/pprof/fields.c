#include "import/pprof/fields.h"

#include <protobuf-c/protobuf-c.h>

bool next_field(Cursor *cursor, Field *field)
{
    Cursor ahead = *cursor;

    if (!cursor_left(cursor))
        return false;

    uint64_t tag = cursor_varint(&ahead), type = tag & 7;
    bool is_scalar = tag >> 3 > PPROF_STRING;
    *field = (Field){ .number = tag >> 3, .bytes = slice_of("") };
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
