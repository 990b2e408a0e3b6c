/* The strings that a stream has written, in memory that does not come from malloc. */
#include "log/writer_state.h"

enum { FIRST_CAPACITY = 1024 };

typedef struct {
    size_t offset;
    uint32_t length, hash;
    LogId id;
} StringSlot;

static Slice slot_text(const StringTable *table, const StringSlot *slot)
{
    return (Slice){ (const char *)table->bytes.data + slot->offset, slot->length };
}

/* The slot that holds `text`, or else the empty one where it belongs. */
static StringSlot *find_slot(const StringTable *table, Slice text, uint32_t hash)
{
    StringSlot *slots = table->slots.data;

    for (size_t position = hash;; position++) {
        StringSlot *slot = &slots[position & (table->capacity - 1)];

        if (!slot->id || (slot->hash == hash && slice_equal(slot_text(table, slot), text)))
            return slot;
    }
}

static bool grow_slots(StringTable *table)
{
    StringTable grown = *table;
    const StringSlot *slots = table->slots.data;

    grown.slots = (Region){ 0 };
    grown.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    if (!region_reserve(&grown.slots, grown.capacity * sizeof *slots))
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (slots[i].id)
            *find_slot(&grown, slot_text(table, &slots[i]), slots[i].hash) = slots[i];
    region_free(&table->slots);
    *table = grown;
    return true;
}

LogId string_table_intern(StringTable *table, Slice text)
{
    if (table->count >= table->capacity / 2 && !grow_slots(table))
        return 0;

    uint32_t hash = (uint32_t)crc32_z(0, (const Bytef *)text.data, text.length);
    StringSlot *slot = find_slot(table, text, hash);
    if (!slot->id && region_reserve(&table->bytes, table->used + text.length)) {
        memcpy((char *)table->bytes.data + table->used, text.data, text.length);
        *slot = (StringSlot){ table->used, (uint32_t)text.length, hash, ++table->count };
        table->used += text.length;
    }
    return slot->id;
}

void string_table_free(StringTable *table)
{
    region_free(&table->bytes);
    region_free(&table->slots);
}
