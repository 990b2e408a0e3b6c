/* A box of choices. Digits pick the first nine, and a search narrows a long list. */
#ifndef PROWL_UI_DIALOGS_MENU_H
#define PROWL_UI_DIALOGS_MENU_H

#include "ui/dialogs/dialog.h"

typedef struct Menu Menu;

typedef struct {
    int64_t value;     /* for the caller */
    const char *text;  /* copied, as is `aside` */
    const char *aside; /* to the right; may be NULL */
    bool current;
} MenuItem;

/* The menu has closed when `chosen` is called. */
Menu *menu_open(Dialogs *dialogs, const char *title,
                void (*chosen)(void *context, const MenuItem *item), void *context);
void menu_add(Menu *menu, MenuItem item);

#endif
