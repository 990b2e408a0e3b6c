/* Extents are sorted, in blocks, so that adding one moves few others. No block is empty. */
#include "import/mlpd/extents.h"

#include "util/search.h"

enum { MOST_IN_BLOCK = 256 };

static bool extent_starts_by(const void *extent, const void *address)
{
    return ((const Extent *)extent)->start <= *(const uint64_t *)address;
}

static bool block_starts_by(const void *block, const void *address)
{
    return extent_starts_by(((const ExtentBlock *)block)->items, address);
}

/* The last block to start at or before the address, or else the first. There must be one. */
static size_t block_for(const Extents *extents, uint64_t address)
{
    return count_before(&address, extents->items + 1, extents->count - 1, sizeof *extents->items,
                        block_starts_by);
}

/* How many of a block's extents start at or before the address. */
static size_t count_up_to(const ExtentBlock *block, uint64_t address)
{
    return array_count_before(block, &address, extent_starts_by);
}

static void split_block(Extents *extents, size_t number)
{
    ExtentBlock *lower = &extents->items[number], upper = { 0 };

    for (size_t i = lower->count / 2; i < lower->count; i++)
        array_push(&upper, lower->items[i]);
    lower->count -= upper.count;
    array_insert(extents, number + 1, upper);
}

void extents_put(Extents *extents, Extent extent)
{
    if (extents->count == 0)
        array_resize(extents, 1);

    size_t number = block_for(extents, extent.start);
    ExtentBlock *block = &extents->items[number];
    size_t place = count_up_to(block, extent.start);

    if (place && block->items[place - 1].start == extent.start) {
        place--;
        array_remove(block, place);
    }
    if (extent.size)
        array_insert(block, place, extent);
    if (block->count == MOST_IN_BLOCK) {
        split_block(extents, number);
    } else if (block->count == 0) {
        array_free(block);
        array_remove(extents, number);
    }
}

const Extent *extents_find(const Extents *extents, uint64_t address)
{
    if (extents->count == 0)
        return NULL;

    const ExtentBlock *block = &extents->items[block_for(extents, address)];
    size_t count = count_up_to(block, address);
    const Extent *last = count ? &block->items[count - 1] : NULL;

    return last && address - last->start < last->size ? last : NULL;
}

void extents_free(Extents *extents)
{
    for (size_t i = 0; i < extents->count; i++)
        array_free(&extents->items[i]);
    array_free(extents);
}
