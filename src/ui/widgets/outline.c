#include "ui/widgets/outline.h"

enum { MOST_UNFOLDED_AT_ONCE = 50000 };

typedef ARRAY(NodeId) Nodes;

void outline_free(Outline *outline)
{
    map_free(&outline->unfolded);
    array_free(&outline->rows);
    *outline = (Outline){ 0 };
}

bool outline_is_unfolded(const Outline *outline, const Tree *tree, NodeId node)
{
    return map_get(&outline->unfolded, tree_node(tree, node)->key);
}

void outline_set(Outline *outline, const Tree *tree, NodeId node, bool unfolded)
{
    map_put(&outline->unfolded, tree_node(tree, node)->key, unfolded);
}

void outline_update(Outline *outline, Tree *tree)
{
    outline->rows.count = 0;
    outline->deepest = 0;
    for (NodeId node = tree_first_child(tree, 0); node;
         node = tree_next(tree, node, outline_is_unfolded(outline, tree, node))) {
        array_push(&outline->rows, node);
        outline->deepest = MAX(outline->deepest, tree_node(tree, node)->depth);
    }
}

size_t outline_row(const Outline *outline, NodeId node)
{
    for (size_t row = 0; row < outline->rows.count; row++)
        if (outline->rows.items[row] == node)
            return row;
    return 0;
}

void outline_reveal(Outline *outline, const Tree *tree, NodeId node)
{
    while (node && (node = tree_node(tree, node)->parent))
        outline_set(outline, tree, node, true);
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
