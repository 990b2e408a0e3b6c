/* Groups the roots, and follows references from them to find the route to each object. */
#include "analysis/heap/graph.h"
#include "model/classify.h"

typedef struct {
    Tier tier;
    HeapRoot root;
    const char *name;
} RankedRoot;

static const struct {
    Tier tier;
    const char *unnamed, *prefix;
} root_kinds[ROOT_KINDS] = {
    [ROOT_STATIC] = { TIER_LIBRARY_STATIC, "a static field", "static " },
    [ROOT_THREAD_STATIC] = { TIER_THREAD_STATIC, "a thread-static field", "thread-static: " },
    [ROOT_STACK] = { TIER_STACK, "a thread's stack", "stack of " },
    [ROOT_HANDLE] = { TIER_HANDLE, "a GC handle", "GC handle: " },
    [ROOT_FINALIZER] = { TIER_FINALIZER, "the finalizer queue", "finalizer queue: " },
    [ROOT_RUNTIME] = { TIER_RUNTIME, "the runtime", "runtime: " },
};

static Tier tier_of(const Profile *profile, HeapRoot root)
{
    Slice name = profile->strings.items[root.name], unknown = slice_of("");

    if (root.kind == ROOT_STATIC && root.name &&
        classify(LANGUAGE_MONO, name, unknown, unknown) == OWNER_USER)
        return TIER_USER_STATIC;
    return root_kinds[root.kind].tier;
}

/* By the names' text, since their ids depend on the file and the order settles ties. */
static int compare_roots(const void *left, const void *right)
{
    const RankedRoot *a = left, *b = right;

    if (a->tier != b->tier)
        return ORDER(a->tier, b->tier);
    if (a->root.name != b->root.name)
        return strcmp(a->name, b->name);
    return ORDER(a->root.object, b->root.object);
}

static void add_anchor(HeapGraph *graph, Tier tier, const char *prefix, const char *name)
{
    char *title = xformat("%s%s", prefix, name);
    Label label = label_of_text(arena_copy(&graph->arena, slice_of(title)));
    uint32_t start = (uint32_t)graph->anchored.count;

    label.kind = tier <= TIER_LIBRARY_STATIC ? LABEL_STATIC : LABEL_OTHER;
    label.system = tier == TIER_LIBRARY_STATIC || tier >= TIER_FINALIZER;
    array_push(&graph->anchors, (Anchor){ { .label = label }, tier, start, start });
    free(title);
}

static void anchor_object(HeapGraph *graph, ObjectId object)
{
    array_push(&graph->anchored, object);
    array_last(&graph->anchors)->end++;
}

void find_anchors(HeapGraph *graph)
{
    const Heap *heap = graph->heap;
    ARRAY(RankedRoot) ranked = { 0 };

    for (size_t i = 0; i < heap->roots.count; i++) {
        HeapRoot root = heap->roots.items[i];

        array_push(&ranked, (RankedRoot){ tier_of(graph->profile, root), root,
                                          profile_string(graph->profile, root.name) });
    }
    array_sort(&ranked, compare_roots);
    for (size_t i = 0; i < ranked.count; i++) {
        Tier tier = ranked.items[i].tier;
        HeapRoot root = ranked.items[i].root;

        if (i == 0 || tier != ranked.items[i - 1].tier ||
            root.name != ranked.items[i - 1].root.name)
            add_anchor(graph, tier,
                       root.name ? root_kinds[root.kind].prefix : root_kinds[root.kind].unnamed,
                       ranked.items[i].name);
        anchor_object(graph, root.object);
    }
    add_anchor(graph, TIER_UNKNOWN, "", "[no known root]");
    array_free(&ranked);
}

/* A breadth-first search. */
typedef struct {
    HeapGraph *graph;
    ObjectId *queue;
    size_t head, tail;
} Flood;

static void reach(Flood *flood, ObjectId object, RouteId from, StringId field)
{
    HeapGraph *graph = flood->graph;

    if (graph->route_of[object])
        return;
    graph->route_of[object] = routes_step(&graph->routes, from, field, graph_holder(graph, object));
    flood->queue[flood->tail++] = object;
}

static void spread(Flood *flood)
{
    const Heap *heap = flood->graph->heap;

    while (flood->head < flood->tail) {
        ObjectId id = flood->queue[flood->head++];

        for (uint32_t i = references_start(heap, id); i < references_end(heap, id); i++) {
            HeapReference reference = heap_reference_at(heap, i);

            reach(flood, reference.target, flood->graph->route_of[id], reference.field);
        }
    }
}

/* Starts anew at each of the objects that is still unreached, and keeps just those in the list. */
static void spread_from_each(Flood *flood, RouteId from, Vertices *starts)
{
    size_t kept = 0;

    for (size_t i = 0; i < starts->count; i++) {
        if (flood->graph->route_of[starts->items[i]])
            continue;
        starts->items[kept++] = starts->items[i];
        reach(flood, starts->items[i], from, 0);
        spread(flood);
    }
    starts->count = kept;
}

/*
 * Gives the last anchor as few objects as will lead to all the rest. Of the starts of one pass, a
 * later one may lead to an earlier one but never the other way round, so a second goes backwards.
 */
static void adopt_unrooted(Flood *flood)
{
    HeapGraph *graph = flood->graph;
    RouteId from = routes_step(&graph->routes, 0, 0, &array_last(&graph->anchors)->holder);
    size_t rooted = flood->tail;
    Vertices starts = { 0 }, reversed = { 0 };

    graph->first_unrooted = from;
    for (ObjectId id = 0; id < graph->heap->objects.count; id++)
        if (!graph->route_of[id])
            array_push(&starts, id);
    spread_from_each(flood, from, &starts);
    while (flood->tail > rooted)
        graph->route_of[flood->queue[--flood->tail]] = 0;
    flood->head = rooted;
    while (starts.count)
        array_push(&reversed, starts.items[--starts.count]);
    spread_from_each(flood, from, &reversed);
    for (size_t i = 0; i < reversed.count; i++)
        anchor_object(graph, reversed.items[i]);
    array_free(&starts);
    array_free(&reversed);
}

/* Each tier gets all that it can reach before the next has its turn. */
void trace_routes(HeapGraph *graph)
{
    size_t count = graph->heap->objects.count;
    Flood flood = { .graph = graph, .queue = xcalloc(count, sizeof *flood.queue) };

    graph->route_of = xcalloc(count, sizeof *graph->route_of);
    for (const Anchor *anchor = graph->anchors.items; anchor->tier != TIER_UNKNOWN; anchor++) {
        RouteId from = routes_step(&graph->routes, 0, 0, &anchor->holder);

        for (uint32_t i = anchor->start; i < anchor->end; i++)
            reach(&flood, graph->anchored.items[i], from, 0);
        if (anchor[1].tier != anchor->tier)
            spread(&flood);
    }
    adopt_unrooted(&flood);
    free(flood.queue);
}
