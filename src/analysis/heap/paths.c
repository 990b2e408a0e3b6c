/* The shortest path from each root, by a search backwards from the objects under study. */
#include "analysis/heap/rows.h"

/* A longer path loses its middle. */
enum { MOST_STEPS_SHOWN = 100 };

typedef struct {
    Vertex anchor;
    Tier tier;
    uint32_t length; /* in the objects that are shown */
} RootPath;

typedef struct {
    HeapGraph *graph;
    bool fold;
    int field_column, length_column;
    Vertex *toward; /* by vertex: the next on the way; itself at the end; NO_OBJECT if off it */
    ARRAY(RootPath) paths; /* the top rows, in order */
} RootPaths;

static bool is_shown(const RootPaths *paths, ObjectId id)
{
    return paths->toward[id] == id || !(paths->fold && graph_is_inner(paths->graph, id));
}

static void search_backwards(RootPaths *paths, Vertices *queue)
{
    const HeapGraph *graph = paths->graph;
    ARRAY(uint32_t) beyond = { 0 }; /* by place in the queue: the length of the rest of its path */

    memset(paths->toward, 0xff, graph_top(graph) * sizeof *paths->toward);
    for (size_t i = 0; i < queue->count; i++)
        paths->toward[queue->items[i]] = queue->items[i];
    array_resize(&beyond, queue->count);
    for (size_t head = 0; head < queue->count; head++) {
        ObjectId id = queue->items[head];
        uint32_t length = beyond.items[head] + is_shown(paths, id);

        for (uint32_t i = graph->referrer_starts[id]; i < graph->referrer_starts[id + 1]; i++) {
            Vertex referrer = graph->referrers[i];

            if (paths->toward[referrer] != NO_OBJECT)
                continue;
            paths->toward[referrer] = id;
            if (is_object(graph, referrer)) {
                array_push(queue, referrer);
                array_push(&beyond, length);
            } else {
                array_push(&paths->paths,
                           (RootPath){ referrer, graph_anchor(graph, referrer)->tier, length });
            }
        }
    }
    array_free(&beyond);
}

static bool is_studied(const RootPaths *paths, Vertex vertex)
{
    return is_object(paths->graph, vertex) && paths->toward[vertex] == vertex;
}

/* How many of the objects under study the vertex at that position dominates. */
static size_t count_held(const RootPaths *paths, uint32_t position)
{
    const HeapGraph *graph = paths->graph;
    size_t held = 0;

    for (uint32_t i = 0; i < graph->extents[position]; i++)
        held += is_studied(paths, graph->vertex_at[position + i]);
    return held;
}

/*
 * Roots that share an object retain nothing of what lies behind it, yet that object can let go of
 * it all. Such objects lie beside the roots, at the top of the dominator tree.
 */
static const char *describe_meeting(Tree *tree, const RootPaths *paths, size_t studied)
{
    const HeapGraph *graph = paths->graph;

    for (uint32_t position = 1; position < graph->extents[0];
         position += graph->extents[position]) {
        Vertex vertex = graph->vertex_at[position];

        if (!is_object(graph, vertex) || is_studied(paths, vertex))
            continue;

        size_t held = count_held(paths, position);
        if (held <= studied / 2)
            continue;

        Figure retained = figure_amount(graph_retained(graph, vertex),
                                        tree->columns[COLUMN_TOTAL].scale, (FigureStyle){ 0 });
        return tree_keep_text(tree, "the paths%s meet at %s #%u, which retains %s",
                              held < studied ? " to most of them" : "",
                              graph_holder(graph, vertex)->label.name, vertex + 1, retained.text);
    }
    return NULL;
}

static int compare_paths(const void *left, const void *right)
{
    const RootPath *a = left, *b = right;

    if (a->tier != b->tier)
        return ORDER(a->tier, b->tier);
    return ORDER(pack_pair(a->length, a->anchor), pack_pair(b->length, b->anchor));
}

