// Serves 300 requests, of which one rebuilds a cache, and prints the nanoseconds that each took.
// With an argument it goes on, round after round, until its input ends.
#include <poll.h>
#include <stdio.h>
#include <time.h>

#define KEPT __attribute__((noinline))
#define HELPER static __attribute__((no_instrument_function))

HELPER long now()
{
    timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

HELPER void pass(long microseconds)
{
    for (long end = now() + microseconds * 1000; now() < end;)
        continue;
}

extern "C" KEPT void fetch_row()
{
    poll(nullptr, 0, 10);
}

extern "C" KEPT void rebuild_cache()
{
    for (int row = 0; row < 40; row++)
        fetch_row();
}

extern "C" KEPT void look_up(bool stale)
{
    if (stale)
        rebuild_cache();
    pass(50);
}

extern "C" KEPT void parse(int depth, long microseconds)
{
    if (depth)
        parse(depth - 1, microseconds);
    else
        pass(microseconds);
}

namespace shop {
template <typename T> struct Requests {
    KEPT static void handle(T number)
    {
        parse(2, 200 + number * 37 % 300 * 5);
        look_up(false);
        look_up(number == 170);
    }
};
}

int main(int argc, char **)
{
    pollfd input = { 0, POLLIN, 0 };

    do {
        for (int number = 0; number < 300; number++) {
            long start = now();

            shop::Requests<int>::handle(number);
            printf("%ld\n", now() - start);
        }
    } while (argc > 1 && poll(&input, 1, 0) == 0);
}
