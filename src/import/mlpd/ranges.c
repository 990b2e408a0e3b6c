#include "import/mlpd/ranges.h"

static int by_start_then_order(const void *left, const void *right)
{
    const struct NewRange *a = left, *b = right;

    return a->range.start != b->range.start ? ORDER(a->range.start, b->range.start)
                                            : ORDER(a->order, b->order);
}

static void merge_added(Ranges *ranges)
{
    Ranges merged = { 0 };
    const Range *old = ranges->sorted.items;
    size_t next_old = 0, old_count = ranges->sorted.count;

    array_sort(&ranges->added, by_start_then_order);
    array_reserve(&merged.sorted, old_count + ranges->added.count);
    for (size_t i = 0; i < ranges->added.count; i++) {
        Range range = ranges->added.items[i].range;

        while (next_old < old_count && old[next_old].start <= range.start)
            array_push(&merged.sorted, old[next_old++]);
        if (merged.sorted.count && array_last(&merged.sorted)->start == range.start)
            merged.sorted.count--;
        if (range.size)
            array_push(&merged.sorted, range);
    }
    while (next_old < old_count)
        array_push(&merged.sorted, old[next_old++]);
    ranges_free(ranges);
    *ranges = merged;
}

void ranges_put(Ranges *ranges, Range range)
{
    enum { FEWEST_TO_MERGE = 4096 };
    struct NewRange added = { range, ranges->added.count };

    array_push(&ranges->added, added);
    /* Ranges that come and go must not pile up. */
    if (ranges->added.count > MAX(ranges->sorted.count, FEWEST_TO_MERGE))
        merge_added(ranges);
}

const Range *ranges_find(Ranges *ranges, uint64_t address)
{
    if (ranges->added.count)
        merge_added(ranges);

    const Range *sorted = ranges->sorted.items;
    size_t low = 0, high = ranges->sorted.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (sorted[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address - sorted[low - 1].start < sorted[low - 1].size ? &sorted[low - 1] : NULL;
}

void ranges_free(Ranges *ranges)
{
    array_free(&ranges->sorted);
    array_free(&ranges->added);
}
