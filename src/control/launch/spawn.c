#include "control/launch/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_START = 127 };

/* Between fork and exec only async-signal-safe calls may be made: the parent can have threads. */

static bool redirect(int from, int to)
{
    if (from == SPAWN_NULL)
        from = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (from == to)
        return fcntl(to, F_SETFD, 0) == 0;
    return from == SPAWN_INHERIT || dup2(from, to) == to;
}

static bool settle_in(int input, int output, int errors)
{
    sigset_t none;

    sigemptyset(&none);
    return redirect(input, STDIN_FILENO) && redirect(output, STDOUT_FILENO) &&
           redirect(errors, STDERR_FILENO) && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static _Noreturn void give_up(int channel)
{
    int error = errno;

    send(channel, &error, sizeof error, MSG_NOSIGNAL);
    _exit(CANNOT_START);
}

static _Noreturn void become(const Spawn *how, int channel)
{
    char go;

    if (!how->outlives)
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    else if (!how->owns_terminal)
        signal(SIGHUP, SIG_IGN);
    if (TEMP_FAILURE_RETRY(read(channel, &go, 1)) != 1)
        _exit(CANNOT_START);
    if (how->owns_terminal && (setsid() < 0 || ioctl(how->output, TIOCSCTTY, 1) != 0))
        give_up(channel);
    if (chdir(how->folder) == 0 && settle_in(how->input, how->output, how->errors))
        execvpe(how->path, how->arguments, how->environment);
    give_up(channel);
}

static _Noreturn void become_detached(const char *path, char *const arguments[], int input,
                                      int output, int channel)
{
    pid_t pid = setsid() < 0 ? -1 : fork();

    if (pid > 0)
        _exit(0);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    if (pid == 0 && settle_in(input, output, SPAWN_NULL))
        execvp(path, arguments);
    give_up(channel);
}

/* The channel closes on exec; anything that comes through it first is an errno. */
static pid_t fork_with_channel(int *channel)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;

    pid_t pid = fork();
    close(ends[pid == 0 ? 0 : 1]);
    *channel = ends[pid == 0 ? 1 : 0];
    if (pid < 0)
        close(*channel);
    return pid;
}

static bool await_exec(int channel, const char *name, Error *err)
{
    int error;

    if (TEMP_FAILURE_RETRY(read(channel, &error, sizeof error)) != sizeof error)
        return true;
    errno = error;
    return fail_errno(err, "cannot start %s", name);
}

pid_t spawn(const Spawn *how, Error *err)
{
    int channel;
    pid_t pid = fork_with_channel(&channel);

    if (pid == 0)
        become(how, channel);
    if (pid < 0) {
        fail_errno(err, "cannot start %s", how->arguments[0]);
        return -1;
    }

    bool started = !how->hold || how->hold(how->context, pid, err);
    if (started) {
        send(channel, "", 1, MSG_NOSIGNAL);
        started = await_exec(channel, how->arguments[0], err);
    }
    close(channel);
    if (!started)
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    return started ? pid : -1;
}

bool spawn_detached(const char *path, char *const arguments[], int input, int output, Error *err)
{
    int channel;
    pid_t pid = fork_with_channel(&channel);

    if (pid == 0)
        become_detached(path, arguments, input, output, channel);
    if (pid < 0)
        return fail_errno(err, "cannot start %s", arguments[0]);

    bool started = await_exec(channel, arguments[0], err);
    close(channel);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    return started;
}

int shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
