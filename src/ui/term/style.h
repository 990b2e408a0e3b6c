/* What text means, not how it looks. Each style reads well on light, dark and plain terminals. */
#ifndef PROWL_UI_TERM_STYLE_H
#define PROWL_UI_TERM_STYLE_H

#include <stdbool.h>
#include <stdint.h>

/* One of those below or of the cells' styles, and any of the flags. */
typedef uint16_t Style;

enum {
    STYLE_PLAIN,
    STYLE_DIM,    /* system code, rules, whatever matters less */
    STYLE_ACCENT, /* keys, headings, arrows */
    STYLE_HOT,    /* a large cost, growth, an error */
    STYLE_WARM,   /* a middling cost, a warning */
    STYLE_GOOD,   /* a saving */
    /* These fill their background. */
    STYLE_SELECTED,
    STYLE_MARKED, /* selected, in a part that does not have the keys */
    STYLE_MATCH,
    STYLE_TITLE,
    STYLE_ALERT,
    STYLE_FIRST_CELL,

    STYLE_BOLD = 1 << 8,
    STYLE_UNDERLINE = 1 << 9,
};

/* Hot, warm or plain, for a cost that is this part of the whole. */
Style style_of_share(double share);

/*
 * Backgrounds for the cells of flame graphs and treemaps; plain where there is no colour. A module
 * keeps its hue, and system code is grey. `shade`, such as a label's key, tells neighbours apart.
 */
Style style_of_module(const char *module, bool system, uint64_t shade);

/* From blue for -1, through grey, to red for 1. */
Style style_of_change(double change);

enum { PAINT_BOLD = 1, PAINT_DIM = 2, PAINT_REVERSE = 4, PAINT_UNDERLINE = 8 };

/* A style as a terminal with that many colours shows it. -1 is the terminal's own colour. */
typedef struct {
    int16_t foreground, background;
    unsigned effects;
} Paint;

Paint style_paint(Style style, int colors);

#endif
