#include "import/mlpd/address_map.h"

uint32_t *address_place(AddressMap *map, uint64_t address)
{
    uint64_t place = address >> map->shift;
    uint32_t *found = address_find(map, address);

    if (found)
        return found;
    array_push(&map->pages, xcalloc(PLACES_PER_PAGE, sizeof *found));
    map_put(&map->numbers, place / PLACES_PER_PAGE, (uint32_t)map->pages.count);
    return &(*array_last(&map->pages))[place % PLACES_PER_PAGE];
}

void address_map_free(AddressMap *map)
{
    for (size_t i = 0; i < map->pages.count; i++)
        free(map->pages.items[i]);
    array_free(&map->pages);
    map_free(&map->numbers);
}
