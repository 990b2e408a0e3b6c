#include "ui/term/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "util/file.h"
#include "util/memory.h"

/* A handler that does nothing, unlike SIG_IGN, is not inherited by the programs that we start. */
static const int queued[] = {
    SIGWINCH, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ
};
static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };

/* Handlers can reach nothing but a global. */
static struct {
    int pipe[2], tty;
    pid_t owner;
    struct termios modes;
    const char *volatile rescue;
    struct sigaction before[NSIG];
} state;

bool signals_rescue(void)
{
    if (!state.rescue || getpid() != state.owner)
        return false;
    write_all(state.tty, slice_of(state.rescue));
    tcsetattr(state.tty, TCSANOW, &state.modes);
    state.rescue = NULL;
    return true;
}

/* Only the allocators exit while the screen is up, and their message goes away with it. */
static void on_exit_called(void)
{
    if (signals_rescue())
        write_all(state.tty, slice_of(OUT_OF_MEMORY));
}

static void on_queued(int number)
{
    int saved = errno;

    write_all(state.pipe[1], (Slice){ &(char){ (char)number }, 1 });
    errno = saved;
}

static void on_fatal(int number, siginfo_t *info, void *context)
{
    (void)context;
    signals_rescue();
    sigaction(number, &state.before[number], NULL);
    /* A fault comes again by itself, with its address. */
    if (info->si_code <= 0)
        raise(number);
}

int signals_catch(int tty)
{
    struct sigaction queue = { .sa_handler = on_queued, .sa_flags = SA_RESTART };
    struct sigaction die = { .sa_sigaction = on_fatal, .sa_flags = SA_SIGINFO };

    if (tcgetattr(tty, &state.modes) != 0 || pipe2(state.pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return -1;
    state.tty = tty;
    state.owner = getpid();
    for (size_t i = 0; i < LENGTH(queued); i++)
        sigaction(queued[i], &queue, &state.before[queued[i]]);
    for (size_t i = 0; i < LENGTH(fatal); i++)
        sigaction(fatal[i], &die, &state.before[fatal[i]]);
    atexit(on_exit_called);
    return state.pipe[0];
}

void signals_release(void)
{
    for (size_t i = 0; i < LENGTH(queued); i++)
        sigaction(queued[i], &state.before[queued[i]], NULL);
    for (size_t i = 0; i < LENGTH(fatal); i++)
        sigaction(fatal[i], &state.before[fatal[i]], NULL);
    close(state.pipe[0]);
    close(state.pipe[1]);
}

int signals_next(void)
{
    char number;

    return read(state.pipe[0], &number, 1) == 1 ? number : 0;
}

void signals_set_rescue(const char *sequence)
{
    state.rescue = sequence;
}

void signals_stop_job(void)
{
    struct sigaction ours;

    sigaction(SIGTSTP, &(struct sigaction){ .sa_handler = SIG_DFL }, &ours);
    /* To the group: with only ourselves stopped, a pipeline's shell would go on waiting. */
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
}
