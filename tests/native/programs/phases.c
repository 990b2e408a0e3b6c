/* Runs one phase for each line of input, and answers with a line. All are under one open call. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "spin.h"

static void *volatile kept;

#define PHASE(name, bytes)      \
    KEPT static void name(void) \
    {                           \
        free(kept);             \
        kept = malloc(bytes);   \
        spin(100);              \
    }

PHASE(first, 1000)
PHASE(second, 2000)
PHASE(third, 3000)

static void await_turn(void)
{
    puts("ready");
    fflush(stdout);
    if (getchar() == EOF)
        exit(1);
}

KEPT static void *run_phases(void *unused)
{
    await_turn();
    first();
    await_turn();
    second();
    await_turn();
    third();
    await_turn();
    return unused;
}

/* With "reset" or "block" it treats every signal so; with "thread" it works on a second thread. */
int main(int argc, char **argv)
{
    char habit = argc > 1 ? argv[1][0] : '-';
    pthread_t thread;
    sigset_t all;

    for (int i = 1; habit == 'r' && i <= SIGRTMAX; i++)
        signal(i, SIG_DFL);
    sigfillset(&all);
    if (habit == 'b')
        sigprocmask(SIG_BLOCK, &all, NULL);
    if (habit != 't')
        run_phases(NULL);
    else if (pthread_create(&thread, NULL, run_phases, NULL) == 0)
        pthread_join(thread, NULL);
    return 0;
}
