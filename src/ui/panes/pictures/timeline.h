/* The Timeline pane's state, shared by its keys and its drawing. */
#ifndef PROWL_UI_PANES_PICTURES_TIMELINE_H
#define PROWL_UI_PANES_PICTURES_TIMELINE_H

#include "analysis/costs/timeline.h"
#include "ui/pane.h"

typedef struct {
    Lanes lanes;
    size_t lane;
    ThreadId thread; /* of that lane, from one view to the next */
    int level;       /* of the cursor within the lane's calls, from 1; 0 is on the lanes */
    Window window;
    bool zoomed;
    int64_t cursor, anchor; /* times */
    bool marking;           /* a range, from the anchor to the cursor */
    const Label *carried;   /* what another tab selected, until the cursor moves */

    /* As last drawn. */
    Rect lanes_area, calls_area;
    size_t first_lane;
    int first_level;
    Moment *moments; /* fills calls_area */
} Timeline;

int timeline_cursor_column(const Timeline *timeline);

/* The call at a column and a level from 1; one with no place if there is none in sight. */
Moment timeline_moment(const Timeline *timeline, int column, int level);
void timeline_draw(Pane *pane, Canvas canvas);

#endif
