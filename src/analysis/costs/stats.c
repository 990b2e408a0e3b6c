/* A function's figures wherever it was called, and those of its neighbours. */
#include "analysis/costs/edges.h"
#include "analysis/costs/trees.h"
#include "analysis/view/caveats.h"
#include "analysis/view/percentiles.h"

/* Finds the places whose totals count: a stack counts once, however often a label is on it. */
typedef struct {
    const Shape *shape;
    const bool *subject; /* by label; NULL if every function is wanted */
    Direction direction;
    uint32_t *open;  /* by label: how many on the present path */
    bool *outermost; /* by place */
} Counting;

/* False if the place counts for no label. */
static bool counts_for(const Counting *counting, PlaceId id, LabelId *label)
{
    ShapePlace place = counting->shape->places.items[id];

    *label = place.label;
    if (!counting->subject)
        return true;

    LabelId caller = counting->shape->places.items[place.parent].label;
    if (counting->direction == CALLERS)
        *label = caller;
    return place.parent && counting->subject[counting->direction == CALLERS ? place.label : caller];
}

static void visit_place(void *context, PlaceId place, bool leaving)
{
    Counting *counting = context;
    LabelId label;

    if (!counts_for(counting, place, &label))
        return;
    if (leaving)
        counting->open[label]--;
    else
        counting->outermost[place] = counting->open[label]++ == 0;
}

typedef struct {
    CostTable *costs;
    PlaceId *first_places, *next_places; /* chain each label's places, if they have timings */
} LabelSums;

/* Of the subject's neighbours, or without one, of every function. */
static LabelSums sums_by_label(const View *view, const bool *subject, Direction direction)
{
    Counting counting = { &view->shape, subject, direction,
                          .open = xcalloc(view->labels.count, sizeof *counting.open),
                          .outermost = xcalloc(view->shape.places.count, sizeof(bool)) };
    LabelSums sums = { .costs = costs_new(view->labels.count) };
    LabelId label;

    if (view->first_timed) {
        sums.first_places = xcalloc(view->labels.count, sizeof *sums.first_places);
        sums.next_places = xcalloc(view->shape.places.count, sizeof *sums.next_places);
    }
    shape_walk(&view->shape, visit_place, &counting);
    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        if (!counts_for(&counting, place, &label))
            continue;

        Cost cost = cost_at(view->costs, place);
        costs_add(sums.costs, label, &cost, counting.outermost[place]);
        if (cost.timing.count) {
            costs_add_timing(sums.costs, label, &cost.timing);
            sums.next_places[place] = sums.first_places[label];
            sums.first_places[label] = place;
        }
    }
    free(counting.open);
    free(counting.outermost);
    return sums;
}

/* Frees the sums. */
static Tree *list_of(const View *view, LabelSums sums, bool exact)
{
    CostColumns columns;
    Tree *tree =
        cost_tree(view, view->metric, cost_details(view, view->metric), view->wholes, &columns);

    tree->flat = true;
    if (!exact)
        tree->note = "partly estimated: the file holds only who called whom";
    add_caveats(tree, view, view->metric);
    for (LabelId label = 0; label < view->labels.count; label++) {
        Cost sum = cost_at(sums.costs, label);

        if (sum.present)
            cost_store(tree, tree_add(tree, 0, &view->labels.items[label]), &columns, &sum);
    }
    if (columns.percentiles) {
        PlaceId *firsts = xcalloc(tree->nodes.count, sizeof *firsts);

        for (NodeId row = 1; row < tree->nodes.count; row++)
            firsts[row] = sums.first_places[tree_node(tree, row)->label - view->labels.items];
        add_percentiles(tree, view, &columns, firsts, sums.next_places);
    } else {
        free(sums.next_places);
    }
    free(sums.first_places);
    costs_free(sums.costs);
    return tree;
}

Tree *view_stats(const View *view)
{
    LabelSums sums = sums_by_label(view, NULL, CALLEES);
    Tree *tree = list_of(view, sums, edges_correct_totals(view, sums.costs));

    tree_sort(tree, COLUMN_SELF, false);
    return tree;
}

/* Frees the subject. */
static Tree *neighbours_of(const View *view, bool *subject, Direction direction)
{
    LabelSums sums = sums_by_label(view, subject, direction);
    Tree *tree =
        list_of(view, sums, edges_correct_neighbours(view, subject, direction, sums.costs));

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
        recursive = above && here && view->costs->present[place];
    }
    free(beneath);
    return recursive;
}
