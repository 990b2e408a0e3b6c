#include "record/agent/endings.h"

#include "record/agent/control.h"
#include "util/memory.h"

static struct sigaction runtimes_interrupt;

/* The first process of a pid namespace does not die of a default action. */
void endings_finish_first(void)
{
    static const int signals[] = { SIGHUP, SIGINT, SIGTERM };
    const struct sigaction action = { .sa_handler = agent_finish_and_die,
                                      .sa_flags = (int)SA_RESETHAND | SA_RESTART };

    for (size_t i = 0; getpid() != 1 && i < LENGTH(signals); i++) {
        struct sigaction old;

        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
    }
}

static void on_interrupt(int number, siginfo_t *info, void *context)
{
    agent_flush_before_death();
    runtimes_interrupt.sa_sigaction(number, info, context);
}

void endings_flush_before_interrupt(void)
{
    if (sigaction(SIGINT, NULL, &runtimes_interrupt) != 0 ||
        !(runtimes_interrupt.sa_flags & SA_SIGINFO))
        return;

    struct sigaction action = runtimes_interrupt;

    action.sa_sigaction = on_interrupt;
    sigaction(SIGINT, &action, NULL);
}
