/* The binary search that bsearch lacks: for a place, not a match. Fit for a signal handler. */
#ifndef PROWL_UTIL_SEARCH_H
#define PROWL_UTIL_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

/* How many items come before `key`. All those of which `is_before` holds must come first. */
static inline size_t count_before(const void *key, const void *items, size_t count, size_t size,
                                  bool (*is_before)(const void *item, const void *key))
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (is_before((const char *)items + middle * size, key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define array_count_before(array, key, is_before) \
    count_before(key, (array)->items, (array)->count, sizeof(*(array)->items), is_before)

#endif
