/* A pty that the keeper holds for one target. Nothing here blocks. */
#ifndef PROWL_CONTROL_KEEPER_PTY_H
#define PROWL_CONTROL_KEEPER_PTY_H

#include <poll.h>
#include <termios.h>

#include "control/keeper/backlog.h"
#include "util/error.h"

typedef struct {
    int master, slave; /* holding the slave keeps the pty usable from one program to the next */
    struct termios first_modes;
    Backlog output, keys;
} Pty;

bool pty_open(Pty *pty, Error *err);
void pty_close(Pty *pty);

/* For the next program: undoes the modes that the last one set, and drops the keys it left. */
void pty_reset(Pty *pty);

struct pollfd pty_descriptor(const Pty *pty);

/* Moves a bounded amount of output and keys. */
void pty_work(Pty *pty);

#endif
