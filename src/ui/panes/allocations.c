#include "analysis/trees.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

static bool available(const Browser *browser)
{
    return has_stacks(browser) &&
           (profile_metric_by_role(browser->profile, ROLE_BYTES) != NO_METRIC ||
            profile_metric_by_role(browser->profile, ROLE_OBJECTS) != NO_METRIC);
}

static List *list(Pane *pane)
{
    return pane->state;
}

static void build(Pane *pane)
{
    list_show(list(pane), view_allocations(pane->browser->view));
}

const PaneOps allocations_pane = {
    .title = "Allocations",
    .help = "What was allocated, whether or not it is still alive. Beneath each class are the "
            "methods that allocated it, and beneath each method its callers.",
    .hints = { { ACT_SYSTEM },
               { ACT_HOT_PATH },
               { ACT_SEARCH },
               { ACT_FOCUS },
               { ACT_SORT_RIGHT } },
    .state_size = sizeof(List),
    .available = available,
    .build = build,
    .list = list,
};
