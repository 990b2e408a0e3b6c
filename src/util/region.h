/* Memory straight from the kernel, for code in a program that may be stopped inside malloc. */
#ifndef PROWL_UTIL_REGION_H
#define PROWL_UTIL_REGION_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

/* All zeros is empty. */
typedef struct {
    void *data;
    size_t size;
} Region;

/* Grows to at least `size`, perhaps moving; new bytes are zero. */
static inline bool region_reserve(Region *region, size_t size)
{
    if (size <= region->size)
        return true;
    if (size < 2 * region->size)
        size = 2 * region->size;

    void *data = region->data
                     ? mremap(region->data, region->size, size, MREMAP_MAYMOVE)
                     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    *region = (Region){ data, size };
    return true;
}

static inline void region_free(Region *region)
{
    if (region->data)
        munmap(region->data, region->size);
    *region = (Region){ 0 };
}

#endif
