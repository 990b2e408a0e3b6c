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

static bool order_of_signal(const struct signalfd_siginfo *info, Order *order)
{
    int number = (int)info->ssi_signo;
    bool is_ending = number == SIGTERM || number == SIGINT || number == SIGQUIT;

    if (is_ending && info->ssi_code == SI_KERNEL)
        *order = (Order){ ORDER_INTERRUPT, 0 };
    else if (is_ending) /* a shell starts background jobs with SIGINT ignored, and so the program */
        *order = (Order){ ORDER_STOP, is_ignored(number) ? SIGTERM : info->ssi_signo };
    else if (number == SIGUSR1 || number == SIGUSR2)
        *order = (Order){ number == SIGUSR1 ? ORDER_ON : ORDER_OFF, 0 };
    else if (number == SNAPSHOT_SIGNAL || number == SIGHUP)
        *order = (Order){ number == SIGHUP ? ORDER_HANG_UP : ORDER_SNAPSHOT, 0 };
    else
        return false;
    return true;
}

bool signals_take(int descriptor, Order *order)
{
    for (struct signalfd_siginfo info; read(descriptor, &info, sizeof info) == sizeof info;)
        if (order_of_signal(&info, order))
            return true;
    return false;
}
