/* What comes from a terminal. */
#ifndef PROWL_UI_TERM_INPUT_H
#define PROWL_UI_TERM_INPUT_H

#include "ui/term/key.h"

/* As a deadline. */
#define NEVER INT64_MAX

typedef enum {
    INPUT_KEY,
    INPUT_PASTED, /* a key that is part of pasted text */
    INPUT_MOUSE,
    INPUT_RESIZE,
    INPUT_END, /* a hang-up or a signal to quit */
} InputKind;

typedef struct {
    InputKind kind;
    Key key;
    Mouse mouse;
} Input;

#endif
