/* Allocates, and at once leaves in the way that its argument names. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *volatile kept;

static __attribute__((noinline)) void last_deed(void)
{
    kept = malloc(777);
}

int main(int argc, char **argv)
{
    const char *way = argv[argc - 1];

    last_deed();
    if (strcmp(way, "_exit") == 0)
        _exit(0);
    if (strcmp(way, "quick_exit") == 0)
        quick_exit(0);
    if (strcmp(way, "pthread_exit") == 0)
        pthread_exit(NULL);
    return daemon(0, 0);
}
