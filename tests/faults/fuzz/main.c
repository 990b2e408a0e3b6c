/*
 * The libFuzzer entry points. scripts/fuzz sets $FUZZ_TARGET and $FUZZ_SECONDS; with no
 * target, the program lists them.
 *
 * libFuzzer's own limits go by the wall clock, which means little on a busy machine. These go by
 * the processor time that the run has had.
 */
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "../feed.h"

enum { MOST_SECONDS_FOR_AN_INPUT = 20 };

static timer_t input_timer;

static timer_t cpu_timer(int signal)
{
    struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal };
    timer_t timer;

    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) != 0)
        abort();
    return timer;
}

static void set_timer(timer_t timer, time_t seconds)
{
    timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_sec = seconds }, NULL);
}

/* libFuzzer ends in good order on SIGUSR1, and keeps the input on SIGABRT. */
int LLVMFuzzerInitialize(const int *argc, char **const *argv)
{
    const char *seconds = getenv("FUZZ_SECONDS");

    (void)argc;
    (void)argv;
    if (!getenv("FUZZ_TARGET")) {
        list_targets(stdout);
        exit(EXIT_SUCCESS);
    }
    if (seconds)
        set_timer(cpu_timer(SIGUSR1), strtol(seconds, NULL, 10));
    setenv("PATH", "/nonexistent", 1); /* so that no input goes on to perf or gprof */
    input_timer = cpu_timer(SIGABRT);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    set_timer(input_timer, MOST_SECONDS_FOR_AN_INPUT);
    feed(getenv("FUZZ_TARGET"), (Slice){ (const char *)data, size });
    set_timer(input_timer, 0);
    return 0;
}
