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

/* The place never moves. NULL if it would have to be made. */
uint32_t *address_find(const AddressMap *map, uint64_t address);
uint32_t *address_place(AddressMap *map, uint64_t address);

size_t address_map_bytes(const AddressMap *map);
void address_map_free(AddressMap *map);

#endif
