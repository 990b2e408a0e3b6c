/* What the panes share: the profile, the way it is viewed, and their requests to the shell. */
#ifndef PROWL_UI_BROWSER_H
#define PROWL_UI_BROWSER_H

#include "analysis/findings/findings.h"
#include "user/settings.h"

typedef struct PaneOps PaneOps;

typedef struct {
    const Profile *profile; /* the view's, so perhaps that of one call */
    View *view;             /* holds from a pane's `build` to its `release` */
    ViewOptions options;    /* after changing them, call browser_reshape */
    const Settings *settings;
    FigureStyle figures;
    bool amounts; /* show amounts where there is room for only an amount or a share */
    Text search;  /* empty if there is none; changes as the user types */

    Findings findings; /* private */
    bool has_findings;
    char pid[sizeof "18446744073709551615"]; /* what options.process may point to */

    struct Dialogs *dialogs; /* for menus and prompts */
    struct Live *live;       /* the running program, or NULL */

    /* Set by the functions below, and carried out once the pane has returned. */
    bool stale;
    const PaneOps *destination;
    uint64_t destination_key;
    Text message;
    bool message_is_error;
} Browser;

/* Asks for a new view, and so for every pane to be built again. */
void browser_reshape(Browser *browser);

/* To the call of that call_key, or with 0 to none. */
void browser_narrow(Browser *browser, uint64_t call_key);

/* To the threads of that process, or with 0 to all. */
void browser_choose_process(Browser *browser, uint64_t pid);

/* Goes to that pane, and there to the row of that Label.key, unless it is 0. Esc comes back. */
void browser_go(Browser *browser, const PaneOps *pane, uint64_t label_key);

/* Those of the view, worked out when they are first asked for. */
const Findings *browser_findings(Browser *browser);
void browser_forget_findings(Browser *browser);

/* These take the place of the detail line until the next key. */
void browser_say(Browser *browser, const char *format, ...) __attribute__((format(printf, 2, 3)));
void browser_complain(Browser *browser, const Error *problem);

/* Whether there is a search, and the label is a match. */
bool browser_matches(Browser *browser, const Label *label);

/* The next row that the search matches; if there is none it says so, and gives 0. */
NodeId browser_find(Browser *browser, Tree *tree, NodeId from, bool backwards);

#endif
