#include "record/agent/tree.h"

#include <stdatomic.h>

/* About 400 MB. Mutual recursion can make a new stack of nearly every call. */
enum { MOST_NODES = 5 * 1000 * 1000 };

static ContextNode *no_children[1];
static atomic_size_t nodes_in_all_trees;

void tree_init(ContextTree *tree)
{
    *tree = (ContextTree){ .root.children = no_children };
}

/* Keeps a quarter of the slots empty, and always one. */
static bool make_room_for_child(ContextTree *tree, ContextNode *node)
{
    size_t capacity = (size_t)node->mask + 1;

    if (4 * ((size_t)node->child_count + 1) <= 3 * capacity)
        return true;

    ContextNode **old = node->children,
                **slots = pool_take(&tree->pool, 2 * capacity * sizeof *slots);
    if (!slots)
        return false;

    const ContextNode grown = { .children = slots, .mask = 2 * node->mask + 1 };

    for (size_t i = 0; i < capacity; i++)
        if (old[i])
            *child_slot(&grown, old[i]->key) = old[i];
    KEEP_ORDER();
    node->children = slots;
    KEEP_ORDER();
    node->mask = grown.mask;
    return true;
}

static ContextNode *add_child(ContextTree *tree, ContextNode *parent, FrameKey key)
{
    ContextNode *child = pool_take(&tree->pool, sizeof *child);

    if (!child || !make_room_for_child(tree, parent))
        return parent;
    *child = (ContextNode){ .key = key, .children = no_children, .parent = parent };
    parent->child_count++;
    KEEP_ORDER();
    *child_slot(parent, key) = child;
    atomic_fetch_add_explicit(&nodes_in_all_trees, 1, memory_order_relaxed);
    return child;
}

ContextNode *tree_add(ContextTree *tree, ContextNode *parent, FrameKey key)
{
    static const FrameKey overflow = { .kind = KEY_OVERFLOW };

    if (atomic_load_explicit(&nodes_in_all_trees, memory_order_relaxed) < MOST_NODES ||
        key.kind == KEY_LABEL)
        return add_child(tree, parent, key);
    if (parent->key.kind == KEY_OVERFLOW)
        return parent;

    ContextNode *rest = *child_slot(parent, overflow);
    return rest ? rest : add_child(tree, parent, overflow);
}