static StringId field_between(const Heap *heap, ObjectId from, ObjectId to)
{
    for (uint32_t i = references_start(heap, from); i < references_end(heap, from); i++)
        if (heap->references.items[i] == to)
            return heap_reference_at(heap, i).field;
    return 0;
}

static void add_step(Tree *tree, NodeId parent, ObjectId id)
{
    const RootPaths *paths = tree->grower.context;
    const HeapGraph *graph = paths->graph;
    NodeId node = add_object_row(tree, parent, graph, id);
    bool shows_field = paths->field_column >= 0 && paths->toward[id] != id &&
                       !(paths->fold && graph_holder(graph, id)->label.system);

    tree_set(tree, node, paths->length_column, NO_VALUE);
    if (shows_field)
        tree_set_text(
            tree, node, paths->field_column,
            profile_string(graph->profile, field_between(graph->heap, id, paths->toward[id])));
}

static void add_gap(Tree *tree, NodeId parent, uint32_t skipped)
{
    Label label = label_of_text(tree_keep_text(tree, "[%u more objects]", skipped));
    NodeId node = tree_add(tree, parent, tree_keep_label(tree, label));

    for (int column = 0; column < tree->column_count; column++)
        tree_set(tree, node, column, NO_VALUE);
}

static void expand(Tree *tree, NodeId node)
{
    const RootPaths *paths = tree->grower.context;
    ObjectId id = paths->toward[paths->paths.items[node - 1].anchor];
    uint32_t steps = 0;

    for (; paths->toward[id] != id; id = paths->toward[id])
        if (is_shown(paths, id) && ++steps <= MOST_STEPS_SHOWN)
            add_step(tree, node, id);
    if (steps > MOST_STEPS_SHOWN)
        add_gap(tree, node, steps - MOST_STEPS_SHOWN);
    add_step(tree, node, id);
}

static void destroy(void *context)
{
    RootPaths *paths = context;

    graph_release(paths->graph);
    free(paths->toward);
    array_free(&paths->paths);
    free(paths);
}

static void add_path_row(Tree *tree, const RootPaths *paths, RootPath path)
{
    NodeId node = add_row(tree, 0, &graph_holder(paths->graph, path.anchor)->label,
                          (Figures){ graph_retained(paths->graph, path.anchor), 0, 0 });

    tree_set(tree, node, tree_find_column(tree, "object"), NO_VALUE);
    tree_set(tree, node, paths->length_column, path.length);
    tree->nodes.items[node].pending = true;
}

Tree *heap_paths(const View *view, HeapQuery query)
{
    Tree *tree = heap_tree_new("Root, and its shortest path", false);
    RootPaths *paths = xcalloc(1, sizeof *paths);
    ClassMembers members = members_of(view->profile, query);
    size_t studied = members.objects[SIDE_AFTER].count;

    paths->graph = graph_acquire(view->profile, query.snapshot);
    paths->fold = folds_collections(view);
    paths->toward = xcalloc(graph_top(paths->graph), sizeof *paths->toward);
    paths->length_column =
        tree_add_column(tree, (Column){ "steps",
                                        "Steps",
                                        "The objects on the shortest path from this root.",
                                        CELL_AMOUNT,
                                        { UNIT_COUNT, 0 },
                                        0 });
    add_object_column(tree);
    paths->field_column = add_field_column(tree, paths->graph->heap);
    tree->columns[COLUMN_SELF].title = tree->columns[COLUMN_OBJECTS].title = NULL;
    tree->sort_column = SORT_AS_ADDED;
    tree->grower = (Grower){ .expand = expand, .destroy = destroy, .context = paths };
    set_whole(tree, paths->graph->snapshot);

    search_backwards(paths, &members.objects[SIDE_AFTER]);
    tree->note = describe_meeting(tree, paths, studied);
    array_sort(&paths->paths, compare_paths);
    for (size_t i = 0; i < paths->paths.count; i++)
        add_path_row(tree, paths, paths->paths.items[i]);
    members_free(&members);
    return tree;
}
