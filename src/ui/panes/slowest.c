/* Single calls and requests, longest first: of all names, or of one. */
#include "analysis/costs/trees.h"
#include "analysis/view/single_calls.h"
#include "ui/dialogs/menu.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

enum { MOST_NAMES = 1000 };

typedef struct {
    char *name; /* NULL for all */
    List list;
} Slowest;

static bool available(const Browser *browser)
{
    return profile_has_single_calls(view_unnarrowed(browser->view)->profile);
}

static List *list(Pane *pane)
{
    return &((Slowest *)pane->state)->list;
}

static void build(Pane *pane)
{
    Slowest *slowest = pane->state;
    const View *view = view_unnarrowed(pane->browser->view);
    Error ignored;
    Tree *tree = slowest->name ? view_slowest(view, slowest->name, &ignored) : NULL;

    slowest->list.title = tree ? "Call, of one name" : NULL;
    slowest->list.notice = "No single calls in the selected threads and time.";
    list_show(&slowest->list, tree ? tree : view_slowest(view, NULL, &ignored));
}

static void destroy(Pane *pane)
{
    Slowest *slowest = pane->state;

    list_free(&slowest->list);
    free(slowest->name);
}

static void show_name(Pane *pane, const char *name)
{
    Slowest *slowest = pane->state;

    if (slice_equal(slice_of(name), slice_of(slowest->name)))
        return;
    free(slowest->name);
    slowest->name = name ? xstrdup(name) : NULL;
    list_forget(&slowest->list);
    build(pane);
}

static void name_chosen(void *pane, const MenuItem *item)
{
    if (((Pane *)pane)->state && ((Pane *)pane)->browser->view)
        show_name(pane, item->value ? item->text : NULL);
}

static void choose_name(Pane *pane)
{
    const Slowest *slowest = pane->state;
    Tree *names = view_call_names(pane->browser->view);
    Menu *menu = menu_open(pane->browser->dialogs, "Slowest calls of", name_chosen, pane);
    size_t count = 0;

    menu_add(menu, (MenuItem){ 0, "All", NULL, !slowest->name });
    for (NodeId row = 0; count++ < MOST_NAMES && (row = tree_next(names, row, false));) {
        const char *name = tree_node(names, row)->label->name;
        Figure longest = tree_figure(names, row, COLUMN_TOTAL, pane->browser->figures);

        menu_add(menu,
                 (MenuItem){ row, name, longest.text, slice_is(slice_of(slowest->name), name) });
    }
    tree_free(names);
}

/* A function or request that comes along from another pane picks its calls. */
static void select_function(Pane *pane, uint64_t label_key)
{
    const Label *label = view_label_by_key(pane->browser->view, label_key);
    Tree *names = view_call_names(pane->browser->view);

    for (NodeId row = 0; (row = tree_next(names, row, false));) {
        const Label *named = tree_node(names, row)->label;

        if (label ? strcmp(named->name, label->name) == 0 : named->key == label_key)
            show_name(pane, named->name);
    }
    tree_free(names);
}

static bool act(Pane *pane, Action action)
{
    const Label *label = list_selection(list(pane)).label;

    if (action == ACT_SLOWEST_OF) {
        choose_name(pane);
    } else if (action == ACT_ENTER && label) {
        browser_narrow(pane->browser, label->key);
        browser_go(pane->browser, &calls_pane, 0);
    } else {
        return false;
    }
    return true;
}

const PaneOps slowest_pane = {
    .title = "Slowest",
    .view = "slowest",
    .help = "Single calls and requests, the longest first, beside the percentiles of all of that "
            "name. Enter narrows every pane to one, b then compares it with the usual call, and u "
            "shows everything again.",
    .scopes = IN(SCOPE_SLOWEST),
    .hints = { { ACT_ENTER, "narrow" },
               { ACT_SLOWEST_OF, NULL },
               { ACT_SEARCH, NULL },
               { ACT_SORT_RIGHT, NULL } },
    .state_size = sizeof(Slowest),
    .available = available,
    .build = build,
    .destroy = destroy,
    .act = act,
    .list = list,
    .select = select_function,
};
