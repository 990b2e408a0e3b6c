/* A cursor among rows, and the window that follows it. */
#ifndef PROWL_UI_WIDGETS_SCROLL_H
#define PROWL_UI_WIDGETS_SCROLL_H

#include "ui/actions.h"
#include "ui/term/key.h"

/* All zeros is at the top. */
typedef struct {
    size_t cursor, top;
    size_t count, height; /* as last fitted */
} Scroll;

/* Keeps the cursor among `count` rows, and within a window of `height`. Call it before drawing. */
void scroll_fit(Scroll *scroll, size_t count, int height);

/* Up, down, a page, first and last. False for any other action. */
bool scroll_act(Scroll *scroll, Action action);

/* The same for text without a cursor: the window itself moves. */
bool scroll_pan(Scroll *scroll, Action action);

/* The wheel, or a click on the window's row `mouse.y`. False if there is no such row. */
bool scroll_point(Scroll *scroll, Mouse mouse);

#endif
