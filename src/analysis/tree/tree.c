#include "analysis/tree/tree.h"

#include <assert.h>
#include <stdarg.h>

#include "util/hash.h"

/* A step takes a few nanoseconds. */
enum { EFFORT_OF_A_ROW = 100, EFFORT_WORTH_WAITING_FOR = 200000 * EFFORT_OF_A_ROW };

Tree *tree_new(const char *metric, Scale scale)
{
    static const Label root = { .name = "all", .module = "", .file = "", .system = true, .key = 1 };
    Tree *tree = xcalloc(1, sizeof *tree);

    tree->metric = metric;
    tree->title = "Function";
    tree->sort_round = 1;
    array_push(&tree->nodes, (Node){ .label = &root, .key = root.key });
    array_push(&tree->texts, "");
    tree_add_column(tree,
                    (Column){ "total", "Total", "The cost of a function and all that it calls.",
                              CELL_SHARE, scale, 0 });
    tree_add_column(tree,
                    (Column){ "self", "Self",
                              "The cost of its own code, and of system nodes hidden beneath it.",
                              CELL_SHARE, scale, 1 });
    return tree;
}

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    if (tree->grower.destroy)
        tree->grower.destroy(tree->grower.context);
    if (tree->late.destroy)
        tree->late.destroy(tree->late.context);
    for (size_t i = 0; i < LENGTH(tree->cells); i++)
        array_free(&tree->cells[i]);
    for (size_t i = 0; i < tree->labels.count; i++)
        free(tree->labels.items[i]);
    array_free(&tree->labels);
    array_free(&tree->nodes);
    array_free(&tree->texts);
    arena_free(&tree->arena);
    free(tree);
}

int tree_add_column(Tree *tree, Column column)
{
    assert(tree->column_count < MOST_COLUMNS);
    tree->columns[tree->column_count] = column;
    return tree->column_count++;
}

int tree_find_column(const Tree *tree, const char *key)
{
    for (int i = 0; i < tree->column_count; i++)
        if (strcmp(tree->columns[i].key, key) == 0)
            return i;
    return -1;
}

const Label *tree_keep_label(Tree *tree, Label label)
{
    Label *copy = xcalloc(1, sizeof *copy);

    *copy = label;
    array_push(&tree->labels, copy);
    return copy;
}

const char *tree_keep_text(Tree *tree, const char *format, ...)
{
    Text text = { 0 };
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);

    const char *kept = arena_copy(&tree->arena, text_slice(&text));
    array_free(&text);
    return kept;
}

NodeId tree_add(Tree *tree, NodeId parent, const Label *label)
{
    NodeId id = (NodeId)tree->nodes.count;
    Node *above = &tree->nodes.items[parent];
    Node node = {
        .label = label,
        .key = hash_mix(above->key, label->key),
        .parent = parent,
        .next_sibling = above->first_child,
        .depth = parent ? above->depth + 1 : 0,
    };

    above->first_child = id;
    above->sorted = 0;
    array_push(&tree->nodes, node);
    tree->effort += EFFORT_OF_A_ROW;
    return id;
}

void tree_set(Tree *tree, NodeId node, int column, int64_t value)
{
    if (node >= tree->cells[column].count)
        array_resize(&tree->cells[column], MAX(tree->nodes.count, (size_t)node + 1));
    tree->cells[column].items[node] = value;
}

void tree_increase(Tree *tree, NodeId node, int column, int64_t value)
{
    tree_set(tree, node, column, tree_value(tree, node, column) + value);
}

void tree_set_text(Tree *tree, NodeId node, int column, const char *text)
{
    tree_set(tree, node, column, (int64_t)tree->texts.count);
    array_push(&tree->texts, text);
}

const char *tree_text(const Tree *tree, NodeId node, int column)
{
    return tree->texts.items[MAX(tree_value(tree, node, column), 0)];
}

static int64_t size_of(int64_t value)
{
    return value == NO_VALUE ? -1 : llabs(value);
}

static bool grew_itself(const Tree *tree, NodeId node)
{
    return tree_value(tree, node, COLUMN_SELF) > 0;
}

static int compare_cells(const Tree *tree, NodeId a, NodeId b, int column)
{
    int64_t first = tree_value(tree, a, column), second = tree_value(tree, b, column);

    switch (tree->columns[column].kind) {
    case CELL_TEXT:
        return strcmp(tree_text(tree, a, column), tree_text(tree, b, column));
    case CELL_CHANGE:
        if (tree_is_noise(tree, a, column) != tree_is_noise(tree, b, column))
            return tree_is_noise(tree, a, column) ? 1 : -1;
        if (tree->growth_first && grew_itself(tree, a) != grew_itself(tree, b))
            return grew_itself(tree, a) ? -1 : 1;
        return ORDER(size_of(second), size_of(first));
    default:
        return ORDER(second, first);
    }
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const Tree *tree = context;
    NodeId a = *(const NodeId *)first, b = *(const NodeId *)second;
    int order = 0;

    if (tree->sort_column == SORT_AS_ADDED)
        order = ORDER(a, b);
    if (tree->sort_column >= 0)
        order = compare_cells(tree, a, b, tree->sort_column);
    if (order == 0 && tree->sort_column >= 0)
        order = compare_cells(tree, a, b, COLUMN_TOTAL);
    if (order == 0)
        order = strcmp(tree_node(tree, a)->label->name, tree_node(tree, b)->label->name);
    if (order == 0)
        order = ORDER(a, b);
    return tree->reversed ? -order : order;
}

