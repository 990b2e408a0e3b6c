/* Self costs by module, class and method. */
#include "analysis/costs/trees.h"
#include "analysis/view/caveats.h"
#include "analysis/view/cost.h"

typedef struct {
    Tree *tree;
    Map rows; /* from a parent and a label's key */
    ARRAY(Cost) costs;
} Code;

static NodeId row_for(Code *code, NodeId parent, const Label *label, const Cost *cost)
{
    uint64_t key = hash_mix(parent, label->key);

    if (!map_get(&code->rows, key))
        map_put(&code->rows, key,
                tree_add(code->tree, parent, tree_keep_label(code->tree, *label)));
    array_resize(&code->costs, code->tree->nodes.count);

    NodeId row = map_get(&code->rows, key);
    for (Side side = SIDE_AFTER; side < SIDE_NONE; side++)
        code->costs.items[row].total[side] += cost->self[side];
    code->costs.items[row].variance =
        add_capped(code->costs.items[row].variance, cost->own_variance);
    return row;
}

static NodeId group_for(Code *code, NodeId parent, Slice name, LabelKind kind, const Label *member,
                        const Cost *cost)
{
    if (name.length == 0)
        return parent;

    Label label = label_of_group(arena_copy(&code->tree->arena, name), kind, member);
    return row_for(code, parent, &label, cost);
}

Tree *view_code_tree(const View *view)
{
    CostColumns columns;
    Code code = { .tree = cost_tree(view, view->metric, 0, view->wholes, &columns) };
    CostTable *sums = costs_new(view->labels.count);

    for (PlaceId place = 1; place < view->shape.places.count; place++) {
        Cost cost = cost_at(view->costs, place);

        costs_add(sums, view->shape.places.items[place].label, &cost, false);
    }
    for (LabelId id = 0; id < view->labels.count; id++) {
        const Label *label = &view->labels.items[id];
        Cost sum = cost_at(sums, id);

        if (!sum.self[SIDE_AFTER] && !sum.self[SIDE_BEFORE])
            continue;

        NodeId row = group_for(&code, 0, slice_of(label->module), LABEL_OTHER, label, &sum);
        row = group_for(&code, row, label_class(label), LABEL_CLASS, label, &sum);
        row = row_for(&code, row, label, &sum);
        cost_add(&code.costs.items[row], &sum, false);
    }
    for (NodeId row = 1; row < code.costs.count; row++)
        cost_store(code.tree, row, &columns, &code.costs.items[row]);
    code.tree->title = "Module, class, method";
    add_caveats(code.tree, view, view->metric);
    costs_free(sums);
    map_free(&code.rows);
    array_free(&code.costs);
    return code.tree;
}
