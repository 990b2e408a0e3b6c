#include "ui/widgets/outline.h"

enum { MOST_UNFOLDED_AT_ONCE = 50000 };

typedef ARRAY(NodeId) Nodes;

void outline_free(Outline *outline)
{
    map_free(&outline->folds);
    array_free(&outline->rows);
    array_free(&outline->shapes);
    *outline = (Outline){ 0 };
}

static Fold folds_of(const Outline *outline, const Tree *tree, NodeId node)
{
    return node ? map_get(&outline->folds, tree_node(tree, node)->key) : FOLD_OPEN;
}

static void change(Outline *outline, const Tree *tree, NodeId node, Fold off, Fold on)
{
    map_put(&outline->folds, tree_node(tree, node)->key,
            (folds_of(outline, tree, node) & ~off) | on);
}

bool outline_is_unfolded(const Outline *outline, const Tree *tree, NodeId node)
{
    return folds_of(outline, tree, node) & (FOLD_OPEN | FOLD_PARTLY);
}

void outline_set(Outline *outline, const Tree *tree, NodeId node, bool unfolded)
{
    change(outline, tree, node, FOLD_OPEN | FOLD_PARTLY | FOLD_PASSED, unfolded ? FOLD_OPEN : 0);
}

void outline_add_folds(Outline *outline, const Tree *tree, NodeId node, Fold folds)
{
    change(outline, tree, node, 0, folds);
}

static bool is_shown(const Outline *outline, const Tree *tree, NodeId node)
{
    return folds_of(outline, tree, tree_node(tree, node)->parent) & FOLD_OPEN ||
           folds_of(outline, tree, node) & FOLD_PICKED;
}

/* The call after `node` in its chain, or 0. */
static NodeId next_in_chain(const Outline *outline, Tree *tree, NodeId node)
{
    NodeId child = folds_of(outline, tree, node) & FOLD_PASSED ? tree_first_child(tree, node) : 0;

    while (child && !is_shown(outline, tree, child))
        child = tree_node(tree, child)->next_sibling;
    return child && folds_of(outline, tree, child) & FOLD_PASSED ? child : 0;
}

/* Returns the last node of the row. */
static NodeId add_row(Outline *outline, Tree *tree, NodeId node, uint32_t level)
{
    RowShape shape = { .level = level, .calls = 1 };
    Map seen = { 0 };

    array_push(&outline->rows, node);
    for (NodeId next; (next = next_in_chain(outline, tree, node)); node = next, shape.calls++) {
        map_put(&seen, tree_node(tree, node)->label->key, true);
        shape.repeats |= map_get(&seen, tree_node(tree, next)->label->key) != 0;
    }
    if (shape.calls == 1 && folds_of(outline, tree, node) & FOLD_PARTLY)
        for (NodeId child = tree_first_child(tree, node); child;
             child = tree_node(tree, child)->next_sibling)
            shape.hidden += !is_shown(outline, tree, child);
    array_push(&outline->shapes, shape);
    outline->deepest = MAX(outline->deepest, level);
    map_free(&seen);
    return node;
}

void outline_update(Outline *outline, Tree *tree)
{
    Nodes above = { 0 }; /* the last nodes of the rows that hold this one */
    NodeId node = tree_first_child(tree, 0);

    outline->rows.count = outline->shapes.count = 0;
    outline->deepest = 0;
    while (node) {
        if (!is_shown(outline, tree, node)) {
            node = tree_next(tree, node, false);
            continue;
        }
        while (above.count && *array_last(&above) != tree_node(tree, node)->parent)
            above.count--;
        node = add_row(outline, tree, node, (uint32_t)above.count);
        array_push(&above, node);
        node = tree_next(tree, node, outline_is_unfolded(outline, tree, node));
    }
    array_free(&above);
}

bool outline_show_hidden(Outline *outline, Tree *tree, size_t row)
{
    RowShape shape = outline->shapes.items[row];
    NodeId node = outline->rows.items[row];

    if (shape.hidden)
        outline_set(outline, tree, node, true);
    while (shape.calls > 1 && node) {
        NodeId next = next_in_chain(outline, tree, node);

        change(outline, tree, node, FOLD_PASSED, 0);
        node = next;
    }
    return shape.hidden || shape.calls > 1;
}

size_t outline_row(const Outline *outline, NodeId node)
{
    for (size_t row = 0; row < outline->rows.count; row++)
        if (outline->rows.items[row] == node)
            return row;
    return 0;
}

void outline_reveal(Outline *outline, const Tree *tree, NodeId node, bool alone)
{
    if (node && (alone || folds_of(outline, tree, tree_node(tree, node)->parent) & FOLD_PASSED))
        change(outline, tree, node, FOLD_PASSED, 0);
    for (NodeId parent; node && (parent = tree_node(tree, node)->parent); node = parent) {
        if (!outline_is_unfolded(outline, tree, parent)) {
            outline_set(outline, tree, parent, true);
        } else if (!is_shown(outline, tree, node)) {
            change(outline, tree, node, FOLD_PASSED, FOLD_PICKED);
            change(outline, tree, parent, FOLD_PASSED, 0);
        }
    }
}

static void add_children(Nodes *queue, Tree *tree, NodeId node)
{
    for (NodeId child = tree_first_child(tree, node); child;
         child = tree_node(tree, child)->next_sibling)
        array_push(queue, child);
}

bool outline_unfold_all(Outline *outline, Tree *tree, NodeId node)
{
    Patience patience = tree_patience(tree);
    Nodes queue = { 0 };
    size_t done = 0;

    array_push(&queue, node);
    for (; done < queue.count && queue.count < MOST_UNFOLDED_AT_ONCE; done++) {
        if (!tree_may_open(tree, queue.items[done], &patience))
            break;
        outline_set(outline, tree, queue.items[done], true);
        add_children(&queue, tree, queue.items[done]);
    }

    bool whole = done == queue.count;
    array_free(&queue);
    return whole;
}

void outline_fold_all(Outline *outline, Tree *tree, NodeId node)
{
    Nodes queue = { 0 };

    array_push(&queue, node);
    for (size_t i = 0; i < queue.count; i++) {
        if (outline_is_unfolded(outline, tree, queue.items[i])) {
            outline_set(outline, tree, queue.items[i], false);
            add_children(&queue, tree, queue.items[i]);
        }
    }
    array_free(&queue);
}
