#include "analysis/costs/trees.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

typedef struct {
    List list;
    bool inverted;
} Calls;

static void build(Pane *pane)
{
    Calls *calls = pane->state;
    const View *view = pane->browser->view;

    /* A path means nothing once it is turned over, and the top rows are the point of inverting. */
    if (calls->inverted != view->inverted)
        list_forget(&calls->list);
    calls->inverted = calls->list.folded = view->inverted;
    calls->list.overview = !view->inverted;
    list_show(&calls->list, view_call_tree(view));
}

static List *list(Pane *pane)
{
    return &((Calls *)pane->state)->list;
}

static Selection selection(Pane *pane)
{
    Selection selected = list_selection(list(pane));

    selected.in_call_tree = true;
    return selected;
}

const PaneOps calls_pane = {
    .title = "Calls",
    .help = "Each row is one calling path, beneath its caller, so a function that is called from "
            "two places has two rows with figures of their own. Right unfolds a chain of calls "
            "(⋯), and the callees that \"+3 more\" stands for.",
    .hints = { { ACT_SYSTEM, NULL },
               { ACT_HOT_PATH, NULL },
               { ACT_SEARCH, NULL },
               { ACT_FOCUS, NULL },
               { ACT_INVERT, NULL } },
    .state_size = sizeof(Calls),
    .available = has_stacks,
    .build = build,
    .list = list,
    .selection = selection,
};
