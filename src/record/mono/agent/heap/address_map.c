#include "record/mono/agent/heap/address_map.h"

/* No object is smaller than its header of two words. */
enum { GRAIN = 2 * sizeof(void *), PAGE_SLOTS = 1024 };

typedef struct {
    TableKey key;
    uint32_t *numbers;
} Page;

static TableKey page_key(uintptr_t address)
{
    return (TableKey){ .first = address / GRAIN / PAGE_SLOTS + 1 };
}

uint32_t address_get(const ObjectMap *map, uintptr_t address)
{
    const Page *page = table_lookup(&map->pages, page_key(address));

    return page && page->numbers ? page->numbers[address / GRAIN % PAGE_SLOTS] : 0;
}

bool address_set(ObjectMap *map, uintptr_t address, uint32_t number)
{
    map->pages.entry_size = sizeof(Page);

    Page *page = table_enter(&map->pages, page_key(address));
    if (page && !page->numbers)
        page->numbers = pool_take(&map->pool, PAGE_SLOTS * sizeof *page->numbers);
    if (!page || !page->numbers)
        return false;
    page->numbers[address / GRAIN % PAGE_SLOTS] = number;
    return true;
}
