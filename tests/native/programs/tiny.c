/* Millions of tiny calls beside one long one, with a quarter of the work. Prints their real share.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define OWN __attribute__((noinline))

static volatile unsigned long sink;

static inline __attribute__((always_inline)) unsigned long work(unsigned long x, long steps)
{
    for (long i = 0; i < steps; i++)
        x = (x ^ x >> 7) * 0x9e3779b97f4a7c15U + 1;
    return x;
}

OWN unsigned long tiny(unsigned long x, long steps)
{
    return work(x, steps);
}

OWN void many(long calls, long steps)
{
    unsigned long x = 1;

    for (long i = 0; i < calls; i++)
        x = tiny(x, steps);
    sink = x;
}

OWN void single(long steps)
{
    sink = work(sink, steps);
}

int main(int count, char **arguments)
{
    long steps = count > 1 ? atol(arguments[1]) : 12, calls = 6000000 / steps;
    clock_t in_many = 0, start = clock();

    for (int round = 0; round < 20; round++) {
        in_many -= clock();
        many(calls, steps);
        in_many += clock();
        single(3 * calls * steps);
    }
    printf("%ld\n", 100 * in_many / (clock() - start));
    return 0;
}
