/* The figures of a list: which of them fit, where they go, and how they are drawn. */
#ifndef PROWL_UI_WIDGETS_COLUMNS_H
#define PROWL_UI_WIDGETS_COLUMNS_H

#include "ui/browser.h"
#include "ui/term/canvas.h"

typedef enum { FIELD_AMOUNT, FIELD_SHARE, FIELD_BAR, FIELD_TEXT } FieldKind;

/* A column of the tree fills one field; the leading one up to three. */
typedef struct {
    int column;
    FieldKind kind;
    int spare; /* where room is short the highest goes first; 0 never goes */
    int x, width;
} ListField;

/* All zeros is ready for use. */
typedef struct {
    ListField fields[MOST_COLUMNS + 2];
    int count;
    int names_x;
    int lead;                 /* the column that has the bar, or -1 */
    double whole;             /* the value of that column which fills the bar */
    int widest[MOST_COLUMNS]; /* only grows, so that nothing jumps while scrolling */
    uint64_t measured;        /* which columns `widest` is for */
} Columns;

/* What a layout is made for. */
typedef struct {
    const Tree *tree;
    const NodeId *rows;
    size_t row_count;
    int width;
    bool brief;
} Sheet;

void columns_lay_out(Columns *columns, const Browser *browser, Sheet sheet);
void columns_draw_titles(const Columns *columns, const Tree *tree, Canvas row);

/* `only_total` is for a chain of calls, whose other figures differ from call to call. */
void columns_draw_figures(const Columns *columns, const Browser *browser, const Tree *tree,
                          NodeId node, bool only_total, Canvas row);

/* Both give a column of the tree, or SORT_BY_NAME. Stepping goes round the ends. */
int columns_at(const Columns *columns, int x);
int columns_step(const Tree *tree, int from, int step);

/* "▾" or "▴" for the column that the tree is sorted by, else "". */
const char *sort_mark(const Tree *tree, int column);

#endif
