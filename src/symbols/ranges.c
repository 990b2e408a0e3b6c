#include "symbols/ranges.h"

#include "util/search.h"

static int compare_ranges(const void *left, const void *right)
{
    const Range *a = left, *b = right;

    if (a->start != b->start)
        return ORDER(a->start, b->start);
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->item, b->item);
}

void ranges_sort(Ranges *ranges)
{
    array_sort(ranges, compare_ranges);
}

static bool starts_by(const void *range, const void *address)
{
    return ((const Range *)range)->start <= *(const uint64_t *)address;
}

const Range *ranges_last_by(const Ranges *ranges, uint64_t address)
{
    size_t count = array_count_before(ranges, &address, starts_by);

    return count > 0 ? &ranges->items[count - 1] : NULL;
}

const Range *ranges_find(const Ranges *ranges, uint64_t address)
{
    const Range *range = ranges_last_by(ranges, address);

    return range && address < range->end ? range : NULL;
}
