#include "record/preload/agent/timer.h"

#include <sys/signalfd.h>

#include "record/agent/sampling.h"
#include "record/preload/agent/preload.h"

/* Ignored by default, so a program that resets its handlers or execs survives it. */
enum { SAMPLE_SIGNAL = SIGURG };

static atomic_bool is_installed;

DEFINE_NEXT(signalfd)
DEFINE_NEXT(sigtimedwait)

static void on_sample(int signal, siginfo_t *info, void *context)
{
    RecordedThread *thread = this_thread;
    int programs_errno = errno;

    (void)signal;
    if (!thread || !thread->own || info->si_code != SI_TIMER)
        return;

    Track *track = &thread->tracks[TRACK_SAMPLES];
    NativeThread *own = thread->own;

    if (sampling_begin(thread)) {
        walk_path(track, &own->for_samples, unwind_from_signal(context));
        sampling_end(thread);
    }
    errno = programs_errno;
}

void timer_welcome_thread(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SAMPLE_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

int timer_install(void)
{
    struct sigaction action = { .sa_sigaction = on_sample, .sa_flags = SA_SIGINFO | SA_RESTART };

    sigfillset(&action.sa_mask);
    sigaction(SAMPLE_SIGNAL, &action, NULL);
    find_sigtimedwait();
    is_installed = true;
    timer_welcome_thread();
    return SAMPLE_SIGNAL;
}

/* No signal of the timer is left pending on this thread for the program to find. */
static void give_up(void)
{
    sigset_t own;

    if (!atomic_exchange(&is_installed, false))
        return;
    sampling_stop();
    sigemptyset(&own);
    sigaddset(&own, SAMPLE_SIGNAL);
    next_sigtimedwait(&own, NULL, &(struct timespec){ 0 });
    agent_warn("a program has taken over SIGURG, so the timer no longer samples it");
}

void timer_before_handler(int signal)
{
    int programs_errno = errno;

    if (signal == SAMPLE_SIGNAL && agent_is_running())
        give_up();
    errno = programs_errno;
}

void timer_check(void)
{
    struct sigaction action;

    if (sigaction(SAMPLE_SIGNAL, NULL, &action) == 0 && action.sa_sigaction != on_sample)
        give_up();
}

EXPORTED int signalfd(int fd, const sigset_t *mask, int flags)
{
    find_signalfd();
    if (is_installed && sigismember(mask, SAMPLE_SIGNAL))
        timer_before_handler(SAMPLE_SIGNAL);
    return next_signalfd(fd, mask, flags);
}

/* A program that waits for every signal does not mean the timer's. */
EXPORTED int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    siginfo_t own = { 0 };
    int signal;

    find_sigtimedwait();
    info = info ? info : &own;
    do
        signal = next_sigtimedwait(set, info, timeout);
    while (signal == SAMPLE_SIGNAL && is_installed && info->si_code == SI_TIMER);
    return signal;
}

EXPORTED int sigwaitinfo(const sigset_t *set, siginfo_t *info)
{
    return sigtimedwait(set, info, NULL);
}

EXPORTED int sigwait(const sigset_t *set, int *sig)
{
    int signal = (int)TEMP_FAILURE_RETRY(sigtimedwait(set, NULL, NULL));

    if (signal < 0)
        return errno;
    *sig = signal;
    return 0;
}
