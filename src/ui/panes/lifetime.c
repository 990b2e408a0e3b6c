#include "analysis/runtime/runtime.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

static bool available(const Browser *browser)
{
    return browser->profile->lifetimes.count > 0;
}

static List *list(Pane *pane)
{
    return pane->state;
}

static void build(Pane *pane)
{
    list(pane)->folded = true;
    list_show(list(pane), view_lifetimes(pane->browser->view));
}

/* A narrow screen has no room for these columns. */
static void describe(Pane *pane, Text *out)
{
    const Tree *tree = list(pane)->tree;
    NodeId node = list_node(list(pane));
    FigureStyle style = pane->browser->figures;

    if (node)
        text_format(out, "mean age %s, %s collections",
                    tree_figure(tree, node, tree_find_column(tree, "age_time"), style).text,
                    tree_figure(tree, node, tree_find_column(tree, "age_collections"), style).text);
}

const PaneOps lifetime_pane = {
    .title = "Lifetime",
    .view = "lifetime",
    .help = "What became of the objects of each class and, beneath it, of those that each method "
            "made. Dying young is cheap. Objects that are promoted and then die cost full "
            "collections, and those that stay alive may be a leak.",
    .hints = { { ACT_RIGHT, "made by" },
               { ACT_SORT_RIGHT, NULL },
               { ACT_SYSTEM, NULL },
               { ACT_SEARCH, NULL } },
    .state_size = sizeof(List),
    .available = available,
    .build = build,
    .list = list,
    .describe = describe,
};
