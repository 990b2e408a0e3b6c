/* Finds rows in a tree. */
#include "analysis/tree/tree.h"

NodeId tree_heaviest_child(Tree *tree, NodeId node)
{
    NodeId best = tree_first_child(tree, node);

    for (NodeId child = best; child; child = tree_node(tree, child)->next_sibling)
        if (tree_size(tree, child) > tree_size(tree, best))
            best = child;
    return best;
}

/* A server's waiting threads can make [system] the heaviest row, and yet it holds no answer. */
static NodeId first_hot_step(Tree *tree, NodeId from)
{
    NodeId heaviest = tree_heaviest_child(tree, from), best = 0;
    const Label *label = tree_node(tree, heaviest)->label;

    if (from || label->kind != LABEL_OTHER || !label->system)
        return heaviest;
    for (NodeId row = tree_first_child(tree, 0); row; row = tree_node(tree, row)->next_sibling)
        if (row != heaviest && tree_size(tree, row) > (best ? tree_size(tree, best) : 0))
            best = row;
    return best ? best : heaviest;
}

NodeId tree_hot_end(Tree *tree, NodeId from)
{
    const double least_of_parent = 0.3, least_of_start = 0.05;
    enum { MOST_STEPS = 1000 };
    Patience patience = tree_patience(tree);
    NodeId node = first_hot_step(tree, from);

    if (!node)
        return from;

    double least = least_of_start * (double)tree_size(tree, node);
    for (int step = 0; step < MOST_STEPS && tree_may_open(tree, node, &patience); step++) {
        NodeId child = tree_heaviest_child(tree, node);
        double cost = (double)tree_size(tree, child);

        if (!child || cost <= least || cost < least_of_parent * (double)tree_size(tree, node))
            break;
        node = child;
    }
    return node;
}

NodeId tree_child_by_key(Tree *tree, NodeId node, uint64_t key)
{
    NodeId child = tree_first_child(tree, node);

    while (child && tree_node(tree, child)->key != key)
        child = tree_node(tree, child)->next_sibling;
    return child;
}

NodeId tree_find_label(Tree *tree, uint64_t label_key)
{
    NodeId best = 0;

    tree_first_child(tree, 0);
    for (NodeId node = 1; node < tree->nodes.count; node++)
        if (tree_node(tree, node)->label->key == label_key &&
            tree_size(tree, node) >= tree->least &&
            (!best || tree_size(tree, node) > tree_size(tree, best)))
            best = node;
    return best;
}

bool tree_worth_searching(Tree *tree, NodeId node, const char *needle, Patience *patience)
{
    if (!tree_node(tree, node)->pending)
        return true;
    return (!tree->grower.may_hold || tree->grower.may_hold(tree, node, needle)) &&
           tree_may_open(tree, node, patience);
}

typedef struct {
    Tree *tree;
    const char *needle;
    Patience *patience;
} Search;

static bool worth_entering(const Search *search, NodeId node)
{
    return tree_worth_searching(search->tree, node, search->needle, search->patience);
}

/* The first or last match after `from` and before `until`; 0 for either is the tree's end. */
static NodeId search_between(const Search *search, NodeId from, NodeId until, bool last)
{
    Tree *tree = search->tree;
    NodeId found = 0, node = from;

    while ((node = tree_next(tree, node, worth_entering(search, node))) && node != until) {
        if (!label_matches(tree_node(tree, node)->label, search->needle))
            continue;
        found = node;
        if (!last)
            break;
    }
    return found;
}

NodeId tree_search(Tree *tree, NodeId from, const char *needle, bool backwards, Patience *patience)
{
    const Search search = { tree, needle, patience };
    NodeId found = backwards ? search_between(&search, 0, from, true)
                             : search_between(&search, from, 0, false);

    if (!found && from)
        found = backwards ? search_between(&search, from, 0, true)
                          : search_between(&search, 0, from, false);
    if (!found && from && label_matches(tree_node(tree, from)->label, needle))
        found = from;
    return found;
}
