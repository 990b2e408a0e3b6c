// Does at once all that is known to hang or crash a profiler inside a program.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

static void throw_often()
{
    for (int i = 0; i < 5000; i++) {
        try {
            throw std::runtime_error("again");
        } catch (const std::exception &) {
        }
    }
}

static void load_often()
{
    for (int i = 0; i < 30; i++) {
        dlclose(dlopen("./libone.so", RTLD_NOW));
        dl_iterate_phdr([](dl_phdr_info *, size_t, void *) { return free(malloc(9)), 0; }, nullptr);
    }
}

static void fork_often()
{
    for (int i = 0; i < 20; i++) {
        int status;

        if (fork() == 0)
            _exit(malloc(10) == nullptr);
        if (wait(&status) < 0 || status != 0)
            abort();
    }
}

static void outlive_main()
{
    std::thread threads[] = { std::thread(throw_often), std::thread(load_often),
                              std::thread(fork_often) };

    for (std::thread &thread : threads)
        thread.join();
    puts("survived");
}

int main()
{
    closefrom(3);
    std::thread(outlive_main).detach();
    pthread_exit(nullptr);
}
