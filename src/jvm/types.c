#include "jvm/types.h"

/* Of metadata's elements, and of values within values; real ones stay far below. */
enum { MOST_DEPTH = 16, MOST_FIELDS = 256 };

enum { STRING_NULL, STRING_EMPTY, STRING_KEY, STRING_UTF8, STRING_CHARS, STRING_LATIN1 };

void jfr_types_free(JfrTypes *types)
{
    array_free(&types->all);
    array_free(&types->fields);
    map_free(&types->by_id);
    strings_free(&types->strings);
}

const JfrType *jfr_type(const JfrTypes *types, uint64_t id)
{
    uint32_t number = map_get(&types->by_id, id);

    return number ? &types->all.items[number - 1] : NULL;
}

/* LEB128, but that the ninth byte has eight bits. */
uint64_t jfr_take_integer(Cursor *cursor)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = cursor_byte(cursor);

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)cursor_byte(cursor) << 56;
}

static void take_characters(Cursor *cursor, bool is_wide, Text *text)
{
    uint32_t high = 0;

    for (uint64_t left = jfr_take_integer(cursor); left && !cursor->overrun; left--) {
        uint32_t unit = is_wide ? (uint16_t)jfr_take_integer(cursor) : cursor_byte(cursor);
        char encoded[4];

        if (high && unit >> 10 == 0xdc00 >> 10)
            unit = 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff));
        high = unit >> 10 == 0xd800 >> 10 ? unit : 0;
        if (text && !high)
            text_add(text, (Slice){ encoded, encode_character(unit, encoded) });
    }
}

bool jfr_take_string(Cursor *cursor, Text *text, uint64_t *key)
{
    uint8_t form = cursor_byte(cursor);

    if (form == STRING_KEY) {
        *key = jfr_take_integer(cursor);
    } else if (form == STRING_UTF8) {
        Slice bytes = cursor_bytes(cursor, jfr_take_integer(cursor));

        if (text)
            text_add(text, bytes);
    } else if (form == STRING_CHARS || form == STRING_LATIN1) {
        take_characters(cursor, form == STRING_CHARS, text);
    } else if (form > STRING_EMPTY) {
        cursor->overrun = true;
    }
    return form == STRING_KEY;
}

static void skip_field(const JfrTypes *types, const JfrField *field, Cursor *cursor, int depth);

/* Every value takes a byte at least, so the work is bounded by the input. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void skip_value(const JfrTypes *types, const JfrType *type, Cursor *cursor, int depth)
{
    if (!type || depth > MOST_DEPTH || (type->kind == JFR_RECORD && !type->field_count)) {
        cursor->overrun = true;
    } else if (type->kind == JFR_RECORD) {
        for (size_t i = 0; i < type->field_count && !cursor->overrun; i++)
            skip_field(types, &types->fields.items[type->first_field + i], cursor, depth + 1);
    } else if (type->kind == JFR_INTEGER) {
        jfr_take_integer(cursor);
    } else if (type->kind == JFR_STRING) {
        jfr_take_string(cursor, NULL, &(uint64_t){ 0 });
    } else {
        cursor_bytes(cursor, type->kind == JFR_BYTE ? 1 : type->kind == JFR_FLOAT ? 4 : 8);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void skip_field(const JfrTypes *types, const JfrField *field, Cursor *cursor, int depth)
{
    for (uint64_t left = field->is_array ? jfr_take_integer(cursor) : 1; left && !cursor->overrun;
         left--) {
        if (field->is_key)
            jfr_take_integer(cursor);
        else
            skip_value(types, jfr_type(types, field->type_id), cursor, depth);
    }
}

void jfr_skip_value(const JfrTypes *types, const JfrType *type, Cursor *cursor)
{
    skip_value(types, type, cursor, 0);
}

void jfr_skip_field(const JfrTypes *types, const JfrField *field, Cursor *cursor)
{
    skip_field(types, field, cursor, 0);
}

static JfrKind kind_named(const char *name)
{
    static const struct {
        const char *name;
        JfrKind kind;
    } primitives[] = {
        { "boolean", JFR_BYTE },  { "byte", JFR_BYTE },     { "char", JFR_INTEGER },
        { "short", JFR_INTEGER }, { "int", JFR_INTEGER },   { "long", JFR_INTEGER },
        { "float", JFR_FLOAT },   { "double", JFR_DOUBLE }, { "java.lang.String", JFR_STRING },
    };

    for (size_t i = 0; i < LENGTH(primitives); i++)
        if (strcmp(name, primitives[i].name) == 0)
            return primitives[i].kind;
    return JFR_RECORD;
}

static const char *take_listed(const JfrTypes *types, Cursor *cursor)
{
    uint64_t index = jfr_take_integer(cursor);

    cursor->overrun |= index >= types->strings.count;
    return cursor->overrun ? "" : types->strings.items[index];
}

/* A class has the same attributes as a field, but for its `id` in place of a `class`. */
static JfrField take_attributes(const JfrTypes *types, Cursor *cursor)
{
    JfrField found = { .name = "" };

    for (uint64_t left = jfr_take_integer(cursor); left && !cursor->overrun; left--) {
        Slice key = slice_of(take_listed(types, cursor));
        const char *value = take_listed(types, cursor);

        if (slice_is(key, "name"))
            found.name = value;
        if (slice_is(key, "id") || slice_is(key, "class"))
            parse_unsigned(slice_of(value), &found.type_id);
        found.is_array |= slice_is(key, "dimension") && strcmp(value, "1") == 0;
        found.is_key |= slice_is(key, "constantPool") && strcmp(value, "true") == 0;
    }
    return found;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void take_element(JfrTypes *types, Cursor *cursor, int depth)
{
    const char *element = take_listed(types, cursor);
    JfrField about = take_attributes(types, cursor);

    if (strcmp(element, "class") == 0) {
        array_push(&types->all, (JfrType){ about.name, kind_named(about.name), about.type_id,
                                           .first_field = types->fields.count });
        map_put(&types->by_id, about.type_id, (uint32_t)types->all.count);
    } else if (strcmp(element, "field") == 0 && types->all.count) {
        array_push(&types->fields, about);
        cursor->overrun |= ++array_last(&types->all)->field_count > MOST_FIELDS;
    }
    cursor->overrun |= depth > MOST_DEPTH;
    for (uint64_t left = jfr_take_integer(cursor); left && !cursor->overrun; left--)
        take_element(types, cursor, depth + 1);
}

bool jfr_types_read(JfrTypes *types, Cursor event)
{
    Text text = { 0 };

    jfr_types_free(types);
    for (int i = 0; i < 3; i++) /* its start, duration and number */
        jfr_take_integer(&event);
    for (uint64_t left = jfr_take_integer(&event); left && !event.overrun; left--) {
        text.count = 0;
        jfr_take_string(&event, &text, &(uint64_t){ 0 });
        strings_add(&types->strings, text_string(&text));
    }
    array_free(&text);
    take_element(types, &event, 0);
    return !event.overrun;
}
