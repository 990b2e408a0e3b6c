/*
 * A part of the screen, passed by value, with its own coordinates from 0. Whatever falls outside
 * it is clipped, so any position and size is safe, and so is any text: a control character shows
 * as "?". Write glyphs such as "▾" and "─" as they are; glyphs.c has their ASCII forms.
 */
#ifndef PROWL_UI_TERM_CANVAS_H
#define PROWL_UI_TERM_CANVAS_H

#include "ui/term/style.h"
#include "util/slice.h"

typedef struct {
    int x, y, width, height;
} Rect;

typedef struct {
    int colors; /* 0, 8 or 256 */
    bool ascii;
} TerminalLook;

typedef struct {
    int width, height; /* never negative */
    TerminalLook look;
    int left, top; /* private, as is `clip` */
    Rect clip;
} Canvas;

static inline bool rect_holds(Rect rect, int x, int y)
{
    return x >= rect.x && x - rect.x < rect.width && y >= rect.y && y - rect.y < rect.height;
}

Canvas canvas_part(Canvas canvas, Rect area);

static inline Canvas canvas_rows(Canvas canvas, int y, int height)
{
    return canvas_part(canvas, (Rect){ 0, y, canvas.width, height });
}

/* These four return the column after the text. */
int canvas_text(Canvas canvas, int x, int y, Style style, Slice text);
int canvas_print(Canvas canvas, int x, int y, Style style, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Text wider than `width` loses its end to "…"; or, for a path, its start. */
int canvas_fit(Canvas canvas, int x, int y, int width, Style style, Slice text);
int canvas_fit_end(Canvas canvas, int x, int y, int width, Style style, Slice text);

/* Ends just before column `end`, and returns the column where it starts. */
int canvas_right(Canvas canvas, int end, int y, Style style, Slice text);
void canvas_center(Canvas canvas, int y, Style style, Slice text);

/* Breaks at blanks and line feeds. Returns the rows that it needs, whether or not they fit. */
int canvas_wrap(Canvas canvas, int y, Style style, Slice text);

/* The same for one line, broken at the edge as a terminal would. */
int canvas_break(Canvas canvas, int y, Style style, Slice line);

/* A sentence in the middle, for a pane with nothing to show. */
void canvas_notice(Canvas canvas, const char *text);

/* Repeats a glyph one column wide; " " paints a background, "─" a rule. */
void canvas_fill(Canvas canvas, Rect area, Style style, const char *glyph);
void canvas_clear(Canvas canvas);

/* A frame along the edge of `area`. Its inside is left as it is. */
void canvas_box(Canvas canvas, Rect area, Style style);

/* Fills that part, from 0 to 1, of `width` columns, to an eighth of a column. */
void canvas_bar(Canvas canvas, int x, int y, int width, Style style, double part);

#endif
