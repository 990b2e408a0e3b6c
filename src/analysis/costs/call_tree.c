/* The call tree, from the top down and from the bottom up, and the allocations. */
#include "analysis/costs/origins.h"
#include "analysis/costs/trees.h"
#include "analysis/view/caveats.h"
#include "analysis/view/percentiles.h"

static Tree *top_down(const View *view)
{
    CostColumns columns;
    Tree *tree =
        cost_tree(view, view->metric, cost_details(view, view->metric), view->wholes, &columns);
    NodeId *nodes = xcalloc(view->shape.places.count, sizeof *nodes);

    for (PlaceId place = 1; place < view->shape.places.count; place++)
        if (view->costs->present[place])
            nodes[place] = tree_add(tree, nodes[view->shape.places.items[place].parent],
                                    view_label(view, place));
    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        Cost cost = cost_at(view->costs, place);

        if (nodes[place])
            cost_store(tree, nodes[place], &columns, &cost);
    }
    if (columns.percentiles) {
        PlaceId *places = xcalloc(tree->nodes.count, sizeof *places);

        for (PlaceId place = 1; place < view->shape.places.count; place++)
            places[nodes[place]] = nodes[place] ? place : 0;
        add_percentiles(tree, view, &columns, places, NULL);
    }
    free(nodes);
    return tree;
}

enum {
    VALUE_AFTER = SIDE_AFTER,
    VALUE_BEFORE = SIDE_BEFORE,
    VALUE_CALLS,
    VALUE_OBJECTS,
    VALUE_VARIANCE,
    VALUES
};

/* The top rows are where cost is spent; those beneath only say who asked for it. */
static void fill_origin(Tree *tree, NodeId node, const int64_t *sums, const void *columns)
{
    Cost cost = { .calls = sums[VALUE_CALLS], .objects = sums[VALUE_OBJECTS] };
    bool is_top = node && tree_node(tree, node)->depth == 0;

    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++) {
        cost.total[side] = sums[side];
        cost.self[side] = is_top ? sums[side] : 0;
    }
    if (tree_node(tree, node)->label->kind != LABEL_TYPE ||
        !((const CostColumns *)columns)->exact_whole)
        cost.variance = sums[VALUE_VARIANCE];
    cost.own_variance = is_top ? cost.variance : 0;
    cost_store(tree, node, columns, &cost);
}

static Tree *bottom_up(const View *view)
{
    CostColumns columns;
    CostDetail details = cost_details(view, view->metric) & (WITH_CALLS | WITH_OBJECTS);
    Tree *tree = cost_tree(view, view->metric, details, view->wholes, &columns);
    Origins *origins = origins_new(tree, view, VALUES, fill_origin, &columns, sizeof columns);

    tree->brief_depth = 2;
    tree->title = "Function, then its callers";
    tree->columns[COLUMN_SELF].title = NULL;
    if (!columns.before)
        tree->columns[COLUMN_TOTAL].help =
            "The top function's own cost, when called along this path.";
    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        Cost cost = cost_at(view->costs, place);

        if (cost.self[SIDE_AFTER] || cost.self[SIDE_BEFORE] || cost.calls)
            origins_add_new(origins, 0, place,
                            (int64_t[]){ cost.self[SIDE_AFTER], cost.self[SIDE_BEFORE], cost.calls,
                                         cost.own_objects, cost.own_variance });
    }
    origins_finish(origins);
    return tree;
}

Tree *view_call_tree(const View *view)
{
    Tree *tree = view->inverted ? bottom_up(view) : top_down(view);

    if (view->profile->estimated)
        tree->note = "costs and counts estimated: the file holds only who called whom";
    add_caveats(tree, view, view->metric);
    return tree;
}

int view_memory_metric(const View *view)
{
    const Profile *profile = view->profile;
    MetricRole role = metric_role(profile, view->metric);
    int bytes = profile_metric_by_role(profile, ROLE_BYTES);

    if (role == ROLE_BYTES || role == ROLE_OBJECTS)
        return view->metric;
    return bytes != NO_METRIC ? bytes : profile_metric_by_role(profile, ROLE_OBJECTS);
}

/* False if the sample is no allocation that the view counts. */
static bool allocated(const View *view, size_t index, int metric, int objects,
                      int64_t values[VALUES])
{
    const Sample *sample = &view->profile->samples.items[index];
    int64_t amount = sample_value(view->profile, index, metric);
    int64_t count = sample_value(view->profile, index, objects);
    Side side = amount || count ? view_side(view, sample) : SIDE_NONE;

    if (side == SIDE_NONE || !view->stacks[sample->stack].place)
        return false;
    memset(values, 0, VALUES * sizeof *values);
    values[side] = amount;
    values[VALUE_OBJECTS] = side == SIDE_AFTER ? count : 0;
    values[VALUE_VARIANCE] = variance_at(view->profile, index, metric);
    return true;
}

static void describe_allocations(Tree *tree, const View *view, int metric)
{
    Column *total = &tree->columns[COLUMN_TOTAL];

    tree->brief_depth = 1; /* or one class's callers would crowd out the other classes */
    tree->title = view->profile->types.count > 1 ? "Class, allocating method, callers"
                                                 : "Allocating function, callers";
    tree->columns[COLUMN_SELF].title = NULL;
    if (total->kind == CELL_CHANGE)
        return;
    total->title = view->profile->metrics[metric].unit == UNIT_BYTES ? "Bytes" : "Objects";
    total->help = "How much was allocated of this class, by this method, or for this caller.";
}

Tree *view_allocations(const View *view)
{
    const Profile *profile = view->profile;
    int metric = view_memory_metric(view), objects = objects_metric(profile, metric);
    int64_t wholes[SIDE_NONE] = { 0 }, values[VALUES];
    CostColumns columns;

    for (size_t i = 0; i < profile->samples.count; i++)
        if (allocated(view, i, metric, objects, values))
            for (Side side = SIDE_AFTER; side < SIDE_NONE; side++)
                wholes[side] += values[side];

    Tree *tree =
        cost_tree(view, metric, cost_details(view, metric) & WITH_OBJECTS, wholes, &columns);
    if (metric == NO_METRIC)
        return tree;

    Origins *origins = origins_new(tree, view, VALUES, fill_origin, &columns, sizeof columns);
    NodeId *classes = xcalloc(profile->types.count, sizeof *classes);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const Sample *sample = &profile->samples.items[i];
        NodeId *row = &classes[sample->type];

        if (!allocated(view, i, metric, objects, values))
            continue;
        if (!*row && profile->types.count > 1)
            *row = tree_add(tree, 0, tree_keep_label(tree, label_of_type(profile, sample->type)));
        origins_add(origins, *row, sample->stack || !*row ? view_allocator(view, sample->stack) : 0,
                    values);
    }
    origins_finish(origins);
    describe_allocations(tree, view, metric);
    add_caveats(tree, view, metric);
    free(classes);
    return tree;
}
