/*
 * Does what each line of its input says, and answers each: `early` and `light` work a little,
 * `burst` works until the next line comes, and `grow` takes 64 MB.
 */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../native/programs/spin.h"

KEPT static void early(void)
{
    spin(40);
}

KEPT static void light(void)
{
    spin(40);
}

KEPT static void burst(void)
{
    while (poll(&(struct pollfd){ 0, POLLIN, 0 }, 1, 0) == 0)
        spin(5);
}

char *volatile block;

int main(void)
{
    setvbuf(stdin, NULL, _IONBF, 0);
    setvbuf(stdout, NULL, _IONBF, 0);
    for (char line[16]; fgets(line, sizeof line, stdin); fputs(line, stdout)) {
        if (strcmp(line, "early\n") == 0)
            early();
        if (strcmp(line, "light\n") == 0)
            light();
        if (strcmp(line, "burst\n") == 0)
            burst();
        if (strcmp(line, "grow\n") == 0)
            memset(block = malloc(64 << 20), 1, 64 << 20);
    }
    return 0;
}
