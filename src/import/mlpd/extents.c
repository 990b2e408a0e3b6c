#include "import/mlpd/extents.h"

static int by_start_then_order(const void *left, const void *right)
{
    const struct NewExtent *a = left, *b = right;

    return a->extent.start != b->extent.start ? ORDER(a->extent.start, b->extent.start)
                                              : ORDER(a->order, b->order);
}

static void merge_added(Extents *extents)
{
    Extents merged = { 0 };
    const Extent *old = extents->sorted.items;
    size_t next_old = 0, old_count = extents->sorted.count;

    array_sort(&extents->added, by_start_then_order);
    array_reserve(&merged.sorted, old_count + extents->added.count);
    for (size_t i = 0; i < extents->added.count; i++) {
        Extent extent = extents->added.items[i].extent;

        while (next_old < old_count && old[next_old].start <= extent.start)
            array_push(&merged.sorted, old[next_old++]);
        if (merged.sorted.count && array_last(&merged.sorted)->start == extent.start)
            merged.sorted.count--;
        if (extent.size)
            array_push(&merged.sorted, extent);
    }
    while (next_old < old_count)
        array_push(&merged.sorted, old[next_old++]);
    extents_free(extents);
    *extents = merged;
}

void extents_put(Extents *extents, Extent extent)
{
    enum { FEWEST_TO_MERGE = 4096 };
    struct NewExtent added = { extent, extents->added.count };

    array_push(&extents->added, added);
    /* Extents that come and go must not pile up. */
    if (extents->added.count > MAX(extents->sorted.count, FEWEST_TO_MERGE))
        merge_added(extents);
}

const Extent *extents_find(Extents *extents, uint64_t address)
{
    if (extents->added.count)
        merge_added(extents);

    const Extent *sorted = extents->sorted.items;
    size_t low = 0, high = extents->sorted.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (sorted[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address - sorted[low - 1].start < sorted[low - 1].size ? &sorted[low - 1] : NULL;
}

size_t extents_bytes(const Extents *extents)
{
    return array_bytes(&extents->sorted) + array_bytes(&extents->added);
}

void extents_free(Extents *extents)
{
    array_free(&extents->sorted);
    array_free(&extents->added);
}
