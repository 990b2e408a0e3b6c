#include "record/preload/agent/process/last_flush.h"

#include <sys/syscall.h>

#include "record/agent/control.h"
#include "record/preload/agent/interpose.h"
#include "record/preload/agent/timer.h"
#include "util/memory.h"

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                     SIGBUS, SIGFPE, SIGSEGV, SIGPIPE, SIGALRM, SIGTERM };
static atomic_bool is_installed;

DEFINE_NEXT(sigaction)
DEFINE_NEXT(signal)

/* The signal stays blocked until the return, so a core dump shows the place where it first came. */
static void flush_and_die(int number, siginfo_t *info, void *context)
{
    (void)context;
    agent_flush_before_death();
    next_signal(number, SIG_DFL);
    if (syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info) != 0)
        raise(number);
}

static bool is_fatal(int number)
{
    for (size_t i = 0; i < LENGTH(fatal_signals); i++)
        if (fatal_signals[i] == number)
            return true;
    return false;
}

static const struct sigaction *stand_in(void)
{
    static const struct sigaction action = { .sa_sigaction = flush_and_die,
                                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART };

    return &action;
}

static void replace_all(sighandler_t from, const struct sigaction *to)
{
    find_sigaction();
    find_signal();
    for (size_t i = 0; i < LENGTH(fatal_signals); i++) {
        struct sigaction old;

        if (next_sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == from)
            next_sigaction(fatal_signals[i], to, NULL);
    }
}

/* The first process of a pid namespace does not die of a default action. */
void last_flush_install(void)
{
    is_installed = getpid() != 1;
    if (is_installed)
        replace_all(SIG_DFL, stand_in());
}

void last_flush_remove(void)
{
    if (atomic_exchange(&is_installed, false))
        replace_all(stand_in()->sa_handler, &(struct sigaction){ .sa_handler = SIG_DFL });
}

EXPORTED int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
    bool stands_in = act && act->sa_handler == SIG_DFL && is_installed && is_fatal(sig);

    find_sigaction();
    if (act)
        timer_before_handler(sig);

    int result = next_sigaction(sig, stands_in ? stand_in() : act, oact);

    if (result == 0 && oact && oact->sa_handler == stand_in()->sa_handler)
        *oact = (struct sigaction){ .sa_handler = SIG_DFL };
    return result;
}

static sighandler_t set_handler(sighandler_t (*set)(int, sighandler_t), int number,
                                sighandler_t handler)
{
    timer_before_handler(number);

    sighandler_t old = set(number, handler);

    if (handler == SIG_DFL && is_installed && is_fatal(number))
        next_sigaction(number, stand_in(), NULL);
    return old == stand_in()->sa_handler ? SIG_DFL : old;
}

EXPORTED sighandler_t signal(int sig, sighandler_t handler)
{
    find_signal();
    return set_handler(next_signal, sig, handler);
}

/* What strict ISO C calls by the name of signal. */
DEFINE_NEXT(__sysv_signal)

EXPORTED sighandler_t __sysv_signal(int sig, sighandler_t handler)
{
    find___sysv_signal();
    return set_handler(next___sysv_signal, sig, handler);
}
