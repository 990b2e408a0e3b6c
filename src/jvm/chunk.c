#include "jvm/chunk.h"

enum { EVENT_METADATA, EVENT_CHECKPOINT };

static uint64_t take_big_endian(Cursor *cursor, size_t size)
{
    return __builtin_bswap64(cursor_fixed(cursor, size)) >> (64 - 8 * size);
}

bool jfr_header(Slice bytes, JfrHeader *header)
{
    enum { BEING_CHANGED = 255 };
    Cursor cursor = cursor_over(bytes);

    if (!slice_equal(cursor_bytes(&cursor, 4), (Slice){ "FLR", 4 }))
        return false;
    header->version = (unsigned)take_big_endian(&cursor, 2);
    cursor_bytes(&cursor, 2);
    header->size = take_big_endian(&cursor, 8);
    cursor_bytes(&cursor, 8); /* the last checkpoint */
    header->metadata = take_big_endian(&cursor, 8);
    header->start = (int64_t)take_big_endian(&cursor, 8);
    cursor_bytes(&cursor, 8); /* the duration */
    header->start_ticks = take_big_endian(&cursor, 8);
    header->ticks_per_second = take_big_endian(&cursor, 8);

    uint64_t state = take_big_endian(&cursor, 4) >> 24;

    header->is_finished = state == 0 && header->metadata;
    header->is_changing = state == BEING_CHANGED;
    return !cursor.overrun;
}

void jfr_chunk_free(JfrChunk *chunk)
{
    jfr_types_free(&chunk->types);
    dictionary_free(&chunk->pools);
    *chunk = (JfrChunk){ 0 };
}

/* Moves `offset` past it. */
static bool take_event(Slice bytes, size_t *offset, uint64_t *type, Cursor *fields)
{
    Slice rest = slice_tail(bytes, *offset);
    Cursor start = cursor_over(rest);
    uint64_t size = jfr_take_integer(&start);

    *fields = cursor_over(slice_head(rest, size));
    jfr_take_integer(fields);
    *type = jfr_take_integer(fields);
    if (fields->overrun || size > rest.length)
        return false;
    *offset += size;
    return true;
}

static uint32_t *pool_entry(JfrChunk *chunk, uint64_t type, uint64_t key)
{
    const uint64_t pair[] = { type, key };

    return dictionary_at(&chunk->pools, (Slice){ (const char *)pair, sizeof pair });
}

static bool read_checkpoint(JfrChunk *chunk, Cursor event)
{
    for (int i = 0; i < 3; i++) /* its start, its duration and the distance to the one before */
        jfr_take_integer(&event);
    cursor_byte(&event);
    for (uint64_t pools = jfr_take_integer(&event); pools && !event.overrun; pools--) {
        uint64_t id = jfr_take_integer(&event);
        const JfrType *type = jfr_type(&chunk->types, id);

        for (uint64_t left = jfr_take_integer(&event); left && !event.overrun; left--) {
            uint32_t *offset = pool_entry(chunk, id, jfr_take_integer(&event));

            *offset = (uint32_t)jfr_identity(chunk, (JfrValue){ type, event });
            jfr_skip_value(&chunk->types, type, &event);
        }
    }
    return !event.overrun;
}

bool jfr_chunk_take(JfrChunk *chunk, JfrHeader header, Slice bytes)
{
    bool has_new_types = header.metadata != chunk->header.metadata, is_sound = true;
    size_t offset = header.metadata;
    uint64_t type;
    Cursor fields;

    chunk->header = header;
    chunk->bytes = bytes;
    chunk->pooled = MAX(chunk->pooled, JFR_HEADER_BYTES);
    chunk->next_event = MAX(chunk->next_event, JFR_HEADER_BYTES);
    if (has_new_types && !(take_event(bytes, &offset, &type, &fields) && type == EVENT_METADATA &&
                           jfr_types_read(&chunk->types, fields))) {
        jfr_types_free(&chunk->types);
        return false;
    }
    while (take_event(bytes, &chunk->pooled, &type, &fields))
        if (type == EVENT_CHECKPOINT)
            is_sound &= read_checkpoint(chunk, fields);
    return is_sound && chunk->types.all.count && chunk->pooled == bytes.length;
}

bool jfr_next_event(JfrChunk *chunk, JfrValue *event)
{
    for (uint64_t id; take_event(chunk->bytes, &chunk->next_event, &id, &event->at);)
        if (id > EVENT_CHECKPOINT && (event->type = jfr_type(&chunk->types, id)))
            return true;
    return false;
}

static JfrValue look_up(JfrChunk *chunk, uint64_t type, uint64_t key)
{
    uint32_t offset = *pool_entry(chunk, type, key);

    return (JfrValue){ offset ? jfr_type(&chunk->types, type) : NULL,
                       cursor_over(slice_tail(chunk->bytes, offset)) };
}

/* Moves the record's cursor to it. */
static const JfrField *seek_field(const JfrChunk *chunk, JfrValue *record, const char *name)
{
    for (size_t i = 0; record->type && i < record->type->field_count && !record->at.overrun; i++) {
        const JfrField *field = &chunk->types.fields.items[record->type->first_field + i];

        if (strcmp(field->name, name) == 0)
            return field;
        jfr_skip_field(&chunk->types, field, &record->at);
    }
    return NULL;
}

JfrValue jfr_field(JfrChunk *chunk, JfrValue record, const char *name)
{
    const JfrField *field = seek_field(chunk, &record, name);

    if (!field || field->is_array)
        return (JfrValue){ 0 };
    if (field->is_key)
        return look_up(chunk, field->type_id, jfr_take_integer(&record.at));
    return (JfrValue){ jfr_type(&chunk->types, field->type_id), record.at };
}

uint64_t jfr_array(JfrChunk *chunk, JfrValue record, const char *name, JfrValue *first)
{
    const JfrField *field = seek_field(chunk, &record, name);
    uint64_t count = field && field->is_array && !field->is_key ? jfr_take_integer(&record.at) : 0;

    *first = (JfrValue){ count ? jfr_type(&chunk->types, field->type_id) : NULL, record.at };
    return count;
}

uint64_t jfr_number(JfrChunk *chunk, JfrValue record, const char *name)
{
    JfrValue value = jfr_field(chunk, record, name);

    if (value.type && value.type->kind == JFR_BYTE)
        return cursor_byte(&value.at);
    return value.type && value.type->kind == JFR_INTEGER ? jfr_take_integer(&value.at) : 0;
}

void jfr_add_text(JfrChunk *chunk, JfrValue record, const char *name, Text *text)
{
    JfrValue value = jfr_field(chunk, record, name);
    uint64_t key;

    if (value.type && value.type->kind == JFR_RECORD)
        value = jfr_field(chunk, value, "string");
    if (!value.type || value.type->kind != JFR_STRING || !jfr_take_string(&value.at, text, &key))
        return;
    value = look_up(chunk, value.type->id, key);
    if (value.type)
        jfr_take_string(&value.at, text, &key);
}
