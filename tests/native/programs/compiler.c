/*
 * Runs two generated functions, one after the other at the same address, and names them in a perf
 * map: each before it runs, or with an argument the first alone, and only after it has run.
 */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "spin.h"

/* push %rbp; mov %rsp,%rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
static const char count_down[] = "\x55\x48\x89\xe5\x48\xff\xcf\x75\xfb\x5d\xc3";

static void *code;

static void announce(const char *name)
{
    char path[64];

    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());

    FILE *map = fopen(path, "a");

    fprintf(map, "%p %zx %s\n", code, sizeof count_down, name);
    fclose(map);
}

KEPT static void run(long milliseconds)
{
    for (long end = cpu_microseconds() + milliseconds * 1000; cpu_microseconds() < end;)
        ((void (*)(long))code)(3000000);
}

int main(int argc, char **argv)
{
    (void)argv;
    code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, count_down, sizeof count_down);
    printf("%d", (int)getpid());
    if (argc > 1) {
        run(200);
        announce("first");
        return 0;
    }
    announce("first");
    run(200);
    announce("second");
    run(400);
    return 0;
}
