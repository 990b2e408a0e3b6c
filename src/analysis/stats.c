/* A function's figures wherever it was called, and those of its neighbours. */
#include "analysis/cost.h"
#include "analysis/edges.h"
#include "analysis/trees.h"

/* Sums costs by label. A stack counts once in a total, however often the label is on it. */
typedef struct {
    const View *view;
    Cost *costs;
    uint32_t *open;      /* how many calls that count for the label are on the present path */
    const bool *subject; /* by label; NULL for the stats */
    Direction direction;
} Sums;

static bool label_counted(const Sums *sums, PlaceId place, LabelId *label)
{
    const Place *places = sums->view->shape.places.items;
    PlaceId parent = places[place].parent;

    *label = places[place].label;
    if (!sums->subject)
        return true;
    if (sums->direction == CALLEES)
        return parent && sums->subject[places[parent].label];
    *label = places[parent].label;
    return parent && sums->subject[places[place].label];
}

static void add_place(void *context, PlaceId place, bool leaving)
{
    Sums *sums = context;
    LabelId label;

    if (!label_counted(sums, place, &label))
        return;
    if (leaving)
        sums->open[label]--;
    else
        cost_add(&sums->costs[label], &sums->view->costs[place], sums->open[label]++ == 0);
}

static Cost *sums_by_label(const View *view, const bool *subject, Direction direction)
{
    Sums sums = { view, xcalloc(view->labels.count, sizeof *sums.costs),
                  xcalloc(view->labels.count, sizeof *sums.open), subject, direction };

    shape_walk(&view->shape, add_place, &sums);
    free(sums.open);
    return sums.costs;
}

/* Frees the sums. */
static Tree *list_of(const View *view, Cost *sums, bool exact)
{
    CostColumns columns;
    Tree *tree = cost_tree(view, view->metric, cost_details(view, view->metric),
                           view->costs[0].total, &columns);

    tree->flat = true;
    if (!exact)
        tree->note = "partly estimated: the file holds only who called whom";
    for (LabelId label = 0; label < view->labels.count; label++)
        if (sums[label].present)
            cost_store(tree, tree_add(tree, 0, &view->labels.items[label]), &columns, &sums[label]);
    free(sums);
    return tree;
}

Tree *view_stats(const View *view)
{
    Cost *sums = sums_by_label(view, NULL, CALLEES);
    Tree *tree = list_of(view, sums, edges_correct_totals(view, sums));

    tree_sort(tree, COLUMN_SELF, false);
    return tree;
}

/* Frees the subject. */
static Tree *neighbours_of(const View *view, bool *subject, Direction direction)
{
    Cost *sums = sums_by_label(view, subject, direction);
    Tree *tree = list_of(view, sums, edges_correct_neighbours(view, subject, direction, sums));

    tree->title = direction == CALLERS ? "Called by" : "Calls";
    if (tree->columns[COLUMN_TOTAL].kind == CELL_SHARE)
        tree->columns[COLUMN_TOTAL].help = "The cost of the calls between the two functions.";
    free(subject);
    return tree;
}

Tree *view_neighbours(const View *view, uint64_t label_key, Direction direction)
{
    bool *subject = xcalloc(view->labels.count, sizeof *subject);

    for (LabelId label = 0; label < view->labels.count; label++)
        subject[label] = view->labels.items[label].key == label_key;
    return neighbours_of(view, subject, direction);
}

Tree *view_neighbours_by_name(const View *view, const char *name, Direction direction, Error *err)
{
    Tree *stats = view_stats(view);

    stats->least = 0;

    const Label *picked = tree_pick(stats, name, "function", err);
    tree_free(stats);
    if (!picked)
        return NULL;

    bool *subject = xcalloc(view->labels.count, sizeof *subject);
    for (LabelId label = 0; label < view->labels.count; label++)
        subject[label] = strcmp(view->labels.items[label].name, picked->name) == 0;

    Tree *tree = neighbours_of(view, subject, direction);
    tree->title = tree_keep_text(tree, "%s of %s", direction == CALLERS ? "Callers" : "Callees",
                                 picked->name);
    return tree;
}
