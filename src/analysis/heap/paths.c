/* The shortest path from each root, by a search backwards from the objects under study. */
#include "analysis/heap/rows.h"

/* A longer path loses its middle. */
enum { MOST_STEPS_SHOWN = 100 };

typedef struct {
    Vertex anchor;
    Tier tier;
    uint32_t length; /* in objects */
} Path;

typedef struct {
    HeapGraph *graph;
    bool fold;
    int field_column, length_column;
    Vertex *toward;    /* by vertex: the next on the way; itself at the end; NO_OBJECT if off it */
    ARRAY(Path) paths; /* the top rows, in order */
} Paths;

static void search_backwards(Paths *paths, Vertices *queue)
{
    const HeapGraph *graph = paths->graph;
    size_t level_end = 0;
    uint32_t length = 0;

    memset(paths->toward, 0xff, graph_top(graph) * sizeof *paths->toward);
    for (size_t i = 0; i < queue->count; i++)
        paths->toward[queue->items[i]] = queue->items[i];
    for (size_t head = 0; head < queue->count; head++) {
        ObjectId id = queue->items[head];

        if (head == level_end) {
            level_end = queue->count;
            length++;
        }
        for (uint32_t i = graph->referrer_starts[id]; i < graph->referrer_starts[id + 1]; i++) {
            Vertex referrer = graph->referrers[i];

            if (paths->toward[referrer] != NO_OBJECT)
                continue;
            paths->toward[referrer] = id;
            if (is_object(graph, referrer))
                array_push(queue, referrer);
            else
                array_push(&paths->paths,
                           (Path){ referrer, graph_anchor(graph, referrer)->tier, length });
        }
    }
}

static int compare_paths(const void *left, const void *right)
{
    const Path *a = left, *b = right;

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
    const Paths *paths = tree->grower.context;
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
    const Paths *paths = tree->grower.context;
    ObjectId id = paths->toward[paths->paths.items[node - 1].anchor];
    uint32_t steps = 0;

    for (; paths->toward[id] != id; id = paths->toward[id])
        if (!(paths->fold && graph_is_inner(paths->graph, id)) && ++steps <= MOST_STEPS_SHOWN)
            add_step(tree, node, id);
    if (steps > MOST_STEPS_SHOWN)
        add_gap(tree, node, steps - MOST_STEPS_SHOWN);
    add_step(tree, node, id);
}

static void destroy(void *context)
{
    Paths *paths = context;

    graph_release(paths->graph);
    free(paths->toward);
    array_free(&paths->paths);
    free(paths);
}

static void add_path_row(Tree *tree, const Paths *paths, Path path)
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
    Paths *paths = xcalloc(1, sizeof *paths);
    Members members = members_of(view->profile, query);

    paths->graph = graph_acquire(view->profile, query.snapshot);
    paths->fold = folds_collections(view);
    paths->toward = xcalloc(graph_top(paths->graph), sizeof *paths->toward);
    paths->length_column =
        tree_add_column(tree, (Column){ "steps",
                                        "Steps",
                                        "The references on the shortest path from this root.",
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
    array_sort(&paths->paths, compare_paths);
    for (size_t i = 0; i < paths->paths.count; i++)
        add_path_row(tree, paths, paths->paths.items[i]);
    members_free(&members);
    return tree;
}
