/* Counts on the lowest free descriptor being its own, as shells and daemons do. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic int done;

/* Each unloading makes the recorder read files and write to its own. */
static void *keep_recorder_busy(void *unused)
{
    for (int i = 0; i < 100; i++) {
        free(malloc(1));
        dlclose(dlopen(NULL, RTLD_NOW));
    }
    done = 1;
    return unused;
}

int main(void)
{
    int lowest = dup(1), surprises = 0;
    pthread_t thread;

    close(lowest);
    pthread_create(&thread, NULL, keep_recorder_busy, NULL);
    while (!done) {
        int fd = dup(1);

        surprises += fd != lowest;
        close(fd);
    }
    pthread_join(thread, NULL);
    printf("%d surprises\n", surprises);
    return 0;
}
