/*
 * The dominator tree, by Lengauer and Tarjan's algorithm with path compression and without
 * recursion. It takes O(m log n) steps on any graph.
 */
#include "analysis/heap/graph.h"

/* A vertex's place in a depth-first search, from 1 for the top. 0 means none. */
typedef uint32_t Number;
enum { TOP = 1 };

/* All but `number_of` are indexed by Number. */
typedef struct {
    const HeapGraph *graph;
    Number count;
    Number *number_of;
    Vertex *vertex;
    Number *ancestor; /* the search's parent, until paths are compressed */
    Number *semi;
    Number *best;      /* the least semidominator's vertex between here and `ancestor` */
    Number *bucket;    /* the first of the vertices that it semidominates */
    Number *dominator; /* until it is known, the next in the bucket */
    ARRAY(Number) path;
} DominatorSearch;

/* False if the vertex has no successor with that index. */
static bool successor(const HeapGraph *graph, Vertex vertex, uint32_t index, Vertex *next)
{
    const Heap *heap = graph->heap;

    if (is_object(graph, vertex)) {
        index += references_start(heap, vertex);
        if (index >= references_end(heap, vertex))
            return false;
        *next = heap->references.items[index];
    } else if (vertex < graph_top(graph)) {
        index += graph_anchor(graph, vertex)->start;
        if (index >= graph_anchor(graph, vertex)->end)
            return false;
        *next = graph->anchored.items[index];
    } else {
        if (index >= graph->anchors.count)
            return false;
        *next = (Vertex)heap->objects.count + index;
    }
    return true;
}

static Number enter(DominatorSearch *search, Vertex vertex, Number parent)
{
    Number number = ++search->count;

    search->number_of[vertex] = number;
    search->vertex[number] = vertex;
    search->ancestor[number] = parent;
    return number;
}

/* The anchor of unrooted objects comes last, so their references never lead the way to the rest. */
static void number_vertices(DominatorSearch *search)
{
    uint32_t *successors_tried = search->best;

    for (Number at = enter(search, graph_top(search->graph), 0); at;) {
        Vertex next;

        if (!successor(search->graph, search->vertex[at], successors_tried[at]++, &next))
            at = search->ancestor[at];
        else if (!search->number_of[next])
            at = enter(search, next, at);
    }
}

/* Among `start` and its ancestors that are numbered above `done`: the least semidominator's. */
static Number best_above(DominatorSearch *search, Number start, Number done)
{
    for (Number at = start; search->ancestor[at] > done; at = search->ancestor[at])
        array_push(&search->path, at);
    while (search->path.count) {
        Number at = search->path.items[--search->path.count], up = search->ancestor[at];

        if (search->semi[search->best[up]] < search->semi[search->best[at]])
            search->best[at] = search->best[up];
        search->ancestor[at] = search->ancestor[up];
    }
    return search->best[start];
}

static Number semidominator(DominatorSearch *search, Number at)
{
    const HeapGraph *graph = search->graph;
    Vertex vertex = search->vertex[at];
    Number least = search->ancestor[at];

    if (!is_object(graph, vertex))
        return least;
    for (uint32_t i = graph->referrer_starts[vertex]; i < graph->referrer_starts[vertex + 1]; i++) {
        Number from = search->number_of[graph->referrers[i]];
        Number candidate = from <= at ? from : search->semi[best_above(search, from, at)];

        least = MIN(least, candidate);
    }
    return least;
}

/* Gives each vertex that `at` semidominates its dominator, or a vertex that has the same one. */
static void empty_bucket(DominatorSearch *search, Number at)
{
    for (Number member = search->bucket[at], next; member; member = next) {
        Number best = best_above(search, member, at);

        next = search->dominator[member];
        search->dominator[member] = search->semi[best] < at ? best : at;
    }
}

static void dominate(DominatorSearch *search)
{
    for (Number at = search->count; at > TOP; at--) {
        empty_bucket(search, at);

        Number semi = semidominator(search, at);
        search->semi[at] = semi;
        search->best[at] = at;
        search->dominator[at] = search->bucket[semi];
        search->bucket[semi] = at;
    }
    empty_bucket(search, TOP);
    for (Number at = TOP + 1; at <= search->count; at++)
        if (search->dominator[at] != search->semi[at])
            search->dominator[at] = search->dominator[search->dominator[at]];
}

/* Hands the graph three of the search's arrays, refilled: fresh ones would raise the peak. */
static void lay_out(DominatorSearch *search, HeapGraph *graph)
{
    uint32_t *extent_of = search->semi, *next_position = search->best;

    graph->position_of = search->number_of;
    graph->vertex_at = search->ancestor;
    graph->extents = search->bucket;
    for (Number at = TOP; at <= search->count; at++)
        extent_of[at] = 1;
    for (Number at = search->count; at > TOP; at--)
        extent_of[search->dominator[at]] += extent_of[at];
    for (Number at = TOP; at <= search->count; at++) {
        uint32_t position = next_position[search->dominator[at]];

        next_position[search->dominator[at]] += extent_of[at];
        next_position[at] = position + 1;
        graph->position_of[search->vertex[at]] = position;
        graph->vertex_at[position] = search->vertex[at];
        graph->extents[position] = extent_of[at];
    }
}

void find_dominators(HeapGraph *graph)
{
    size_t room = (size_t)graph_top(graph) + 2;
    DominatorSearch search = {
        .graph = graph,
        .number_of = xcalloc(room, sizeof(Number)),
        .vertex = xcalloc(room, sizeof(Vertex)),
        .ancestor = xcalloc(room, sizeof(Number)),
        .semi = xcalloc(room, sizeof(Number)),
        .best = xcalloc(room, sizeof(Number)),
        .bucket = xcalloc(room, sizeof(Number)),
        .dominator = xcalloc(room, sizeof(Number)),
    };

    number_vertices(&search);
    dominate(&search);
    lay_out(&search, graph);
    free(search.vertex);
    free(search.semi);
    free(search.best);
    free(search.dominator);
    array_free(&search.path);

    graph->bytes_before = xcalloc(room, sizeof *graph->bytes_before);
    for (uint32_t position = 0; position < search.count; position++)
        graph->bytes_before[position + 1] =
            graph->bytes_before[position] + graph_size(graph, graph->vertex_at[position]);
}
