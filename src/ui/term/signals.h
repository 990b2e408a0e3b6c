/* Turns signals into bytes on a pipe, and restores the terminal if the program dies. */
#ifndef PROWL_UI_TERM_SIGNALS_H
#define PROWL_UI_TERM_SIGNALS_H

#include <stdbool.h>

/* Call before curses starts, so that it installs no handlers. Returns the pipe, or -1. */
int signals_catch(int tty);
void signals_release(void);

/* The next signal caught, or 0. */
int signals_next(void);

/* What to write to the terminal on a crash or an exit; NULL while it is in its ordinary state. */
void signals_set_rescue(const char *sequence);

/* Writes it, for a program that is about to end. False if there was no need. */
bool signals_rescue(void);

/* Stops the whole job, as Ctrl-Z would, and returns when it is continued. */
void signals_stop_job(void);

#endif
