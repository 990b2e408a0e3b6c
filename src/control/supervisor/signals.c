#include "control/supervisor/signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include "util/memory.h"

static bool is_ignored(int signal)
{
    struct sigaction action;

    return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

int signals_open(Error *err)
{
    const int taken[] = { SIGCHLD, SIGUSR1, SIGUSR2, SNAPSHOT_SIGNAL, SIGTERM,
                          SIGINT,  SIGQUIT, SIGPIPE, SIGXFSZ };
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < LENGTH(taken); i++)
        sigaddset(&set, taken[i]);

    /* Under nohup. A signal that is blocked arrives even if it is ignored. */
    if (!is_ignored(SIGHUP))
        sigaddset(&set, SIGHUP);

    /* While this one is ignored, children leave no exit status. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, NULL);

    int descriptor = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    if (descriptor < 0)
        fail_errno(err, "cannot wait for signals");
    return descriptor;
}

Signals signals_take(int descriptor)
{
    Signals signals = { 0 };

    for (struct signalfd_siginfo info; read(descriptor, &info, sizeof info) == sizeof info;) {
        int number = (int)info.ssi_signo;
        bool is_ending = number == SIGTERM || number == SIGINT || number == SIGQUIT;

        signals.logging_on |= number == SIGUSR1;
        signals.logging_off |= number == SIGUSR2;
        signals.snapshot |= number == SNAPSHOT_SIGNAL;
        signals.hang_up |= number == SIGHUP;

        /* A shell starts background jobs with SIGINT ignored, and the program inherits that. */
        if (is_ending && info.ssi_code == SI_KERNEL)
            signals.interrupt = true;
        else if (is_ending)
            signals.stop = is_ignored(number) ? SIGTERM : number;
    }
    return signals;
}
