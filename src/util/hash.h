/* Hash functions, an index over someone else's array, and a map of integers. */
#ifndef PROWL_UTIL_HASH_H
#define PROWL_UTIL_HASH_H

#include "util/slice.h"

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    uint64_t hash = (a ^ (a >> 29)) * 0x9e3779b97f4a7c15U + b;

    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
    return hash ^ (hash >> 32);
}

static inline uint64_t pack_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

uint64_t hash_slice(Slice text);

/*
 * Finds the ids, all above 0, that were added under a hash; the caller compares the items:
 *
 *     IndexProbe probe = index_probe(&index, hash);
 *     for (uint32_t id; (id = index_next(&probe));)
 *         if (same(&items[id], wanted))
 *             return id;
 *
 * All zeros is empty.
 */
typedef struct {
    struct IndexSlot {
        uint32_t hash, id;
    } * slots;
    size_t count, capacity;
} Index;

typedef struct {
    const Index *index;
    uint32_t hash;
    size_t position;
} IndexProbe;

static inline IndexProbe index_probe(const Index *index, uint64_t hash)
{
    return (IndexProbe){ index, (uint32_t)hash, (uint32_t)hash };
}

static inline uint32_t index_next(IndexProbe *probe)
{
    const Index *index = probe->index;

    while (index->capacity) {
        struct IndexSlot slot = index->slots[probe->position++ & (index->capacity - 1)];

        if (slot.id == 0 || slot.hash == probe->hash)
            return slot.id;
    }
    return 0;
}

static inline size_t index_bytes(const Index *index)
{
    return index->capacity * sizeof *index->slots;
}

void index_add(Index *index, uint64_t hash, uint32_t id);
void index_clear(Index *index);
void index_free(Index *index);

/* From any 64-bit key to a 32-bit value, where 0 means absent. All zeros is empty. */
typedef struct {
    struct MapSlot {
        uint64_t key;
        uint32_t value;
        bool used;
    } * slots;
    size_t count, capacity;
} Map;

static inline struct MapSlot *map_slot(const Map *map, uint64_t key)
{
    for (size_t position = hash_mix(0, key);; position++) {
        struct MapSlot *slot = &map->slots[position & (map->capacity - 1)];

        if (!slot->used || slot->key == key)
            return slot;
    }
}

static inline uint32_t map_get(const Map *map, uint64_t key)
{
    return map->capacity ? map_slot(map, key)->value : 0;
}

/* Makes room for so many keys in all. */
void map_reserve(Map *map, size_t count);
void map_put(Map *map, uint64_t key, uint32_t value);
void map_free(Map *map);

#endif
