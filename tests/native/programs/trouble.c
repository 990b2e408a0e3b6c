/* Runs `before`, the scene that its argument names and `after`, prints ok, and exits with 7. */
#define _GNU_SOURCE
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "spin.h"

#define NOBODY 65534

static void *volatile block;
static char *own_path;

#define allocate(count)               \
    for (int i = 0; i < (count); i++) \
    free(block = malloc(100))

KEPT static void before(void)
{
    allocate(10);
}

KEPT static void after(void)
{
    allocate(20);
}

KEPT static void in_child(void)
{
    allocate(30);
}

#define ALLOW(name)                                        \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

static struct sock_filter few_calls[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    ALLOW(write),
    ALLOW(exit_group),
    ALLOW(clock_gettime),
    ALLOW(newfstatat),
    ALLOW(fstat),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
};

static struct sock_filter no_threads[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone3, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
};

#define FILTER(rules) (&(struct sock_fprog){ sizeof(rules) / sizeof *(rules), rules })

static void filter_one_thread(void)
{
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, FILTER(few_calls));
    spin(50);
}

static void filter_all_threads(void)
{
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, FILTER(few_calls));
    spin(300);
}

static void filter_and_exec(void)
{
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, FILTER(no_threads));
    execl(own_path, own_path, "nothing", NULL);
}

static void wait_for_every_signal(void)
{
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    spin(20);
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; signal++) {
        kill(getpid(), signal);
        usleep(2000);
        if (sigtimedwait(&all, NULL, &(struct timespec){ 0 }) != signal)
            printf("lost %d\n", signal);
    }
}

static void look_at_handlers(void)
{
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction old;

        if (number != SIGURG && sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_DFL &&
            old.sa_handler != SIG_IGN)
            printf("%d is handled\n", number);
    }
    if (signal(SIGTERM, SIG_IGN) != SIG_DFL || signal(SIGTERM, SIG_DFL) != SIG_IGN)
        puts("SIGTERM is handled");
}

static void become_nobody(void)
{
    if (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0)
        exit(1);
}

static void fork_child(void)
{
    if (fork() == 0) {
        in_child();
        _exit(0);
    }
    wait(NULL);
}

static void spawn_bare(void)
{
    pid_t pid;

    posix_spawn(&pid, own_path, NULL, NULL, (char *[]){ own_path, "child", NULL },
                (char *[]){ NULL });
    wait(NULL);
}

static void exec_bare(void)
{
    if (fork() == 0)
        execle(own_path, own_path, "child", NULL, (char *[]){ "LD_PRELOAD=libm.so.6", NULL });
    wait(NULL);
}

static void enter_empty_root(void)
{
    if (chroot("empty") != 0)
        exit(1);
}

static void give_up_descriptors(void)
{
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, 0 });
}

static void fault(void)
{
    after();
    *(volatile int *)(block = NULL) = 0;
}

static void give_up(void)
{
    after();
    abort();
}

static void terminate(void)
{
    after();
    raise(SIGTERM);
}

static sigjmp_buf way_out;

static void jump_out(int signal)
{
    siglongjmp(way_out, signal);
}

KEPT static void tiny(void)
{
    __asm__ volatile("");
}

static void jump_from_handlers(void)
{
    signal(SIGALRM, jump_out);
    for (volatile int i = 0; i < 200; i++) {
        if (sigsetjmp(way_out, 1))
            continue;
        ualarm(200, 0);
        for (;;)
            tiny();
    }
}

static ucontext_t scheduler, coroutines[2];

KEPT static void yield(int number)
{
    swapcontext(&coroutines[number], &scheduler);
}

KEPT static void first_coroutine(void)
{
    for (int i = 0; i < 10; i++) {
        tiny();
        yield(0);
    }
}

KEPT static void second_coroutine(void)
{
    for (;;) {
        in_child();
        yield(1);
    }
}

/* The first lives in this frame, and ends; the second is left suspended. */
KEPT static void run_coroutines(void)
{
    char local_stack[64 << 10];

    for (int i = 0; i < 2; i++) {
        getcontext(&coroutines[i]);
        coroutines[i].uc_stack =
            (stack_t){ i ? malloc(sizeof local_stack) : local_stack, 0, sizeof local_stack };
        coroutines[i].uc_link = &scheduler;
        makecontext(&coroutines[i], i ? second_coroutine : first_coroutine, 0);
    }
    for (int turn = 0; turn < 22; turn++)
        swapcontext(&scheduler, &coroutines[turn % 2]);
    before();
}

KEPT static void *short_request(void *unused)
{
    for (long end = cpu_microseconds() + 300; cpu_microseconds() < end;)
        for (volatile int i = 0; i < 5000; i = i + 1)
            continue;
    return unused;
}

KEPT static void *allocating_request(void *unused)
{
    allocate(3);
    return unused;
}

static void serve(void *(*request)(void *), int count)
{
    for (pthread_t thread; count-- > 0; pthread_join(thread, NULL))
        pthread_create(&thread, NULL, request, NULL);
}

static void serve_short_requests(void)
{
    serve(short_request, 2000);
}

static long resident_kilobytes(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void serve_many_requests(void)
{
    serve(allocating_request, 500);

    long at_first = resident_kilobytes();

    serve(allocating_request, 9500);
    if (resident_kilobytes() > at_first + 500)
        printf("grew from %ld to %ld kB\n", at_first, resident_kilobytes());
}

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {
    { "filter", filter_one_thread },
    { "filter-all", filter_all_threads },
    { "filter-exec", filter_and_exec },
    { "sigwait", wait_for_every_signal },
    { "handlers", look_at_handlers },
    { "nobody", become_nobody },
    { "fork", fork_child },
    { "spawn", spawn_bare },
    { "exec", exec_bare },
    { "chroot", enter_empty_root },
    { "nofile", give_up_descriptors },
    { "fault", fault },
    { "abort", give_up },
    { "term", terminate },
    { "jump", jump_from_handlers },
    { "coroutines", run_coroutines },
    { "short", serve_short_requests },
    { "many", serve_many_requests },
};

int main(int argc, char **argv)
{
    own_path = argv[0];
    if (strcmp(argv[1], "child") == 0) {
        in_child();
        for (char **variable = environ; *variable; variable++)
            puts(*variable);
        return 0;
    }
    before();
    for (int word = 1; word < argc; word++)
        for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
            if (strcmp(argv[word], scenes[i].name) == 0)
                scenes[i].play();
    after();
    puts("ok");
    return 7;
}
