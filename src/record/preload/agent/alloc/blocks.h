/*
 * A word for each block, by its address. Neighbours share a leaf, so that the allocator's locality
 * carries over; in a plain hash table nearly every call would miss the cache.
 */
#ifndef PROWL_RECORD_PRELOAD_AGENT_ALLOC_BLOCKS_H
#define PROWL_RECORD_PRELOAD_AGENT_ALLOC_BLOCKS_H

#include "record/agent/containers.h"

/* All zeros is empty. */
typedef struct {
    HashTable leaves;
    Pool pool;
    struct Leaf *recent, *spare;
} BlockMap;

/* `value` is not 0. Gives the value that it replaces, or 0. False if memory has run out. */
bool blocks_put(BlockMap *blocks, uintptr_t address, uint64_t value, uint64_t *replaced);

/* 0 if there is none. */
uint64_t blocks_take(BlockMap *blocks, uintptr_t address);

#endif
