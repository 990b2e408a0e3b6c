/*
 * From the address of an object to a 32-bit value, where 0 means absent. Objects are made and
 * walked in the order of their addresses, so this mirrors the heap page by page instead of hashing.
 */
#ifndef PROWL_IMPORT_MLPD_ADDRESS_MAP_H
#define PROWL_IMPORT_MLPD_ADDRESS_MAP_H

#include "util/hash.h"
#include "util/memory.h"

/* Set `shift` and zero the rest. */
typedef struct {
    unsigned shift; /* no object is smaller than 1 << shift bytes */
    Map numbers;    /* to 1 + an index into `pages` */
    ARRAY(uint32_t *) pages;
} AddressMap;

enum { PLACES_PER_PAGE = 1024 };

/* A place never moves. This gives NULL for one that would have to be made. */
static inline uint32_t *address_find(const AddressMap *map, uint64_t address)
{
    uint64_t place = address >> map->shift;
    uint32_t number = map_get(&map->numbers, place / PLACES_PER_PAGE);

    return number ? &map->pages.items[number - 1][place % PLACES_PER_PAGE] : NULL;
}

/* How many places follow this address's in memory. */
static inline size_t address_places_after(const AddressMap *map, uint64_t address)
{
    return PLACES_PER_PAGE - 1 - (address >> map->shift) % PLACES_PER_PAGE;
}

uint32_t *address_place(AddressMap *map, uint64_t address);

void address_map_free(AddressMap *map);

#endif
