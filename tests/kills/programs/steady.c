/* See kill_rounds.py. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void say(const char *word, unsigned long sum)
{
    FILE *said = fopen("said", "a");

    printf("%s %lu\n", word, sum);
    fflush(stdout);
    fprintf(said, "%s %lu\n", word, sum);
    fclose(said);
}

static __attribute__((noinline)) unsigned long grow(int depth)
{
    volatile unsigned long *cell = malloc(sizeof *cell + (size_t)depth);

    *cell = depth < 2 ? 1 : grow(depth - 1) * 3 + grow(depth - 2);

    unsigned long sum = *cell % 1000003;

    free((void *)cell);
    return sum;
}

static void *work(void *sum)
{
    *(unsigned long *)sum = grow(20);
    usleep(2000);
    return NULL;
}

static unsigned long one_round(void)
{
    pthread_t thread;
    unsigned long sum = 0;

    pthread_create(&thread, NULL, work, &sum);
    pthread_join(thread, NULL);
    return sum + grow(18);
}

int main(void)
{
    unsigned long first = one_round(), sum = first;

    say("ready", first);
    while (sum == first && access("stop", F_OK) != 0)
        sum = one_round();
    say("done", sum);
    return 0;
}
