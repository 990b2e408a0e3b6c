/* A page's lines: headings, remarks, and entries that can be chosen by key, cursor or mouse. */
#ifndef PROWL_UI_WIDGETS_BOARD_H
#define PROWL_UI_WIDGETS_BOARD_H

#include "analysis/tree/figure.h"
#include "ui/term/canvas.h"
#include "ui/widgets/scroll.h"
#include "util/arena.h"

/* The strings are copied, and may be NULL. */
typedef struct {
    const char *text, *aside;
    Style style;
    int indent;
    int kind; /* the page's own; 0 for a line that cannot be chosen */
    Key key;  /* that chooses it, or 0 */
    const char *path;
    Action action;
} BoardLine;

/* All zeros is empty. */
typedef struct {
    ARRAY(BoardLine) lines;
    Arena strings;
    Scroll scroll;
    bool clicked_entry; /* a double click may have begun on a blank, or on the page before */
} Board;

void board_add(Board *board, BoardLine line);

/* An entry for a log: its name, and its age, size and folder. */
void board_add_log(Board *board, BoardLine line, FigureStyle figures);

/* Frees the lines, and keeps the cursor for the next ones. */
void board_clear(Board *board);

void board_draw(Board *board, Canvas canvas);

/* These only move the cursor. The last two return true if that should choose the entry too. */
bool board_act(Board *board, Action action);
bool board_key(Board *board, Key key);
bool board_point(Board *board, Mouse mouse, MouseKind chooses);

/* All zeros if there is no entry. */
BoardLine board_selection(Board *board);

#endif
