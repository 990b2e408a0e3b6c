#include "record/preload/agent/timer.h"

#include "record/agent/sampling.h"
#include "record/preload/agent/preload.h"

/* Ignored by default, so a program that resets its handlers or execs survives it. */
enum { SAMPLE_SIGNAL = SIGURG };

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
    timer_welcome_thread();
    return SAMPLE_SIGNAL;
}

void timer_check(void)
{
    static bool warned;
    struct sigaction action;

    if (warned || sigaction(SAMPLE_SIGNAL, NULL, &action) != 0 || action.sa_sigaction == on_sample)
        return;
    warned = true;
    sampling_stop();
    agent_warn("a program has taken over SIGURG, so the timer no longer samples it");
}
