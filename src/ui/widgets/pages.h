/* A row of titles for the pages within one pane, of which one is shown. */
#ifndef PROWL_UI_WIDGETS_PAGES_H
#define PROWL_UI_WIDGETS_PAGES_H

#include "ui/pane.h"

enum { MOST_PAGES = 10 };

/* All zeros has no pages. */
typedef struct {
    const char *titles[MOST_PAGES]; /* NULL for a page that is not on offer */
    int current;
    int y, ends[MOST_PAGES]; /* where the titles were last drawn */
} Pages;

/* Returns the column after the last title. */
int pages_draw(Pages *pages, Canvas canvas, int y);

/* Both return whether they took the input; `current` may then have changed. */
bool pages_act(Pages *pages, Action action);
bool pages_point(Pages *pages, Mouse mouse);

#endif
