#include "control/keeper/pty.h"

#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

/* More than a pty holds, so that one go takes all that an ended program has left. */
enum { READS_AT_ONCE = 32, READ_BYTES = 4096 };

bool pty_open(Pty *pty, Error *err)
{
    struct winsize size = { .ws_row = 24, .ws_col = 80 };

    *pty = (Pty){ 0 };
    if (openpty(&pty->master, &pty->slave, NULL, NULL, &size) != 0)
        return fail_errno(err, "cannot open a pty (prowl record needs none)");
    tcgetattr(pty->slave, &pty->first_modes);
    fcntl(pty->master, F_SETFL, O_NONBLOCK);
    fcntl(pty->master, F_SETFD, FD_CLOEXEC);
    fcntl(pty->slave, F_SETFD, FD_CLOEXEC);
    return true;
}

void pty_close(Pty *pty)
{
    close(pty->master);
    close(pty->slave);
    array_free(&pty->output.bytes);
    array_free(&pty->keys.bytes);
}

void pty_reset(Pty *pty)
{
    pty->keys.taken = pty->keys.bytes.count;
    tcflush(pty->slave, TCIFLUSH);
    tcsetattr(pty->slave, TCSANOW, &pty->first_modes);
}

struct pollfd pty_descriptor(const Pty *pty)
{
    bool has_keys = backlog_unread(&pty->keys).length > 0;

    return (struct pollfd){ .fd = pty->master, .events = has_keys ? POLLIN | POLLOUT : POLLIN };
}

void pty_work(Pty *pty)
{
    Slice keys = backlog_unread(&pty->keys);
    ssize_t count = keys.length ? write(pty->master, keys.data, keys.length) : 0;
    char block[READ_BYTES];

    pty->keys.taken += (size_t)MAX(count, 0);
    for (int i = 0; i < READS_AT_ONCE && (count = read(pty->master, block, sizeof block)) > 0; i++)
        backlog_add(&pty->output, (Slice){ block, (size_t)count });
}
