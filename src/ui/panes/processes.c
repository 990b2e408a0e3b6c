/* The tree of processes. */
#include "analysis/costs/builds.h"
#include "analysis/costs/trees.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

static bool available(const Browser *browser)
{
    const Profile *profile = browser->profile;
    uint64_t seen = 0;

    if (is_comparison(&browser->options) || is_narrowed(&browser->options) || !has_stacks(browser))
        return false;
    for (size_t i = 1; i < profile->threads.count; i++) {
        uint64_t pid = profile->threads.items[i].pid;

        if (pid && seen && pid != seen)
            return true;
        seen = pid ? pid : seen;
    }
    return profile->processes.count > 1;
}

static List *list(Pane *pane)
{
    return pane->state;
}

static void build(Pane *pane)
{
    Tree *tree = view_processes(pane->browser->view);
    NodeId costliest = main_build_tool(tree).costliest;

    list(pane)->overview = true;
    list(pane)->hot_spot = tree_size(tree, costliest) >= tree->least ? costliest : 0;
    list_show(list(pane), tree);
}

static bool has_threads(const Profile *profile, int64_t pid)
{
    for (size_t i = 1; i < profile->threads.count; i++)
        if (profile->threads.items[i].pid == (uint64_t)pid)
            return true;
    return false;
}

static bool act(Pane *pane, Action action)
{
    const Tree *tree = list(pane)->tree;
    NodeId node = list_node(list(pane));

    if (action != ACT_ENTER || !node)
        return false;

    int64_t pid = tree_value(tree, node, tree_find_column(tree, "pid"));

    if (has_threads(pane->browser->profile, pid)) {
        browser_choose_process(pane->browser, (uint64_t)pid);
        browser_go(pane->browser, &calls_pane, 0);
    } else {
        browser_say(pane->browser, "This process has no samples of its own");
    }
    return true;
}

static void describe(Pane *pane, Text *out)
{
    const Tree *tree = list(pane)->tree;
    NodeId node = list_node(list(pane));

    if (node)
        text_format(out, "%s", tree_text(tree, node, tree_find_column(tree, "command")));
}

const PaneOps processes_pane = {
    .title = "Processes",
    .view = "processes",
    .help = "Each process beneath the one that started it; its total takes in those beneath. Enter "
            "narrows every pane to one, and u shows all again.",
    .hints = { { ACT_ENTER, "narrow" }, { ACT_SEARCH, NULL }, { ACT_SORT_RIGHT, NULL } },
    .state_size = sizeof(List),
    .available = available,
    .build = build,
    .act = act,
    .list = list,
    .describe = describe,
};
