#include "import/mlpd/extents.h"

#include <criterion/criterion.h>

#include "util/hash.h"

enum { ADDRESSES = 4000, STEPS = 30000 };

/* The size of what holds the address, from a plain table of sizes by start. */
static uint64_t size_around(const uint64_t *sizes, uint64_t address)
{
    uint64_t start = address;

    while (start && !sizes[start])
        start--;
    return address - start < sizes[start] ? sizes[start] : 0;
}

Test(extents, agree_with_a_plain_table_as_they_come_and_go)
{
    static uint64_t sizes[ADDRESSES];
    Extents extents = { 0 };

    for (uint64_t step = 0; step < STEPS; step++) {
        bool emptying = step >= STEPS - ADDRESSES;
        uint64_t start = emptying ? step % ADDRESSES : hash_mix(step, 1) % ADDRESSES;
        uint64_t address = hash_mix(step, 2) % ADDRESSES;

        sizes[start] = emptying ? 0 : hash_mix(step, 3) % 4;
        extents_put(&extents, (Extent){ .start = start, .size = sizes[start] });

        const Extent *found = extents_find(&extents, address);
        if ((found ? found->size : 0) != size_around(sizes, address))
            cr_assert_fail("step %d", (int)step);
    }
    cr_expect_eq(extents.count, 0);
    extents_free(&extents);
}

/* Anything quadratic would not end in time. */
Test(extents, a_million_lookups_between_changes, .timeout = 120)
{
    Extents extents = { 0 };
    size_t found = 0;

    for (uint64_t start = 1000000; start; start--) {
        extents_put(&extents, (Extent){ .start = start, .size = 1 });
        found += extents_find(&extents, start) != NULL;
    }
    cr_expect_eq(found, 1000000);
    extents_free(&extents);
}
