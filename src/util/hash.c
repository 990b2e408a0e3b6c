#include "util/hash.h"

#include "util/memory.h"

enum { FIRST_CAPACITY = 16 };

uint64_t hash_slice(Slice text)
{
    uint64_t hash = text.length, word = 0;

    for (; text.length >= sizeof word; text.data += sizeof word, text.length -= sizeof word) {
        memcpy(&word, text.data, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    word = 0;
    for (size_t i = 0; i < text.length; i++)
        word = word << 8 | (uint8_t)text.data[i];
    return hash_mix(hash, word);
}

static bool is_crowded(size_t count, size_t capacity)
{
    return (count + 1) * 3 > capacity * 2;
}

static void index_place(Index *index, struct IndexSlot slot)
{
    size_t mask = index->capacity - 1, position = slot.hash & mask;

    while (index->slots[position].id)
        position = (position + 1) & mask;
    index->slots[position] = slot;
}

static void index_grow(Index *index)
{
    Index old = *index;

    index->capacity = MAX(old.capacity * 2, FIRST_CAPACITY);
    index->slots = xtable(index->capacity, sizeof *index->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].id)
            index_place(index, old.slots[i]);
    free(old.slots);
}

void index_add(Index *index, uint64_t hash, uint32_t id)
{
    if (is_crowded(index->count, index->capacity))
        index_grow(index);
    index_place(index, (struct IndexSlot){ (uint32_t)hash, id });
    index->count++;
}

void index_clear(Index *index)
{
    if (index->count)
        memset(index->slots, 0, index_bytes(index));
    index->count = 0;
}

void index_free(Index *index)
{
    free(index->slots);
    *index = (Index){ 0 };
}

void map_reserve(Map *map, size_t count)
{
    Map old = *map;

    while (is_crowded(count, map->capacity))
        map->capacity = MAX(map->capacity * 2, FIRST_CAPACITY);
    if (map->capacity == old.capacity)
        return;
    map->slots = xtable(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *map_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_put(Map *map, uint64_t key, uint32_t value)
{
    if (is_crowded(map->count, map->capacity))
        map_reserve(map, map->count);

    struct MapSlot *slot = map_slot(map, key);
    map->count += !slot->used;
    *slot = (struct MapSlot){ key, value, true };
}

void map_free(Map *map)
{
    free(map->slots);
    *map = (Map){ 0 };
}
