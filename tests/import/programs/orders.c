/* Calls of known number: from two callers, recursive, and in a cycle. Usage: orders [ROUNDS] */
#include <stdlib.h>

static volatile unsigned sink;
static unsigned rounds = 1000;

static void spin(unsigned weight)
{
    for (unsigned i = 0; i < weight * rounds; i++)
        sink += i;
}

static void price(void)
{
    spin(3);
}

static void ship(void)
{
    spin(1);
}

static void countdown(int left)
{
    if (left)
        countdown(left - 1);
}

static void odd(int left);

static void even(int left)
{
    sink++;
    if (left)
        odd(left - 1);
}

static void odd(int left)
{
    sink++;
    if (left)
        even(left - 1);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = (unsigned)strtoul(argv[1], NULL, 10);
    for (int i = 0; i < 10; i++) {
        price();
        ship();
    }
    countdown(7);
    even(9);
    return 0;
}
