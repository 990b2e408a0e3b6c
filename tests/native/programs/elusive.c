/* Work that a sampler easily misses or misplaces. The first argument names the kind. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

static long life; /* microseconds */
static _Atomic long worked;

HELPER void spin_briefly(long microseconds)
{
    for (long end = cpu_microseconds() + microseconds; cpu_microseconds() < end;)
        for (volatile int i = 0; i < 10000; i = i + 1)
            continue;
}

KEPT static void *request(void *nap)
{
    if (nap)
        usleep(400000);

    long start = cpu_microseconds();

    spin_briefly(life);
    worked += cpu_microseconds() - start;
    return NULL;
}

static void threads(void)
{
    pthread_t thread;

    for (long i = 0; i < 300000 / life; i++)
        if (pthread_create(&thread, NULL, request, NULL) == 0)
            pthread_join(thread, NULL);
}

static void sleepers(void)
{
    pthread_t all[300];

    for (int i = 0; i < 300; i++)
        pthread_create(&all[i], NULL, request, all);
    for (int i = 0; i < 300; i++)
        pthread_join(all[i], NULL);
}

static void processes(void)
{
    for (long i = 0; i < 200000 / life; i++, worked += life) {
        if (fork() == 0)
            _exit(request(NULL) != NULL);
        wait(NULL);
    }
}

KEPT static void recurse(int depth)
{
    volatile char padding[1000];

    padding[0] = 0;
    if (depth > 0)
        recurse(depth - 1 + padding[0]);
    else
        spin(400);
    padding[1] = 0;
}

KEPT static void work_of_left(void)
{
    spin_briefly(life);
}

KEPT static void work_of_right(void)
{
    spin_briefly(life + 1);
}

KEPT static void big_frame(void (*work)(void))
{
    volatile char buffer[1 << 16];

    buffer[0] = 0;
    work();
    buffer[1] = buffer[0];
}

KEPT static void left(void)
{
    big_frame(work_of_left);
    worked++;
}

KEPT static void right(void)
{
    big_frame(work_of_right);
    worked--;
}

KEPT static void take_turns(void)
{
    for (long i = 0; i < 300000 / life; i++) {
        left();
        right();
    }
}

KEPT static void *outlive_main(void *unused)
{
    puts("ready");
    fflush(stdout);
    for (;;)
        spin(10);
    return unused;
}

static void jail(void)
{
    void *plugin = chroot("jail") == 0 ? dlopen("/libone.so", RTLD_NOW) : NULL;
    void (*run)(void) = plugin ? (void (*)(void))dlsym(plugin, "plugin_run") : abort;

    run();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } kinds[] = { { "threads", threads },
                  { "sleepers", sleepers },
                  { "processes", processes },
                  { "turns", take_turns },
                  { "jail", jail } };
    pthread_t thread;

    life = argc > 2 ? atol(argv[2]) : 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(argv[1], kinds[i].name) == 0)
            kinds[i].run();
    if (strcmp(argv[1], "recursion") == 0)
        recurse(190);
    if (strcmp(argv[1], "orphan") == 0 && pthread_create(&thread, NULL, outlive_main, NULL) == 0)
        pthread_exit(NULL);
    printf("%ld\n", worked / 1000);
    return 0;
}
