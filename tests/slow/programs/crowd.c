/* Calls that only get slower, on several threads, and one with more stacks than a tree may hold. */
#include <pthread.h>

static void branch(int depth);

static void left(int depth)
{
    branch(depth);
}

static void right(int depth)
{
    branch(depth);
}

static void branch(int depth)
{
    if (depth > 0) {
        left(depth - 1);
        right(depth - 1);
    }
}

static void bushy(void)
{
    branch(13);
}

static void creep(int steps)
{
    for (volatile int i = 0; i < steps; i++)
        continue;
}

static void *work(void *unused)
{
    for (int i = 0; i < 5000; i++)
        creep(i * 4);
    for (int i = 0; i < 8; i++)
        bushy();
    return unused;
}

int main(void)
{
    pthread_t threads[3];

    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}
