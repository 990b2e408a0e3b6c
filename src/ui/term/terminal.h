/* The user's terminal: its modes, its input and its signals. There is one at a time. */
#ifndef PROWL_UI_TERM_TERMINAL_H
#define PROWL_UI_TERM_TERMINAL_H

#include "ui/term/canvas.h"
#include "ui/term/input.h"
#include "util/error.h"

typedef struct Terminal Terminal;

typedef struct {
    bool ascii, mouse;
} TerminalOptions;

/* Opens /dev/tty, which leaves standard input free for a profile. NULL on failure. */
Terminal *terminal_open(TerminalOptions options, Error *err);
void terminal_close(Terminal *terminal);

/* Sleeps until there is input, or clock_now reaches `deadline`, or `fd` (-1: none) is readable. */
void terminal_wait(Terminal *terminal, int fd, int64_t deadline);

/* False when nothing more has come. After INPUT_END has been given once, it stays false. */
bool terminal_next(Terminal *terminal, Input *input);

/* The whole screen, as last drawn. Showing it sends only what has changed. */
Canvas terminal_canvas(const Terminal *terminal);
void terminal_show(Terminal *terminal);

/* Takes the window's size anew, and makes the next terminal_show send everything. */
void terminal_repaint(Terminal *terminal);

/* As Ctrl-Z; returns when the job is continued. */
void terminal_suspend(Terminal *terminal);

/* Lends the terminal to a program and waits for it. False if it could not run, or failed. */
bool terminal_run(Terminal *terminal, const char *const argv[], Error *err);

/* To the clipboard of the machine that the user sits at, by OSC 52. */
void terminal_copy(Terminal *terminal, Slice text);

#endif
