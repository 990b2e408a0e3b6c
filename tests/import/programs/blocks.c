/* Leaks 1,000,000 bytes in 10 blocks, holds 4,000,000 more at its peak, churns, and spins. */
#include <stdlib.h>
#include <time.h>

static void *volatile kept;

static inline __attribute__((always_inline)) void grab(void)
{
    kept = malloc(100000);
}

static void leak(void)
{
    for (int i = 0; i < 10; i++)
        grab();
}

static void swell(void)
{
    kept = malloc(4000000);
    free(kept);
}

static void churn(void)
{
    for (int i = 0; i < 500; i++) {
        kept = malloc(64);
        free(kept);
    }
}

static void spin(void)
{
    while (clock() < CLOCKS_PER_SEC / 5)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

int main(void)
{
    leak();
    swell();
    churn();
    spin();
    return 0;
}
