/* Decodes what a terminal sends. Private to the terminal. */
#ifndef PROWL_UI_TERM_KEYBOARD_H
#define PROWL_UI_TERM_KEYBOARD_H

#include "ui/term/input.h"

typedef struct Keyboard Keyboard;

/* Starts out stopped. NULL on failure. */
Keyboard *keyboard_new(int fd);
void keyboard_free(Keyboard *keyboard);

/* These switch the terminal's keypad mode. */
void keyboard_start(Keyboard *keyboard);
void keyboard_stop(Keyboard *keyboard);

/* Call when the descriptor is readable. */
void keyboard_read(Keyboard *keyboard);

/* When an unfinished sequence will be taken as it is; NEVER if there is none. */
int64_t keyboard_deadline(const Keyboard *keyboard);
bool keyboard_next(Keyboard *keyboard, Input *input);

#endif
