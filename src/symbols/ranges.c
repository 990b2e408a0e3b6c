#include "symbols/ranges.h"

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

const Range *ranges_find(const Ranges *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < ranges->items[low - 1].end ? &ranges->items[low - 1] : NULL;
}
