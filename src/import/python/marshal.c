#include "import/python/marshal.h"

#include <math.h>

enum { FLAG_SHARED = 0x80, LONG_DIGIT_BITS = 15, MOST_LONG_DIGITS = 5 };

#define NOT_SHARED SIZE_MAX

/* A shared value is numbered when it begins, so before any inside it. */
static char take_type(Marshal *marshal, size_t *slot)
{
    uint8_t code = cursor_byte(&marshal->cursor);

    *slot = code & FLAG_SHARED ? marshal->shared.count : NOT_SHARED;
    if (code & FLAG_SHARED)
        array_resize(&marshal->shared, *slot + 1);
    return (char)(code & ~FLAG_SHARED);
}

static void require(Marshal *marshal, bool condition)
{
    marshal->cursor.overrun = marshal->cursor.overrun || !condition;
}

static double take_long(Marshal *marshal)
{
    uint64_t digits = cursor_fixed(&marshal->cursor, 4);
    double value = 0;

    require(marshal, digits <= MOST_LONG_DIGITS);
    for (int i = 0; i < (int)MIN(digits, MOST_LONG_DIGITS); i++)
        value += ldexp((double)cursor_fixed(&marshal->cursor, 2), i * LONG_DIGIT_BITS);
    return value;
}

static MarshalScalar take_scalar(Marshal *marshal, char type)
{
    Cursor *cursor = &marshal->cursor;
    MarshalScalar scalar = { .text = slice_of("") };
    uint64_t bits;

    switch (type) {
    case 'i':
        scalar.number = (int32_t)cursor_fixed(cursor, 4);
        break;
    case 'I':
        scalar.number = (double)(int64_t)cursor_fixed(cursor, 8);
        break;
    case 'l':
        scalar.number = take_long(marshal);
        break;
    case 'g':
        bits = cursor_fixed(cursor, 8);
        memcpy(&scalar.number, &bits, sizeof bits);
        break;
    case 'z':
    case 'Z':
        scalar.text = cursor_bytes(cursor, cursor_byte(cursor));
        break;
    case 'a':
    case 'A':
    case 's':
    case 't':
    case 'u':
        scalar.text = cursor_bytes(cursor, cursor_fixed(cursor, 4));
        break;
    default:
        require(marshal, type == 'N');
    }
    return scalar;
}

/* A scalar, or a reference to any earlier value. */
static MarshalValue take_simple(Marshal *marshal, char type)
{
    if (type != 'r' && type != 'R') {
        MarshalValue value = { .items[0] = take_scalar(marshal, type), .count = 1 };

        if (type == 't')
            array_push(&marshal->interned, value);
        return value;
    }

    uint64_t number = cursor_fixed(&marshal->cursor, 4);
    bool known = number < (type == 'r' ? marshal->shared.count : marshal->interned.count);
    require(marshal, known);
    if (!known)
        return (MarshalValue){ 0 };
    return type == 'r' ? marshal->shared.items[number] : marshal->interned.items[number];
}

static MarshalValue share(Marshal *marshal, size_t slot, MarshalValue value)
{
    if (slot != NOT_SHARED)
        marshal->shared.items[slot] = value;
    return value;
}

static bool is_tuple(char type)
{
    return type == '(' || type == ')';
}

static uint64_t take_tuple_size(Marshal *marshal, char type)
{
    return cursor_fixed(&marshal->cursor, type == ')' ? 1 : 4);
}

MarshalValue marshal_value(Marshal *marshal)
{
    size_t slot;
    char type = take_type(marshal, &slot);

    if (!is_tuple(type))
        return share(marshal, slot, take_simple(marshal, type));

    MarshalValue tuple = { .is_tuple = true };
    uint64_t size = take_tuple_size(marshal, type);
    require(marshal, size <= MARSHAL_MOST_ITEMS);
    while (tuple.count < size && !marshal->cursor.overrun) {
        size_t item_slot;
        char item_type = take_type(marshal, &item_slot);

        tuple.items[tuple.count++] =
            share(marshal, item_slot, take_simple(marshal, item_type)).items[0];
    }
    return share(marshal, slot, tuple);
}

void marshal_tuple(Marshal *marshal, size_t count)
{
    size_t slot;
    char type = take_type(marshal, &slot);

    require(marshal, is_tuple(type) && take_tuple_size(marshal, type) == count);
}

void marshal_dictionary(Marshal *marshal)
{
    size_t slot;

    require(marshal, take_type(marshal, &slot) == '{');
}

bool marshal_pair(Marshal *marshal)
{
    Cursor *cursor = &marshal->cursor;

    require(marshal, cursor_left(cursor) > 0);
    if (cursor->overrun)
        return false;
    if (*cursor->at != '0')
        return true;
    cursor->at++;
    return false;
}

void marshal_free(Marshal *marshal)
{
    array_free(&marshal->shared);
    array_free(&marshal->interned);
}
