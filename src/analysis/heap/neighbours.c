/* Follows references, in either direction, from a set of objects to the next, class by class. */
#include "analysis/heap/rows.h"

enum { MOST_FIELDS_NAMED = 3 };

/* There are exponentially many ways through a heap, and a key that unfolds all must not hang. */
enum { DEEPEST_ROW = 100, PASSES_ALLOWED = 4, SPARE_STEPS = 1000000, TOGGLES_PER_STEP = 32 };

enum {
    MARK_SOURCE = 1,  /* of the set that is being followed, or passed through on the way */
    MARK_FOUND = 2,   /* a neighbour */
    MARK_VISITED = 4, /* in this row or one above it */
};

typedef struct {
    uint64_t group;
    uint32_t position;
    StringId field;
} Neighbour;

typedef struct {
    HeapGraph *graph;
    bool backwards, fold;
    int field_column;     /* or -1 */
    uint8_t *marks;       /* by vertex */
    ARRAY(Vertices) sets; /* by node */
    int64_t steps_allowed, steps;
    Vertices sources;
    ARRAY(Neighbour) found;
} Walk;

/* The field through which an object refers to the first of the sources that it does. */
static StringId field_to_source(const Walk *walk, Vertex holder)
{
    const Heap *heap = walk->graph->heap;

    if (!is_object(walk->graph, holder) || heap->fields.count == 0)
        return 0;
    for (uint32_t i = references_start(heap, holder); i < references_end(heap, holder); i++)
        if (walk->marks[heap->references.items[i]] & MARK_SOURCE)
            return heap_reference_at(heap, i).field;
    return 0;
}

static void add_source(Walk *walk, Vertex vertex)
{
    if (walk->marks[vertex] & MARK_SOURCE)
        return;
    walk->marks[vertex] |= MARK_SOURCE;
    array_push(&walk->sources, vertex);
}

static void meet(Walk *walk, Vertex from, Vertex vertex, StringId field)
{
    const HeapGraph *graph = walk->graph;

    walk->steps++;
    if (walk->fold && graph_is_inner(graph, vertex)) {
        add_source(walk, vertex);
    } else if (!(walk->marks[vertex] & MARK_FOUND)) {
        if (walk->fold && graph_holder(graph, walk->backwards ? vertex : from)->label.system)
            field = 0;
        else if (walk->backwards)
            field = field_to_source(walk, vertex);
        walk->marks[vertex] |= MARK_FOUND;
        array_push(&walk->found, (Neighbour){ graph_holder(graph, vertex)->label.key,
                                              graph->position_of[vertex], field });
    }
}

static void meet_neighbours(Walk *walk, ObjectId id)
{
    const HeapGraph *graph = walk->graph;
    const Heap *heap = graph->heap;

    if (walk->backwards) {
        for (uint32_t i = graph->referrer_starts[id]; i < graph->referrer_starts[id + 1]; i++)
            meet(walk, id, graph->referrers[i], 0);
    } else {
        for (uint32_t i = references_start(heap, id); i < references_end(heap, id); i++)
            meet(walk, id, heap->references.items[i], heap_reference_at(heap, i).field);
    }
}

static int compare_neighbours(const void *left, const void *right)
{
    const Neighbour *a = left, *b = right;

    return a->group != b->group ? ORDER(a->group, b->group) : ORDER(a->position, b->position);
}

static void find_neighbours(Walk *walk, const Vertices *set)
{
    walk->found.count = walk->sources.count = 0;
    for (size_t i = 0; i < set->count; i++)
        add_source(walk, set->items[i]);
    for (size_t i = 0; i < walk->sources.count; i++)
        meet_neighbours(walk, walk->sources.items[i]);
    for (size_t i = 0; i < walk->sources.count; i++)
        walk->marks[walk->sources.items[i]] &= (uint8_t)~MARK_SOURCE;
    for (size_t i = 0; i < walk->found.count; i++)
        walk->marks[walk->graph->vertex_at[walk->found.items[i].position]] &= (uint8_t)~MARK_FOUND;
    array_sort(&walk->found, compare_neighbours);
}

static const char *name_fields(Tree *tree, const Profile *profile, const Neighbour *group,
                               size_t count)
{
    StringId named[MOST_FIELDS_NAMED + 1] = { 0 };
    size_t distinct = 0;
    const char *text = "";

    for (size_t i = 0; i < count && distinct <= MOST_FIELDS_NAMED; i++) {
        size_t known = 0;

        while (known < distinct && named[known] != group[i].field)
            known++;
        if (known < distinct || !group[i].field)
            continue;
        named[distinct++] = group[i].field;
        text = tree_keep_text(
            tree, "%s%s%s", text, distinct > 1 ? ", " : "",
            distinct > MOST_FIELDS_NAMED ? "..." : profile_string(profile, group[i].field));
    }
    return text;
}

