/* Compares the recorders' unwinder with the C library's, through frames of every kind. */
#include <alloca.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "record/agent/unwind/unwind.h"

#define APART __attribute__((noinline))

enum { MOST_FRAMES = 64 };

_Atomic uint32_t current_generation;
static Unwinder unwinder;

static APART void compare(int signal)
{
    void *wanted[MOST_FRAMES];
    int count = backtrace(wanted, MOST_FRAMES), agreed = 1;
    UnwindFrame frame = unwind_from_here();
    UnwindStep step;

    while ((step = unwind_step(&unwinder, &frame)) == STEP_CALLER && agreed < count &&
           frame.address + !frame.context == (uintptr_t)wanted[agreed])
        agreed++;
    if (step == STEP_OUTERMOST && agreed == count)
        printf("agreed, signal %d\n", signal);
    else
        printf("differed at frame %d of %d\n", agreed, count);
}

static int raise_in_library(const void *a, const void *b)
{
    raise(SIGUSR1);
    return *(const char *)a - *(const char *)b;
}

static APART int realigned(size_t size)
{
    _Alignas(256) char aligned[2] = "a";
    volatile char *variable = alloca(size);

    variable[0] = 0;
    qsort(aligned, 2, 1, raise_in_library);
    return aligned[0] + variable[0];
}

static APART int with_frame_pointer(size_t size)
{
    volatile char *variable = alloca(size);

    variable[0] = (char)realigned(size);
    return variable[0];
}

int main(int count, char **arguments)
{
    UnwindFrame wild = unwind_from_here();

    (void)arguments;
    signal(SIGUSR1, compare);
    with_frame_pointer((size_t)count * 100);
    wild.sp = wild.fp = 1 << 16;
    puts(unwind_step(&unwinder, &wild) == STEP_UNKNOWN ? "stopped" : "went on");
    return 0;
}
