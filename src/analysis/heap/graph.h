/*
 * What is worked out once about a snapshot: who refers to each object, the most telling route to
 * it from a root, and what it keeps alive.
 */
#ifndef PROWL_ANALYSIS_HEAP_GRAPH_H
#define PROWL_ANALYSIS_HEAP_GRAPH_H

#include "analysis/heap/routes.h"
#include "model/heap.h"

/* The objects by their ids, then the anchors, then one vertex that holds all anchors. */
typedef uint32_t Vertex;
typedef ARRAY(Vertex) Vertices;

/* How much a root tells about a leak, the most first. */
typedef enum {
    TIER_USER_STATIC,
    TIER_LIBRARY_STATIC,
    TIER_THREAD_STATIC,
    TIER_STACK,
    TIER_HANDLE,
    TIER_FINALIZER,
    TIER_RUNTIME,
    TIER_UNKNOWN, /* stands in for a root where none leads to an object */
} Tier;

/* The roots of one kind and name, such as a static field or a thread's stack. */
typedef struct {
    Holder holder;
    Tier tier;
    uint32_t start, end; /* its objects in `anchored` */
} Anchor;

/* What one route through the dominator tree stands for. */
typedef struct {
    int64_t objects, bytes;
} Holding;

typedef struct HeapGraph {
    const Profile *profile;
    const Snapshot *snapshot;
    Heap *heap;
    unsigned users; /* the snapshot is one of them */
    Arena arena;
    Holder *classes; /* by TypeId; only those of the snapshot are filled */

    ARRAY(Anchor) anchors; /* by tier; the last is TIER_UNKNOWN */
    Vertices anchored;
    Routes routes;
    RouteId *route_of;      /* by object */
    RouteId first_unrooted; /* routes from here on start at the last anchor */

    /* Those of object i are from referrer_starts[i] to the next start. Anchors are among them. */
    uint32_t *referrer_starts;
    Vertex *referrers;

    /*
     * The dominator tree, depth first: a vertex keeps alive the `extents` positions from its own.
     */
    uint32_t *position_of;
    Vertex *vertex_at;
    uint32_t *extents;
    int64_t *bytes_before; /* by position, and one more */

    /* The dominator tree by class, once it has been asked for. */
    Routes dominance;
    ARRAY(Holding) holdings; /* by route */
    Holder shared;
} HeapGraph;

/*
 * Of the snapshot with that number, from 1. The graph stays with the snapshot after its release,
 * until others need the room.
 */
HeapGraph *graph_acquire(const Profile *profile, size_t number);
void graph_release(HeapGraph *graph);

static inline Vertex graph_top(const HeapGraph *graph)
{
    return (Vertex)(graph->heap->objects.count + graph->anchors.count);
}

static inline bool is_object(const HeapGraph *graph, Vertex vertex)
{
    return vertex < graph->heap->objects.count;
}

static inline const Anchor *graph_anchor(const HeapGraph *graph, Vertex vertex)
{
    return &graph->anchors.items[vertex - graph->heap->objects.count];
}

/* An object's class, or an anchor's own. */
static inline const Holder *graph_holder(const HeapGraph *graph, Vertex vertex)
{
    return is_object(graph, vertex) ? &graph->classes[graph->heap->objects.items[vertex].type]
                                    : &graph_anchor(graph, vertex)->holder;
}

static inline int64_t graph_size(const HeapGraph *graph, Vertex vertex)
{
    return is_object(graph, vertex) ? (int64_t)graph->heap->objects.items[vertex].size : 0;
}

/* The bytes that would be freed with it, its own included. */
static inline int64_t graph_retained(const HeapGraph *graph, Vertex vertex)
{
    uint32_t position = graph->position_of[vertex];

    return graph->bytes_before[position + graph->extents[position]] - graph->bytes_before[position];
}

static inline bool graph_is_inner(const HeapGraph *graph, Vertex vertex)
{
    return is_object(graph, vertex) && route_at(&graph->routes, graph->route_of[vertex])->inner;
}

/*
 * For vertices that come by rising position: what this one retains, or 0 if an earlier one has
 * counted it. `covered` starts at 0.
 */
static inline int64_t graph_retained_once(const HeapGraph *graph, Vertex vertex, uint32_t *covered)
{
    uint32_t position = graph->position_of[vertex];

    if (position < *covered)
        return 0;
    *covered = position + graph->extents[position];
    return graph_retained(graph, vertex);
}

/* Marked as system if it belongs to the class libraries. */
Label label_of_class(const Profile *profile, TypeId type);

/* The stages of making a graph, in order. */
void find_anchors(HeapGraph *graph);
void trace_routes(HeapGraph *graph);
void find_dominators(HeapGraph *graph);

#endif
