/* Works in a thread, a fork, two libraries that it loads in turn, a signal handler and an exec. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

static void *volatile kept;

#define WORK(name, bytes)       \
    KEPT static void name(void) \
    {                           \
        kept = malloc(bytes);   \
        spin(60);               \
    }

WORK(before_fork, 100)
WORK(in_thread, 200)
WORK(in_fork, 300)
WORK(in_handler, 400)
WORK(after_exec, 500)

static void *run_thread(void *unused)
{
    pthread_setname_np(pthread_self(), "helper");
    in_thread();
    return unused;
}

static void on_signal(int number)
{
    (void)number;
    in_handler();
}

/* It is born with all signals blocked, like the threads of xz. */
static void use_thread(void)
{
    pthread_t thread;
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_create(&thread, NULL, run_thread, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_join(thread, NULL);
}

static void use_plugin(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    void (*run)(void);

    *(void **)&run = dlsym(plugin, "plugin_run");
    run();
    dlclose(plugin);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        after_exec();
        return 0;
    }
    use_thread();
    before_fork();
    if (fork() == 0) {
        in_fork();
        _exit(0);
    }
    wait(NULL);
    use_plugin("./libone.so");
    use_plugin("./libtwo.so");
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    execl(argv[0], argv[0], "again", (char *)NULL);
    return 1;
}
