// Unwinds from signal handlers: at faults in first instructions, and wherever a timer finds it.
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <pthread.h>
#include <stdexcept>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

#define KEPT extern "C" __attribute__((noipa))

static int cleanups, caught;
static volatile int traces, broken_traces;
static _Unwind_Ptr outermost;

struct Guard {
    ~Guard() { cleanups++; }
};

KEPT int load(int *pointer) { return *pointer; }
KEPT int divide(int a, int b) { return a / b; }
KEPT int dispatch(int (**table)()) { return (*table)() + 1; }

KEPT int catch_own(int *pointer)
{
    try {
        return *pointer;
    } catch (const std::runtime_error &) {
        return ++caught;
    }
}

KEPT void fault(int way)
{
    Guard guard;

    way == 0 ? load(nullptr) : way == 1 ? divide(1, 0) : way == 2 ? dispatch(nullptr)
                                                                  : catch_own(nullptr);
}

static void throw_it(int) { throw std::runtime_error("fault"); }

static _Unwind_Ptr last_frame()
{
    _Unwind_Ptr last = 0;

    _Unwind_Backtrace([](_Unwind_Context *context, void *last) {
        if (_Unwind_GetIP(context))
            *(_Unwind_Ptr *)last = _Unwind_GetIP(context);
        return _URC_NO_REASON;
    }, &last);
    return last;
}

static void trace(int)
{
    if ((traces = traces + 1) == 3000)
        signal(SIGALRM, SIG_IGN);
    broken_traces = broken_traces + (last_frame() != outermost);
}

KEPT int nothing() { return 0; }

KEPT int busy(const char *text)
{
    static int (*table[])() = { nothing };
    int value = 1;

    return load(&value) + divide(7, value) + dispatch(table) + (int)strlen(text);
}

static void *cancelled(void *)
{
    Guard guard;

    for (;;)
        usleep(busy("x"));
}

int main()
{
    struct sigaction action = {};
    itimerval often = { { 0, 100 }, { 0, 100 } };
    pthread_t thread;

    action.sa_handler = throw_it;
    action.sa_flags = SA_NODEFER;
    sigaction(SIGSEGV, &action, nullptr);
    sigaction(SIGFPE, &action, nullptr);
    for (int i = 0; i < 40; i++) {
        try {
            fault(i % 4);
        } catch (const std::runtime_error &) {
            caught++;
        }
    }

    outermost = last_frame();
    signal(SIGALRM, trace);
    setitimer(ITIMER_REAL, &often, nullptr);
    while (traces < 3000)
        busy("text");

#ifndef STATIC_UNWINDER // which cannot share a thread's cancellation with the C library's
    pthread_create(&thread, nullptr, cancelled, nullptr);
    pthread_cancel(thread);
    pthread_join(thread, nullptr);
#endif
    printf("%d caught, %d cleanups, %d broken traces\n", caught, cleanups, broken_traces);
}
