/* Does a piece of work for each line of input, and says so. The line picks the function. */
#include <stdio.h>
#include <time.h>

static inline __attribute__((always_inline, no_instrument_function)) void spin(void)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

void apples(void)
{
    spin();
}

void berries(void)
{
    spin();
}

void cherries(void)
{
    spin();
}

int main(void)
{
    char line[64];

    while (fgets(line, sizeof line, stdin) && line[0] != 'q') {
        (line[0] == 'a' ? apples : line[0] == 'b' ? berries : cherries)();
        printf("did %c\n", line[0]);
        fflush(stdout);
    }
    return 0;
}
