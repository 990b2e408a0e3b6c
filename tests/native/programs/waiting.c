/* Waits in known ways, and prints how long each took. The first argument names the scene. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "spin.h"

#define TIMED(call)                                                \
    do {                                                           \
        long start = wall_microseconds();                          \
        call;                                                      \
        printf("%s %ld\n", __func__, wall_microseconds() - start); \
    } while (0)

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t jobs = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t both;
static int ends[2];

/* Ends the program if the call was cut short. */
static void check(long result)
{
    if (result < 0)
        exit(errno);
}

static pthread_t start_thread(void *(*run)(void *), const char *name)
{
    pthread_t thread;

    pthread_create(&thread, NULL, run, NULL);
    pthread_setname_np(thread, name);
    return thread;
}

KEPT static void *hold_up(void *unused)
{
    pthread_mutex_lock(&first);
    pthread_barrier_wait(&both);
    check(usleep(300000));
    pthread_mutex_unlock(&first);
    check(usleep(250000));
    check(write(ends[1], "x", 1));
    return unused;
}

KEPT static void on_lock(void)
{
    TIMED(pthread_mutex_lock(&first));
}

KEPT static void on_pipe(void)
{
    char byte;

    TIMED(check(read(ends[0], &byte, 1)));
}

KEPT static void on_sleep(void)
{
    TIMED(check(usleep(400000)));
}

static void kinds(void)
{
    start_thread(hold_up, "holder");
    pthread_barrier_wait(&both);
    on_lock();
    on_pipe();
    on_sleep();
}

KEPT static void *await_jobs(void *unused)
{
    pthread_mutex_lock(&second);
    for (;;)
        pthread_cond_wait(&jobs, &second);
    return unused;
}

static void pool(void)
{
    for (int i = 0; i < 300; i++)
        start_thread(await_jobs, "pool");
    kinds();
}

KEPT static long nap_often(void)
{
    long start = wall_microseconds();

    for (int i = 0; i < 3; i++)
        check(usleep(500));
    return wall_microseconds() - start;
}

KEPT static long nap_seldom(void)
{
    long start = wall_microseconds();

    check(usleep(500));
    return wall_microseconds() - start;
}

static void naps(void)
{
    long often = 0, seldom = 0;

    for (int i = 0; i < 700; i++) {
        often += nap_often();
        seldom += nap_seldom();
    }
    printf("nap_often %ld\nnap_seldom %ld\n", often, seldom);
}

KEPT static void *take_backwards(void *unused)
{
    pthread_mutex_lock(&second);
    pthread_barrier_wait(&both);
    pthread_mutex_lock(&first);
    return unused;
}

KEPT static void deadlock(void)
{
    pthread_mutex_lock(&first);
    start_thread(take_backwards, "backwards");
    pthread_barrier_wait(&both);
    puts("ready");
    pthread_mutex_lock(&second);
}

KEPT static void secretive(void)
{
    prctl(PR_SET_DUMPABLE, 0);
    on_sleep();
}

KEPT static void *echo(void *unused)
{
    for (;;)
        pthread_barrier_wait(&both);
    return unused;
}

static void rally(void)
{
    start_thread(echo, "echo");
    for (long end = wall_microseconds() + 400000; wall_microseconds() < end;)
        pthread_barrier_wait(&both);
    on_sleep();
}

KEPT static void burst(void)
{
    spin(40);
}

static void bursts(void)
{
    on_sleep();
    burst();
    on_sleep();
}

KEPT static void dig(int depth)
{
    volatile char padding[1000];

    padding[0] = 0;
    if (depth > 0)
        dig(depth - 1 + padding[0]);
    else
        on_sleep();
    padding[1] = 0;
}

static void deep(void)
{
    dig(200);
}

static long hog_began, hog_ended;

KEPT static void *hog(void *unused)
{
    pthread_mutex_lock(&first);
    hog_began = wall_microseconds();
    check(usleep(900000));
    hog_ended = wall_microseconds();
    pthread_mutex_unlock(&first);
    return unused;
}

KEPT static void *suffer(void *unused)
{
    pthread_mutex_lock(&first);

    long waited = hog_ended - hog_began;

    pthread_mutex_unlock(&first);
    printf("behind_hog %ld\n", waited);
    return unused;
}

/* Sleepers on a mutex are woken in the order in which they came. */
static void relay(void)
{
    pthread_mutex_lock(&first);

    pthread_t next = start_thread(hog, "hog");

    while (__atomic_load_n(&first.__data.__lock, __ATOMIC_RELAXED) != 2)
        check(usleep(1000));
    check(usleep(100000));

    pthread_t last = start_thread(suffer, "victim");

    check(usleep(200000));
    pthread_mutex_unlock(&first);
    pthread_join(next, NULL);
    pthread_join(last, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = { { "kinds", kinds },       { "pool", pool },           { "naps", naps },
                   { "deadlock", deadlock }, { "secretive", secretive }, { "rally", rally },
                   { "bursts", bursts },     { "deep", deep },           { "relay", relay } };

    setlinebuf(stdout);
    check(pipe(ends));
    pthread_barrier_init(&both, NULL, 2);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[argc - 1], scenes[i].name) == 0)
            scenes[i].run();
    return 0;
}
