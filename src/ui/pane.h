/*
 * A pane is one tab. It gets actions, never keys. To add one, write its PaneOps in panes/, and give
 * it a row in panes/panes.c; keys of its own get a scope in actions.h and rows in bindings.c.
 */
#ifndef PROWL_UI_PANE_H
#define PROWL_UI_PANE_H

#include "ui/actions.h"
#include "ui/browser.h"
#include "ui/term/canvas.h"
#include "ui/term/key.h"

typedef struct List List;

typedef struct {
    const PaneOps *ops;
    Browser *browser;
    void *state; /* `state_size` bytes, zero at first; lasts as long as the profile is open */
} Pane;

/* What the detail line, the transforms, `e` and `y` work on, and what is carried between tabs. */
typedef struct {
    const Label *label; /* NULL if nothing is selected */
    Tree *tree;         /* where the label is a row of a tree */
    NodeId node;
    bool in_call_tree; /* the tree is view_call_tree's, so its subtree can be focused on */
    const char *file;  /* with `line`, a more exact place than the label's; or NULL */
    uint32_t line;
} Selection;

/* A key to show in the key bar; a NULL label takes the key table's. */
typedef struct {
    Action action;
    const char *label;
} Hint;

enum { MOST_HINTS = 6 };

/*
 * All but `available` and `destroy` are called only between `build` and `release`. Any but
 * `available` may be NULL. With `list`, the shell gives that list the actions and clicks that the
 * pane passes on, and lets it stand in for each of the other operations that is NULL.
 */
struct PaneOps {
    const char *title;
    const char *help; /* a sentence or two on how to read the pane */
    const char *view; /* the catalog's, whose options it obeys; NULL obeys all */
    Scopes scopes;    /* of keys of its own */
    Hint hints[MOST_HINTS];
    bool follows_selection; /* even one that the user did not choose */
    size_t state_size;

    /* Only the profile, the options and `live` may be used. Asked again as the profile grows. */
    bool (*available)(const Browser *browser);

    /* The view is new, and the pane is about to be shown. Find the selection again by its keys. */
    void (*build)(Pane *pane);
    /* The view is about to die, and the profile may have grown: just free the trees. */
    void (*release)(Pane *pane);
    void (*destroy)(Pane *pane);

    /* The canvas is blank, and may have any size from 0 by 0. */
    void (*draw)(Pane *pane, Canvas canvas);
    /* False passes the action on. A search arrives as ACT_NEXT_MATCH. */
    bool (*act)(Pane *pane, Action action);
    /* In the canvas's coordinates. If passed on, the wheel moves and a double click is Enter. */
    bool (*point)(Pane *pane, Mouse mouse);

    /* Whether one of its hints is of any use just now. */
    bool (*offers)(const Pane *pane, Action action);

    List *(*list)(Pane *pane); /* the one that has the keys, or NULL */
    Selection (*selection)(Pane *pane);
    /* Go to the function or class of that Label.key, if it is here. May come before any draw. */
    void (*select)(Pane *pane, uint64_t label_key);
    /* Appends to the detail line, whose start is the selection's full name. */
    void (*describe)(Pane *pane, Text *out);
};

#endif