/* A row unfolds only as far as it leads to objects that the rows above it lack, so cycles end. */
static bool leads_on(const Walk *walk, Vertex vertex)
{
    const Heap *heap = walk->graph->heap;

    return is_object(walk->graph, vertex) && !(walk->marks[vertex] & MARK_VISITED) &&
           (walk->backwards || references_start(heap, vertex) < references_end(heap, vertex));
}

static void add_group(Tree *tree, NodeId parent, const Neighbour *group, size_t count)
{
    Walk *walk = tree->grower.context;
    const HeapGraph *graph = walk->graph;
    Vertex first = graph->vertex_at[group->position];
    NodeId node = tree_add(tree, parent, &graph_holder(graph, first)->label);
    Vertices set = { 0 };
    uint32_t covered = 0;

    for (size_t i = 0; i < count; i++) {
        Vertex vertex = graph->vertex_at[group[i].position];

        add_figures(tree, node,
                    (Figures){ graph_retained_once(graph, vertex, &covered),
                               graph_size(graph, vertex), 1 });
        if (leads_on(walk, vertex))
            array_push(&set, vertex);
    }
    tree_set(tree, node, tree_find_column(tree, "object"),
             count == 1 && is_object(graph, first) ? (int64_t)first + 1 : NO_VALUE);
    if (walk->field_column >= 0)
        tree_set_text(tree, node, walk->field_column,
                      name_fields(tree, graph->profile, group, count));
    tree->nodes.items[node].pending = set.count > 0 && tree_node(tree, node)->depth < DEEPEST_ROW;
    array_push(&walk->sets, set);
}

/* The sets of a row and of those above it have no object in common. */
static void toggle_visited(const Tree *tree, NodeId node)
{
    Walk *walk = tree->grower.context;

    for (;; node = tree_node(tree, node)->parent) {
        const Vertices *set = &walk->sets.items[node];

        for (size_t i = 0; i < set->count; i++)
            walk->marks[set->items[i]] ^= MARK_VISITED;
        walk->steps += (int64_t)set->count / TOGGLES_PER_STEP + 1;
        if (node == 0)
            return;
    }
}

static void expand(Tree *tree, NodeId node)
{
    Walk *walk = tree->grower.context;

    if (walk->steps > walk->steps_allowed) {
        tree->note = "too much to follow; open a row to go on from there";
        return;
    }
    find_neighbours(walk, &walk->sets.items[node]);
    toggle_visited(tree, node);
    for (size_t start = 0, end = 0; start < walk->found.count; start = end) {
        while (end < walk->found.count &&
               walk->found.items[end].group == walk->found.items[start].group)
            end++;
        add_group(tree, node, &walk->found.items[start], end - start);
    }
    toggle_visited(tree, node);
}

/* A search leaves half of the steps for the user's own. */
static bool may_hold(Tree *tree, NodeId node, const char *needle)
{
    const Walk *walk = tree->grower.context;

    (void)node, (void)needle;
    return walk->steps < walk->steps_allowed / 2;
}

static void destroy(void *context)
{
    Walk *walk = context;

    for (size_t i = 0; i < walk->sets.count; i++)
        array_free(&walk->sets.items[i]);
    array_free(&walk->sets);
    array_free(&walk->sources);
    array_free(&walk->found);
    free(walk->marks);
    graph_release(walk->graph);
    free(walk);
}

static Tree *walk_from(const View *view, HeapQuery query, bool backwards)
{
    Tree *tree = heap_tree_new(backwards ? "Referred to by" : "Refers to", false);
    Walk *walk = xcalloc(1, sizeof *walk);
    ClassMembers members = members_of(view->profile, query);

    walk->graph = graph_acquire(view->profile, query.snapshot);
    walk->steps_allowed =
        PASSES_ALLOWED * (int64_t)walk->graph->heap->references.count + SPARE_STEPS;
    walk->backwards = backwards;
    walk->fold = folds_collections(view);
    walk->marks = xcalloc(graph_top(walk->graph), sizeof *walk->marks);
    add_object_column(tree);
    walk->field_column = add_field_column(tree, walk->graph->heap);
    array_push(&walk->sets, members.objects[SIDE_AFTER]);
    members.objects[SIDE_AFTER] = (Vertices){ 0 };
    members_free(&members);
    set_whole(tree, walk->graph->snapshot);
    tree->grower = (Grower){ expand, may_hold, destroy, .context = walk };
    expand(tree, 0);
    return tree;
}

Tree *heap_referrers(const View *view, HeapQuery query)
{
    return walk_from(view, query, true);
}

Tree *heap_references(const View *view, HeapQuery query)
{
    return walk_from(view, query, false);
}
