// Leaves functions in every way there is, and prints all that a probe could disturb.
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <execinfo.h>
#include <immintrin.h>
#include <pthread.h>
#include <stdexcept>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __clang__
#define OWN extern "C" __attribute__((noinline))
#else
#define OWN extern "C" __attribute__((noipa))
#endif

static volatile long sink;
static int destroyed;

struct Guard {
    ~Guard() { destroyed++; }
};

OWN void afterwards()
{
    sink = sink + 1;
}

OWN void thrower(int i)
{
    if (i % 2)
        throw std::runtime_error("odd");
}

OWN void toward_throw(int i)
{
    Guard guard;

    thrower(i);
}

OWN void throw_often()
{
    for (int i = 0; i < 100; i++) {
        try {
            toward_throw(i);
        } catch (const std::exception &) {
            afterwards();
        }
    }
}

static jmp_buf target;

OWN void jumper()
{
    if (sink >= 0)
        longjmp(target, 1);
}

OWN void toward_jump()
{
    jumper();
    sink = sink + 1;
}

OWN void jump_often()
{
    for (volatile int i = 0; i < 70; i = i + 1) {
        if (setjmp(target) == 0)
            toward_jump();
        afterwards();
    }
}

static ucontext_t home, away;

OWN void in_coroutine()
{
    sink = sink + 1;
    swapcontext(&away, &home);
    sink = sink + 1;
}

OWN void coroutine()
{
    for (int i = 0; i < 30; i++)
        in_coroutine();
    sink = sink + 1;
}

OWN void resume_often()
{
    getcontext(&away);
    away.uc_stack = { malloc(1 << 16), 0, 1 << 16 };
    away.uc_link = &home;
    makecontext(&away, coroutine, 0);
    for (int i = 0; i <= 30; i++) {
        swapcontext(&home, &away);
        afterwards();
    }
}

OWN void on_signal(int)
{
    afterwards();
    sink = sink + 1;
}

// The handler's stack lies above the frames that it interrupts.
OWN void signal_often(char *own_stack, size_t size)
{
    stack_t stack = { own_stack, 0, size };
    struct sigaction action = {};

    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&stack, nullptr);
    sigaction(SIGUSR1, &action, nullptr);
    for (int i = 0; i < 20; i++) {
        raise(SIGUSR1);
        afterwards();
    }
}

OWN int trace(int depth)
{
    void *frames[64];
    int count = depth ? trace(depth - 1) : backtrace(frames, 64);

    sink = sink + 1;
    return count;
}

OWN void quitter()
{
    Guard guard;

    pthread_exit(nullptr);
}

OWN void *run_thread(void *)
{
    Guard guard;

    quitter();
    return nullptr;
}

OWN void in_child()
{
    sink = sink + 1;
}

OWN int fork_once()
{
    int status;

    if (fork() == 0) {
        in_child();
        _exit(3);
    }
    wait(&status);
    return WEXITSTATUS(status);
}

OWN long choose(int i)
{
    switch (i % 8) {
    case 0: return sink + 11;
    case 1: return sink * 3;
    case 2: afterwards(); return 5;
    case 3: return sink >> 2;
    case 4: return 7;
    case 5: return -sink;
    case 6: return sink ^ 77;
    default: return 0;
    }
}

OWN double half(double x)
{
    return x * 0.5;
}

// With no noipa, gcc keeps the caller's values in registers that a call may otherwise change.
static __attribute__((noinline)) double twice(double x)
{
    return x + x;
}

OWN __attribute__((target("avx"))) __m256d wide(__m256d x)
{
    return x + x;
}

OWN __attribute__((target("avx"))) double sum_wide()
{
    __m256d sum = { 1, 2, 3, 4 };

    for (int i = 0; i < 10; i++)
        sum = wide(sum);
    return sum[0] + sum[3];
}

OWN int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int main()
{
    char own_stack[1 << 16];
    pthread_t thread;
    double a = 0, b = 1;
    long chosen = 0;
    int pair[] = { 2, 1 };

    feclearexcept(FE_ALL_EXCEPT);
    throw_often();
    jump_often();
    resume_often();
    signal_often(own_stack, sizeof own_stack);
    pthread_create(&thread, nullptr, run_thread, nullptr);
    pthread_join(thread, nullptr);
    for (int i = 0; i < 80000; i++) {
        chosen += choose(i);
        a += half(i) + twice(b);
        b += 1;
    }
    qsort(pair, 2, sizeof *pair, compare);

    int flags = fetestexcept(FE_ALL_EXCEPT), status = fork_once();

    printf("%d %d %d %d %ld %.1f %.0f %d\n", destroyed, trace(6), status, flags, chosen, a,
           __builtin_cpu_supports("avx") ? sum_wide() : 0, pair[0]);
}
