/*
 * A number for each object's address. Objects that are made or promoted together lie together, and
 * so do their numbers, where a hash table would miss the cache for every one.
 */
#ifndef PROWL_RECORD_MONO_AGENT_HEAP_ADDRESS_MAP_H
#define PROWL_RECORD_MONO_AGENT_HEAP_ADDRESS_MAP_H

#include "record/agent/containers.h"

/* All zeros is empty. */
typedef struct {
    HashTable pages;
    Pool pool;
} ObjectMap;

/* 0 if none was set. */
uint32_t address_get(const ObjectMap *map, uintptr_t address);

/* False if memory has run out. */
bool address_set(ObjectMap *map, uintptr_t address, uint32_t number);

#endif