static void sort_and_cut(const Tree *tree, NodeList *rows, size_t most)
{
    if (rows->count > 1)
        qsort_r(rows->items, rows->count, sizeof(NodeId), compare_rows, (void *)tree);
    rows->count = MIN(rows->count, most);
}

/* Of those that reach the threshold. */
static NodeList first_children(const Tree *tree, NodeId parent, size_t most)
{
    const Node *nodes = tree->nodes.items;
    NodeList children = { 0 };
    NodeId last = 0; /* of the first `most` at the latest cut */

    for (NodeId child = nodes[parent].first_child; child; child = nodes[child].next_sibling) {
        if (tree_size(tree, child) < tree->least ||
            (last && compare_rows(&child, &last, (void *)tree) > 0))
            continue;
        array_push(&children, child);
        if (children.count / 2 > most) {
            sort_and_cut(tree, &children, most);
            last = *array_last(&children);
        }
    }
    sort_and_cut(tree, &children, most);
    return children;
}

/* Rows under the threshold are unlinked here, for good. */
static void sort_children(Tree *tree, NodeId parent)
{
    NodeList children = first_children(tree, parent, SIZE_MAX);
    Node *nodes = tree->nodes.items;

    nodes[parent].first_child = 0;
    for (size_t i = children.count; i-- > 0;) {
        nodes[children.items[i]].next_sibling = nodes[parent].first_child;
        nodes[parent].first_child = children.items[i];
    }
    nodes[parent].sorted = tree->sort_round;
    array_free(&children);
}

void tree_sort(Tree *tree, int column, bool reversed)
{
    if (column >= tree->column_count || (column == tree->sort_column && reversed == tree->reversed))
        return;
    tree->sort_column = column;
    tree->reversed = reversed;
    if (++tree->sort_round != 0)
        return;
    tree->sort_round = 1;
    for (size_t i = 0; i < tree->nodes.count; i++)
        tree->nodes.items[i].sorted = 0;
}

static void grow_children(Tree *tree, NodeId node)
{
    if (tree_node(tree, node)->pending) {
        tree->nodes.items[node].pending = false;
        tree->grower.expand(tree, node);
    }
}

NodeList tree_first_rows(Tree *tree, size_t most)
{
    grow_children(tree, 0);
    return first_children(tree, 0, most);
}

NodeId tree_first_child(Tree *tree, NodeId node)
{
    grow_children(tree, node);
    if (tree_node(tree, node)->first_child && tree_node(tree, node)->sorted != tree->sort_round)
        sort_children(tree, node);
    return tree_node(tree, node)->first_child;
}

bool tree_has_children(Tree *tree, NodeId node)
{
    if (tree->least)
        return tree_first_child(tree, node) != 0;
    return tree_node(tree, node)->pending || tree_node(tree, node)->first_child;
}

NodeId tree_next(Tree *tree, NodeId node, bool descend)
{
    NodeId next = descend || node == 0 ? tree_first_child(tree, node) : 0;

    for (; !next && node; node = tree_node(tree, node)->parent) {
        tree_first_child(tree, tree_node(tree, node)->parent);
        next = tree_node(tree, node)->next_sibling;
    }
    return next;
}

/* A row, and how many rows and texts there were before its children were made. */
typedef struct {
    NodeId row;
    size_t count, texts;
} TreeMark;

static void undo_growth(Tree *tree, TreeMark growth)
{
    tree->nodes.items[growth.row].first_child = 0;
    tree->nodes.count = growth.count;
    tree->texts.count = growth.texts;
    for (int i = 0; i < tree->column_count; i++)
        tree->cells[i].count = MIN(tree->cells[i].count, growth.count);
}

void tree_visit_once(Tree *tree, RowVisitor *visit, void *context)
{
    ARRAY(TreeMark) above = { 0 };

    for (NodeId row = 0; (row = tree_next(tree, row, true));) {
        uint32_t depth = tree_node(tree, row)->depth;

        while (above.count && tree_node(tree, array_last(&above)->row)->depth >= depth)
            undo_growth(tree, above.items[--above.count]);
        visit(tree, row, context);
        if (tree->grower.prunable && tree_node(tree, row)->pending)
            array_push(&above, (TreeMark){ row, tree->nodes.count, tree->texts.count });
    }
    array_free(&above);
}

Patience tree_patience(const Tree *tree)
{
    return (Patience){ .until = tree->effort + EFFORT_WORTH_WAITING_FOR };
}

bool tree_may_open(const Tree *tree, NodeId node, Patience *patience)
{
    bool too_late = tree_node(tree, node)->pending && tree->effort >= patience->until;

    patience->ran_out |= too_late;
    return !too_late;
}
