/*
 * Starts from the path to the hot spot, and adds the largest branch that is still hidden for as
 * long as there is room. Calls that only lead from one such landmark to the next share a row.
 */
#include "ui/widgets/overview.h"

#define LEAST_BRANCH 0.04 /* of the whole */
#define LEAST_HOT_SPOT 0.05
#define PASSED_ON 0.8 /* of a branch's cost */

enum { MOST_MISFITS = 4 };

typedef struct {
    uint32_t picked_children;
    bool picked, is_landmark;
} OverviewMark;

typedef struct {
    Tree *tree;
    OverviewMark *marks;    /* by node */
    ARRAY(NodeId) picked;   /* parents first */
    ARRAY(NodeId) branches; /* large children of those, which may be hidden */
} Overview;

static int64_t self_size(const Tree *tree, NodeId node)
{
    return llabs(tree_value(tree, node, COLUMN_SELF));
}

/* What the runtime does by itself shows as a branch, but is not where the user should begin. */
static bool is_runtimes_own(const Tree *tree, NodeId node)
{
    NodeId parent = tree_node(tree, node)->parent;
    const Label *above = tree_node(tree, parent)->label;

    return parent && !tree_node(tree, parent)->parent && above->kind == LABEL_OTHER &&
           above->system;
}

NodeId overview_hot_spot(Tree *tree)
{
    typedef struct {
        int64_t self;
        NodeId best;
    } Sum;
    ARRAY(Sum) sums = { 0 };
    Map numbers = { 0 }; /* by label key, from 1 */
    Sum top = { 0 };

    for (NodeId node = 1; node < tree->nodes.count; node++) {
        if (!self_size(tree, node) || tree_size(tree, node) < tree->least ||
            is_runtimes_own(tree, node))
            continue;

        uint64_t key = tree_node(tree, node)->label->key;
        if (!map_get(&numbers, key)) {
            array_push(&sums, (Sum){ 0, node });
            map_put(&numbers, key, (uint32_t)sums.count);
        }

        Sum *sum = &sums.items[map_get(&numbers, key) - 1];
        sum->self = add_capped(sum->self, self_size(tree, node));
        sum->best = self_size(tree, node) > self_size(tree, sum->best) ? node : sum->best;
        top = sum->self >= top.self ? *sum : top;
    }
    array_free(&sums);
    map_free(&numbers);

    double whole = (double)tree_size(tree, 0);
    bool is_function = tree_node(tree, top.best)->label->name[0] != '[';
    return (double)self_size(tree, top.best) >= LEAST_BRANCH * whole ||
                   (is_function && (double)top.self >= LEAST_HOT_SPOT * whole)
               ? top.best
               : 0;
}

static NodeId parent_of(const Overview *overview, NodeId node)
{
    return tree_node(overview->tree, node)->parent;
}

static void pick_path(Overview *overview, NodeId end)
{
    size_t start = overview->picked.count, count = 0;

    for (NodeId node = end; node && !overview->marks[node].picked; node = parent_of(overview, node))
        count++;
    array_resize(&overview->picked, start + count);
    for (NodeId node = end; count; node = parent_of(overview, node)) {
        overview->picked.items[start + --count] = node;
        overview->marks[node].picked = true;
        overview->marks[parent_of(overview, node)].picked_children++;
    }
    overview->marks[end].is_landmark = true;
}

static void unpick_from(Overview *overview, size_t start)
{
    while (overview->picked.count > start) {
        NodeId node = overview->picked.items[--overview->picked.count];

        overview->marks[node] = (OverviewMark){ 0 };
        overview->marks[parent_of(overview, node)].picked_children--;
    }
}

static void note_branches(Overview *overview, NodeId parent)
{
    double least = LEAST_BRANCH * (double)tree_size(overview->tree, 0);

    for (NodeId child = tree_first_child(overview->tree, parent); child;
         child = tree_node(overview->tree, child)->next_sibling)
        if (!overview->marks[child].picked && (double)tree_size(overview->tree, child) > least)
            array_push(&overview->branches, child);
}

static NodeId take_largest_branch(Overview *overview)
{
    NodeId *branches = overview->branches.items;
    size_t best = 0;

    for (size_t i = 1; i < overview->branches.count; i++)
        if (tree_size(overview->tree, branches[i]) > tree_size(overview->tree, branches[best]))
            best = i;

    NodeId taken = branches[best];
    branches[best] = branches[--overview->branches.count];
    return taken;
}

/* Where the cost of a branch stays or divides. */
static NodeId end_of_passing(Tree *tree, NodeId node)
{
    double least = PASSED_ON * (double)tree_size(tree, node);

    for (NodeId child;
         (child = tree_heaviest_child(tree, node)) && (double)tree_size(tree, child) >= least;)
        node = child;
    return node;
}

/* A root keeps its row, and so do a fork and the first call of each of its branches. */
static bool passes_on(const Overview *overview, NodeId node)
{
    return node && !overview->marks[node].is_landmark &&
           overview->marks[node].picked_children == 1 && parent_of(overview, node) &&
           overview->marks[parent_of(overview, node)].picked_children == 1;
}

static size_t count_rows(const Overview *overview)
{
    size_t rows = 0;

    for (size_t i = 0; i < overview->picked.count; i++) {
        NodeId node = overview->picked.items[i];

        rows += !passes_on(overview, node) || !passes_on(overview, parent_of(overview, node));
    }
    return rows;
}

static void pick_branches(Overview *overview, size_t height)
{
    size_t noted = 0;

    note_branches(overview, 0);
    for (int misfits = 0; misfits < MOST_MISFITS;) {
        for (; noted < overview->picked.count; noted++)
            note_branches(overview, overview->picked.items[noted]);
        if (overview->branches.count == 0)
            return;

        NodeId branch = take_largest_branch(overview);
        pick_path(overview, end_of_passing(overview->tree, branch));
        if (count_rows(overview) > height) {
            unpick_from(overview, noted);
            pick_path(overview, branch);
        }
        if (count_rows(overview) > height) {
            unpick_from(overview, noted);
            misfits++;
        }
    }
}

/* Where cost spreads out in small parts, the largest of them still say what it is for. */
static void pick_largest_children(Overview *overview, NodeId parent, size_t height)
{
    enum { MOST = 3 };
    NodeId child = tree_first_child(overview->tree, parent);

    for (int i = 0; child && i < MOST && count_rows(overview) < height; i++) {
        pick_path(overview, child);
        child = tree_node(overview->tree, child)->next_sibling;
    }
}

void overview_fold(Outline *outline, Tree *tree, NodeId hot_spot, size_t height)
{
    Overview overview = { tree, .marks = xcalloc(tree->nodes.count, sizeof *overview.marks) };

    pick_path(&overview, hot_spot);
    overview.marks[parent_of(&overview, hot_spot)].is_landmark = true;
    pick_branches(&overview, height);
    for (size_t i = 0, count = overview.picked.count; i < count; i++) {
        NodeId node = overview.picked.items[i];

        if (!overview.marks[node].picked_children &&
            self_size(tree, node) < tree_size(tree, node) / 2)
            pick_largest_children(&overview, node, height);
    }
    outline_free(outline);
    for (size_t i = 0; i < overview.picked.count; i++) {
        NodeId node = overview.picked.items[i];

        outline_add_folds(outline, tree, node,
                          FOLD_PICKED | (overview.marks[node].picked_children ? FOLD_PARTLY : 0U) |
                              (passes_on(&overview, node) ? FOLD_PASSED : 0U));
    }
    free(overview.marks);
    array_free(&overview.picked);
    array_free(&overview.branches);
}
