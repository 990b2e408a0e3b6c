/*
 * Shows any Tree: columns, folds, sorting, search and the mouse. The selection, the folds and the
 * order are remembered by key, so they pass from one tree to the next.
 */
#ifndef PROWL_UI_WIDGETS_LIST_H
#define PROWL_UI_WIDGETS_LIST_H

#include "ui/pane.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/outline.h"
#include "ui/widgets/scroll.h"

/* All zeros is an empty list. */
struct List {
    /* The pane may set these at any time. */
    const char *title;   /* of the names' column, in place of the tree's */
    const char *notice;  /* shown if there are no rows */
    bool inactive;       /* another part of the pane has the keys */
    bool brief;          /* only the figures that cannot be spared */
    uint32_t hot_levels; /* open along no more of the hot path than this; 0 is all of it */
    bool overview;       /* a call tree: fold it to fit the screen, if its hot path does not */
    NodeId hot_spot;     /* that an overview must show; 0 leaves the choice to the list */
    bool folded;         /* do not open along the hot path */

    Tree *tree; /* owned; NULL before list_show */
    Outline outline;
    Scroll scroll;
    Columns columns;
    ARRAY(uint64_t) trail; /* the labels' keys down to the row that the user chose */
    uint64_t chosen_key;   /* that row's Node.key */
    char *sort_key;        /* of the column that the user chose; "" for the names */
    bool reversed;
    size_t opened_for; /* the height that it was first unfolded for */
    Rect area;         /* where it was last drawn */
    int indent, skew;  /* columns for each level, and levels shifted off to the left */
};

/* Takes over the tree, which may be NULL, and frees the one before. */
void list_show(List *list, Tree *tree);

/* Until the user chooses a row, what is unfolded goes by the room. */
void list_fit(List *list, size_t height);

/* After a transform, whose paths are new and so folded: unfolds the hot path from the selection. */
void list_open_up(List *list);

/* Frees the tree, but remembers the user's choices for the next. */
void list_release(List *list);

/* Forgets the selection and folds, as before showing something else. */
void list_forget(List *list);
void list_free(List *list);

/* Draws a heading and rows. `area` is within the pane's canvas, as the mouse is. */
void list_draw(List *list, Browser *browser, Canvas canvas, Rect area);

/* False for an action that did nothing, such as Enter on a row without children. */
bool list_act(List *list, Browser *browser, Action action);

/* False if the mouse is elsewhere, and for a double click on a row, which stands for Enter. */
bool list_point(List *list, Mouse mouse);

/* Where a row's fold mark is, within the list. */
int list_mark_column(const List *list, size_t row);

/* 0 if there are no rows. */
NodeId list_node(const List *list);
Selection list_selection(const List *list);

/* These unfold what hides the row. By label it is the heaviest such row; false if there is none. */
void list_select(List *list, NodeId node);
bool list_select_label(List *list, uint64_t label_key);

#endif
