#include "record/agent/containers.h"

#include <errno.h>

#include "util/hash.h"
#include "util/memory.h"

enum { PAGE_BYTES = 4096, POOL_MOST_BYTES = 1 << 20, FIRST_CAPACITY = 256 };

/* Leaves errno alone, since it is the program's. */
static bool reserve_quietly(Region *region, size_t size)
{
    int programs_errno = errno;
    bool reserved = region_reserve(region, MAX(size, PAGE_BYTES));

    errno = programs_errno;
    return reserved;
}

void hold_signals(sigset_t *before)
{
    sigset_t all;

    sigfillset(&all);
    sigdelset(&all, SIGSEGV); /* a runtime catches the overflow of a stack */
    pthread_sigmask(SIG_BLOCK, &all, before);
}

void release_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

void list_grow(void *items, size_t *size, size_t wanted)
{
    Region region = { .size = *size };
    sigset_t signals;

    hold_signals(&signals);
    memcpy(&region.data, items, sizeof region.data);
    reserve_quietly(&region, wanted);
    memcpy(items, &region.data, sizeof region.data);
    *size = region.size;
    release_signals(&signals);
}

void *pool_take(Pool *pool, size_t size)
{
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (size > pool->room) {
        Region chunk = { 0 };

        if (!reserve_quietly(&chunk, MAX(size, MIN(pool->taken, POOL_MOST_BYTES))))
            return NULL;
        pool->room = 0;
        KEEP_ORDER();
        pool->next = chunk.data;
        pool->taken += chunk.size;
        KEEP_ORDER();
        pool->room = chunk.size;
    }
    pool->room -= size;
    KEEP_ORDER();
    pool->next += size;
    return pool->next - size;
}

static TableKey *key_at(const HashTable *table, size_t slot)
{
    return (void *)((char *)table->slots.data + (slot & (table->capacity - 1)) * table->entry_size);
}

/* The slot that holds `key`, or else the empty one where it belongs. */
static TableKey *probe(const HashTable *table, TableKey key)
{
    for (size_t slot = hash_mix(key.second, key.first);; slot++) {
        TableKey *found = key_at(table, slot);

        if (!found->first || (found->first == key.first && found->second == key.second))
            return found;
    }
}

static bool grow_table(HashTable *table)
{
    HashTable grown = { .entry_size = table->entry_size,
                        .count = table->count,
                        .capacity = MAX(2 * table->capacity, FIRST_CAPACITY) };

    if (!reserve_quietly(&grown.slots, grown.capacity * grown.entry_size))
        return false;
    for (size_t slot = 0; slot < table->capacity; slot++) {
        const TableKey *entry = table_slot(table, slot);

        if (entry)
            memcpy(probe(&grown, *entry), entry, table->entry_size);
    }

    Region old = table->slots;
    sigset_t signals;

    hold_signals(&signals);
    *table = grown;
    release_signals(&signals);
    region_free(&old);
    return true;
}

void *table_lookup(const HashTable *table, TableKey key)
{
    TableKey *entry = table->count ? probe(table, key) : NULL;

    return entry && entry->first ? entry : NULL;
}

void *table_enter(HashTable *table, TableKey key)
{
    if (3 * table->count >= 2 * table->capacity && !grow_table(table))
        return NULL;

    TableKey *entry = probe(table, key);
    table->count += !entry->first;
    *entry = key;
    return entry;
}

void table_remove(HashTable *table, void *entry)
{
    size_t mask = table->capacity - 1;
    size_t hole = (size_t)((char *)entry - (char *)table->slots.data) / table->entry_size;

    for (size_t slot = hole + 1; key_at(table, slot)->first; slot++) {
        const TableKey *later = key_at(table, slot);
        size_t displacement = (slot - hash_mix(later->second, later->first)) & mask;

        if (displacement >= slot - hole) {
            memcpy(key_at(table, hole), later, table->entry_size);
            hole = slot;
        }
    }
    memset(key_at(table, hole), 0, table->entry_size);
    table->count--;
}

void *table_slot(const HashTable *table, size_t slot)
{
    TableKey *entry = key_at(table, slot);

    return entry->first ? entry : NULL;
}

void table_empty(HashTable *table)
{
    region_free(&table->slots);
    table->count = table->capacity = 0;
}
