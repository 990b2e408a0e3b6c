/* A function's figures wherever it was called, and those of its neighbours. */
#include "analysis/costs/edges.h"
#include "analysis/costs/trees.h"
#include "analysis/view/caveats.h"
#include "analysis/view/cost.h"

/* Sums costs by label. A stack counts once in a total, however often the label is on it. */
typedef struct {
    const View *view;
    Shape counted;          /* just the places that count, each with the label that it counts for */
    ARRAY(PlaceId) sources; /* where those are in the view */
    Cost *costs;
    uint32_t *open; /* by label: how many on the present path */
} Sums;

static void add_place(void *context, PlaceId place, bool leaving)
{
    Sums *sums = context;
    LabelId label = sums->counted.places.items[place].label;
    const Cost *cost = &sums->view->costs[sums->sources.items[place]];

    if (leaving) {
        sums->open[label]--;
        return;
    }
    cost_add(&sums->costs[label], cost, sums->open[label]++ == 0);
    durations_merge(&sums->costs[label].durations, &cost->durations);
}

static void find_counted(Sums *sums, const bool *subject, Direction direction)
{
    const Shape *shape = &sums->view->shape;
    PlaceId *nearest = xcalloc(shape->places.count, sizeof *nearest);

    shape_init(&sums->counted);
    array_resize(&sums->sources, 1);
    for (PlaceId id = 1; id < shape->places.count; id++) {
        ShapePlace place = shape->places.items[id];
        LabelId caller = shape->places.items[place.parent].label;

        nearest[id] = nearest[place.parent];
        if (subject && (!place.parent || !subject[direction == CALLERS ? place.label : caller]))
            continue;
        array_push(&sums->counted.places,
                   (ShapePlace){ nearest[id], direction == CALLERS ? caller : place.label });
        array_push(&sums->sources, id);
        nearest[id] = (PlaceId)sums->sources.count - 1;
    }
    free(nearest);
}

/* Of the subject's neighbours, or without one, of every function. */
static Cost *sums_by_label(const View *view, const bool *subject, Direction direction)
{
    Sums sums = { view, .costs = xcalloc(view->labels.count, sizeof *sums.costs),
                  .open = xcalloc(view->labels.count, sizeof *sums.open) };

    find_counted(&sums, subject, direction);
    shape_walk(&sums.counted, add_place, &sums);
    shape_free(&sums.counted);
    array_free(&sums.sources);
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
    add_caveats(tree, view, view->metric);
    for (LabelId label = 0; label < view->labels.count; label++)
        if (sums[label].present)
            cost_store(tree, tree_add(tree, 0, &view->labels.items[label]), &columns, &sums[label]);
    costs_free(sums, view->labels.count);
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
    /* Beside a caller, the subject's self cost would read as the caller's. */
    if (direction == CALLERS)
        tree->columns[COLUMN_SELF].title = NULL;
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
    bool just_one = picked->distinct && strcmp(picked->distinct, name) == 0;
    for (LabelId label = 0; label < view->labels.count; label++)
        subject[label] = just_one ? view->labels.items[label].key == picked->key
                                  : strcmp(view->labels.items[label].name, picked->name) == 0;

    Tree *tree = neighbours_of(view, subject, direction);
    tree->title = tree_keep_text(tree, "%s of %s", direction == CALLERS ? "Callers" : "Callees",
                                 just_one ? name : picked->name);
    return tree;
}

bool view_is_recursive(const View *view, uint64_t label_key)
{
    bool *beneath = xcalloc(view->shape.places.count, sizeof *beneath), recursive = false;

    for (PlaceId place = 1; place < view->shape.places.count && !recursive; place++) {
        bool above = beneath[view->shape.places.items[place].parent];
        bool here = view_label(view, place)->key == label_key;

        beneath[place] = above || here;
        recursive = above && here && view->costs[place].present;
    }
    free(beneath);
    return recursive;
}
