/* The panes of the open profile: which of them are offered, which is shown, and their view. */
#ifndef PROWL_UI_SHELL_TABS_H
#define PROWL_UI_SHELL_TABS_H

#include "ui/pane.h"

typedef struct {
    Pane pane;
    size_t number;   /* from 1, for its key; 0 until it is first offered */
    int detail_rows; /* only grows, so that the list above does not jump */
    bool offered, built;
    bool touched;      /* the user has chosen a row in it */
    size_t transforms; /* how many there were when it was last built */
} Tab;

typedef struct {
    Browser browser;
    ARRAY(Tab) all;
    ARRAY(Tab *) offered; /* in the order of their numbers */
    bool numbered;        /* for good: later tabs get later numbers */
    bool loading;
    size_t next_finding;     /* to go to */
    Tab *current;            /* NULL if none is offered */
    Tab *chosen;             /* by the user; without one on offer, the tab that suits is shown */
    Tab *origin;             /* that a jump came from */
    const PaneOps *awaited;  /* to go to as soon as it is offered */
    uint64_t carried;        /* the key of the label that goes from tab to tab */
    bool filling;            /* the profile may yet gain what the options name */
    size_t fixed_transforms; /* the first ones, which come from the settings */
    char *metric;            /* what the options point to, once the user has chosen */
} Tabs;

/* Takes over the options' transforms. The caller fills in the rest of the browser. */
void tabs_init(Tabs *tabs, const Settings *settings, ViewOptions options);
void tabs_free(Tabs *tabs);

/* Starts the panes afresh, so the profile before may be freed. NULL leaves them without one. */
void tabs_set_profile(Tabs *tabs, const Profile *profile);

/* Drops all that was chosen for one profile in particular, and keeps such as `system`. */
void tabs_reset_options(Tabs *tabs);

/* The same, and hands over what was dropped, to be put back or freed with transforms_free. */
ViewOptions tabs_take_options(Tabs *tabs);
void tabs_put_back_options(Tabs *tabs, ViewOptions options);

/* Carries out the browser's requests. Call it after any change, and before any of those below. */
void tabs_refresh(Tabs *tabs);

/* Among the tabs on offer, where positions count from 0; NULL if there is none. */
Tab *tabs_nth(const Tabs *tabs, size_t position);
Tab *tabs_numbered(const Tabs *tabs, size_t number);
size_t tabs_count(const Tabs *tabs);
size_t tabs_position(const Tabs *tabs);

/* The selection goes along. Accepts NULL. */
void tabs_switch(Tabs *tabs, Tab *tab);

/* These work on the current pane, with its list standing in where it has no operation. */
void tabs_draw(Tabs *tabs, Canvas canvas);
bool tabs_act(Tabs *tabs, Action action);
bool tabs_point(Tabs *tabs, Mouse mouse);
List *tabs_list(Tabs *tabs);
Selection tabs_selection(Tabs *tabs);

#endif
