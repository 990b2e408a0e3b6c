/* Pages, menus, prompts and the like lie over the panes in a stack. The top one has the keys. */
#ifndef PROWL_UI_DIALOGS_DIALOG_H
#define PROWL_UI_DIALOGS_DIALOG_H

#include "ui/pane.h"

typedef enum {
    DIALOG_PAGE,  /* all between the title and the message line */
    DIALOG_POPUP, /* the same area, over whatever is beneath */
    DIALOG_LINE,  /* in place of the key bar, and drawn on the whole screen's canvas */
} DialogKind;

/* Any operation but `draw` may be NULL. Unless a dialog takes it, ACT_BACK closes it. */
typedef struct {
    DialogKind kind;
    const char *title; /* of a page */
    Scopes scopes;
    Hint hints[MOST_HINTS];

    void (*draw)(void *self, Canvas canvas);
    /* Sees a key before the key table does. Only a dialog with `takes_text` sees pasted ones. */
    bool (*key)(void *self, Key key);
    bool takes_text;
    bool (*act)(void *self, Action action);
    bool (*point)(void *self, Mouse mouse);
    /* Frees what `self` holds. */
    void (*destroy)(void *self);
} DialogOps;

typedef struct {
    const DialogOps *ops;
    void *self;
    bool closed;
} Dialog;

typedef struct Dialogs {
    ARRAY(Dialog) stack;
} Dialogs;

/* Returns the new dialog's `self`: that many zero bytes. */
void *dialog_open(Dialogs *dialogs, const DialogOps *ops, size_t size);

/* A dialog may close itself, so it is freed only by the next sweep. */
void dialog_close(Dialogs *dialogs, const void *self);
void dialogs_close_all(Dialogs *dialogs);
void dialogs_sweep(Dialogs *dialogs);

/* The topmost dialog, and the topmost page; `ops` is NULL if none is open. */
Dialog dialogs_top(const Dialogs *dialogs);
Dialog dialogs_page(const Dialogs *dialogs);

#endif
