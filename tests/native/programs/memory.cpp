// Allocates known amounts in every way there is.
#include <malloc.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <thread>
#include <vector>

#include "spin.h"

static void *volatile kept;

struct alignas(64) Wide {
    char bytes[128];
};

extern "C" {

KEPT void by_malloc_family()
{
    void *block;

    free(kept = malloc(1));
    free(kept = calloc(2, 5));
    free(kept = aligned_alloc(4, 100));
    free(kept = memalign(64, 1000));
    free(kept = valloc(10000));
    if (posix_memalign(&block, 64, 100000) == 0)
        free(block);
}

KEPT void by_new()
{
    delete static_cast<long *>(kept = new long);
    delete[] static_cast<char *>(kept = new char[1000]);
    delete static_cast<Wide *>(kept = new Wide);
}

KEPT void by_vector()
{
    std::vector<int> numbers(500);

    kept = numbers.data();
}

KEPT void by_realloc()
{
    volatile size_t too_much = SIZE_MAX / 2;

    kept = realloc(kept = malloc(100), 5000);
    if (realloc(kept, too_much) || errno != ENOMEM)
        abort();
}

KEPT void leak()
{
    for (int i = 0; i < 10; i++)
        kept = malloc(300);
}

KEPT void spike()
{
    free(kept = malloc(50000000));
}

KEPT void churn(void **survivor)
{
    for (int i = 0; i < 100000; i++) {
        free(*survivor);
        *survivor = malloc(40);
    }
}
}

int main()
{
    void *survivors[4] = {};
    std::vector<std::thread> threads;

    by_malloc_family();
    by_new();
    by_vector();
    leak();
    spike();
    by_realloc();
    for (void *&survivor : survivors)
        threads.emplace_back(churn, &survivor);
    for (std::thread &thread : threads)
        thread.join();
    free(survivors[0]);
}
