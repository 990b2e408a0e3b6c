#include "analysis/costs/trees.h"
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
    const Profile *profile = pane->browser->profile;

    /* The answer is the method that allocates; its callers can wait. */
    list(pane)->hot_levels = profile->types.count > 1 ? 2 : 1;
    list_show(list(pane), view_allocations(pane->browser->view));
}

const PaneOps allocations_pane = {
    .title = "Allocations",
    .help = "What was allocated, whether or not it is still alive. Beneath each class are the "
            "methods that allocated it, and beneath each method its callers.",
    .hints = { { ACT_SYSTEM, NULL },
               { ACT_HOT_PATH, NULL },
               { ACT_SEARCH, NULL },
               { ACT_FOCUS, NULL },
               { ACT_SORT_RIGHT, NULL } },
    .state_size = sizeof(List),
    .available = available,
    .build = build,
    .list = list,
};
