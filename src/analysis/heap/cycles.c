/* Reference cycles: the strongly connected components, by Tarjan's algorithm without recursion. */
#include "analysis/heap/holders.h"

enum { MOST_CLASSES_NAMED = 6 };

/* In place of a rank, for an object whose component is complete. */
#define SETTLED UINT32_MAX

typedef struct {
    ObjectId object;
    uint32_t next_reference;
    uint32_t rank; /* its place among the open objects, from 1 */
} CycleVisit;

typedef struct {
    const HeapGraph *graph;
    Tree *tree;
    Holders *holders;
    bool fold;
    int count_column;
    Map rows;         /* by the hash of a set of classes */
    uint32_t *lowest; /* by object: the least rank that it is known to reach; 0 before its visit */
    Vertices open;
    ARRAY(CycleVisit) visits;
    ARRAY(const Holder *) classes;
    uint32_t *seen_in; /* by TypeId: the last component that had it */
    uint32_t component;
} Cycles;

/* The user's classes first, and of those the weightiest. */
static int compare_classes(const void *left, const void *right)
{
    const Holder *a = *(const Holder *const *)left, *b = *(const Holder *const *)right;

    if (a->label.system != b->label.system)
        return ORDER(a->label.system, b->label.system);
    return a->retained != b->retained ? ORDER(b->retained, a->retained)
                                      : ORDER(a->label.key, b->label.key);
}

/* Returns how many of the members count: a collection's own links make no cycle worth showing. */
static size_t list_classes(Cycles *cycles, const Vertex *members, size_t count)
{
    size_t counted = 0;

    cycles->component++;
    cycles->classes.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Holder *class = graph_holder(cycles->graph, members[i]);

        if (cycles->fold && graph_is_inner(cycles->graph, members[i]))
            continue;
        counted++;
        if (cycles->seen_in[class->label.id] != cycles->component)
            array_push(&cycles->classes, class);
        cycles->seen_in[class->label.id] = cycles->component;
    }
    array_sort(&cycles->classes, compare_classes);
    return counted;
}

static Label label_of_classes(Cycles *cycles)
{
    Text name = { 0 }, part = { 0 };

    for (size_t i = 0; i < MIN(cycles->classes.count, MOST_CLASSES_NAMED); i++) {
        const Label *class = &cycles->classes.items[i]->label;

        text_add(&name, slice_of(i ? ", " : ""));
        text_add(&name, label_name(class, NAME_SHORT, &part));
    }
    if (cycles->classes.count > MOST_CLASSES_NAMED)
        text_format(&name, " and %zu more", cycles->classes.count - MOST_CLASSES_NAMED);

    Label label = label_of_text(tree_keep_text(cycles->tree, "%s", text_string(&name)));
    array_free(&name);
    array_free(&part);
    return label;
}

static NodeId row_of_classes(Cycles *cycles)
{
    uint64_t key = 0;

    for (size_t i = 0; i < cycles->classes.count; i++)
        key += cycles->classes.items[i]->label.key;
    if (!map_get(&cycles->rows, key)) {
        Label label = label_of_classes(cycles);

        label.key = key | 1;
        map_put(&cycles->rows, key,
                tree_add(cycles->tree, 0, tree_keep_label(cycles->tree, label)));
    }
    return map_get(&cycles->rows, key);
}

/*
 * A route's id is above those of the routes before it, so the least is where the cycle is entered.
 */
static void add_cycle(Cycles *cycles, const Vertex *members, size_t count)
{
    const HeapGraph *graph = cycles->graph;
    NodeId row = row_of_classes(cycles);
    ObjectId entrance = members[0];
    Figures figures = { .objects = (int64_t)count };

    for (size_t i = 0; i < count; i++) {
        figures.total += graph_size(graph, members[i]);
        if (graph->route_of[members[i]] < graph->route_of[entrance])
            entrance = members[i];
    }
    holders_add(cycles->holders, row, SIDE_AFTER, entrance, figures);
    figures.self = figures.total;
    add_figures(cycles->tree, row, figures);
    add_figures(cycles->tree, 0, (Figures){ figures.total, 0, figures.objects });
    tree_increase(cycles->tree, row, cycles->count_column, 1);
}

static bool refers_to_itself(const Heap *heap, ObjectId id)
{
    for (uint32_t i = references_start(heap, id); i < references_end(heap, id); i++)
        if (heap->references.items[i] == id)
            return true;
    return false;
}

static void settle_component(Cycles *cycles, size_t start)
{
    const Vertex *members = cycles->open.items + start;
    size_t count = cycles->open.count - start;

    if (count > 1 || refers_to_itself(cycles->graph->heap, members[0])) {
        size_t counted = list_classes(cycles, members, count);

        if (counted > 1 || counted == count)
            add_cycle(cycles, members, count);
    }
    for (size_t i = 0; i < count; i++)
        cycles->lowest[members[i]] = SETTLED;
    cycles->open.count = start;
}

static void start_visit(Cycles *cycles, ObjectId id)
{
    array_push(&cycles->open, id);
    cycles->lowest[id] = (uint32_t)cycles->open.count;
    array_push(&cycles->visits,
               (CycleVisit){ id, references_start(cycles->graph->heap, id), cycles->lowest[id] });
}

/* A reference that starts a visit is looked at again when that has ended. */
static void search_from(Cycles *cycles, ObjectId start)
{
    const Heap *heap = cycles->graph->heap;
    uint32_t *lowest = cycles->lowest;

    start_visit(cycles, start);
    while (cycles->visits.count) {
        CycleVisit *visit = array_last(&cycles->visits);

        if (visit->next_reference == references_end(heap, visit->object)) {
            if (lowest[visit->object] == visit->rank)
                settle_component(cycles, visit->rank - 1);
            cycles->visits.count--;
            continue;
        }

        ObjectId target = heap->references.items[visit->next_reference];
        if (lowest[target]) {
            lowest[visit->object] = MIN(lowest[visit->object], lowest[target]);
            visit->next_reference++;
        } else {
            start_visit(cycles, target);
        }
    }
}

Tree *heap_cycles(const View *view, HeapQuery query)
{
    Tree *tree = heap_tree_new("Classes in the cycle, held by", false);
    Cycles cycles = { .tree = tree, .fold = folds_collections(view) };

    describe_as_held(tree, "The size of the objects in these cycles.");
    cycles.count_column =
        tree_add_column(tree, (Column){ "cycles",
                                        "Cycles",
                                        "How many separate cycles consist of these classes.",
                                        CELL_AMOUNT,
                                        { UNIT_COUNT, 0 },
                                        1 });
    cycles.holders = holders_new(tree, view, query);
    cycles.graph = holders_graph(cycles.holders, SIDE_AFTER);
    cycles.lowest = xcalloc(cycles.graph->heap->objects.count, sizeof *cycles.lowest);
    cycles.seen_in = xcalloc(view->profile->types.count, sizeof *cycles.seen_in);
    for (ObjectId id = 0; id < cycles.graph->heap->objects.count; id++)
        if (!cycles.lowest[id])
            search_from(&cycles, id);
    map_free(&cycles.rows);
    free(cycles.lowest);
    free(cycles.seen_in);
    array_free(&cycles.open);
    array_free(&cycles.visits);
    array_free(&cycles.classes);
    return tree;
}
