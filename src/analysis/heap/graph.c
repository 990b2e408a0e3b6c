#include "analysis/heap/graph.h"

#include "model/classify.h"

Label label_of_class(const Profile *profile, TypeId type)
{
    Label label = label_of_type(profile, type);
    StringId path = profile->modules.items[profile->types.items[type].module].path;

    label.system = classify(LANGUAGE_MONO, slice_of(label.name), profile->strings.items[path],
                            slice_of("")) != OWNER_USER;
    return label;
}

static void describe_classes(HeapGraph *graph)
{
    const Snapshot *snapshot = graph->snapshot;

    graph->classes = xcalloc(graph->profile->types.count, sizeof *graph->classes);
    for (size_t i = 0; i < snapshot->census.count; i++) {
        TypeId type = snapshot->census.items[i].type;
        Label label = label_of_class(graph->profile, type);

        graph->classes[type] = (Holder){ .label = label, .form = class_form(slice_of(label.name)) };
    }
}

static bool is_rooted(const HeapGraph *graph, ObjectId object)
{
    return graph->route_of[object] < graph->first_unrooted;
}

/* Counts the referrer while there is no room for it yet, and files it afterwards. */
static void note_referrer(HeapGraph *graph, Vertex referrer, ObjectId target)
{
    if (graph->referrers)
        graph->referrers[--graph->referrer_starts[target]] = referrer;
    else
        graph->referrer_starts[target]++;
}

static void note_referrers(HeapGraph *graph)
{
    const Heap *heap = graph->heap;

    for (ObjectId id = 0; id < heap->objects.count; id++) {
        for (uint32_t i = references_start(heap, id); i < references_end(heap, id); i++) {
            ObjectId target = heap->references.items[i];

            /* Garbage that points at a living object does not keep it alive. */
            if (is_rooted(graph, id) || !is_rooted(graph, target))
                note_referrer(graph, id, target);
        }
    }
    for (Vertex vertex = (Vertex)heap->objects.count; vertex < graph_top(graph); vertex++) {
        const Anchor *anchor = graph_anchor(graph, vertex);

        for (uint32_t i = anchor->start; i < anchor->end; i++)
            note_referrer(graph, vertex, graph->anchored.items[i]);
    }
}

static void find_referrers(HeapGraph *graph)
{
    size_t count = graph->heap->objects.count;

    graph->referrer_starts = xcalloc(count + 1, sizeof *graph->referrer_starts);
    note_referrers(graph);
    for (size_t i = 0; i < count; i++)
        graph->referrer_starts[i + 1] += graph->referrer_starts[i];
    graph->referrers = xcalloc(graph->referrer_starts[count], sizeof *graph->referrers);
    note_referrers(graph);
}

static void measure_holders(HeapGraph *graph)
{
    const Heap *heap = graph->heap;
    uint32_t *covered = xcalloc(graph->profile->types.count, sizeof *covered);

    for (uint32_t position = 1; position <= graph_top(graph); position++) {
        Vertex vertex = graph->vertex_at[position];

        if (is_object(graph, vertex)) {
            TypeId type = heap->objects.items[vertex].type;

            graph->classes[type].retained += graph_retained_once(graph, vertex, &covered[type]);
        }
    }
    free(covered);
}

static void graph_free(HeapGraph *graph)
{
    heap_free(graph->heap);
    arena_free(&graph->arena);
    free(graph->classes);
    array_free(&graph->anchors);
    array_free(&graph->anchored);
    routes_free(&graph->routes);
    free(graph->route_of);
    free(graph->referrer_starts);
    free(graph->referrers);
    free(graph->position_of);
    free(graph->vertex_at);
    free(graph->extents);
    free(graph->bytes_before);
    routes_free(&graph->dominance);
    array_free(&graph->holdings);
    free(graph);
}

static HeapGraph *graph_new(const Snapshot *snapshot)
{
    HeapGraph *graph = xcalloc(1, sizeof *graph);

    graph->users = 1;
    graph->profile = snapshot->owner;
    graph->snapshot = snapshot;
    graph->heap = heap_unpack(snapshot);
    describe_classes(graph);
    find_anchors(graph);
    trace_routes(graph);
    find_referrers(graph);
    find_dominators(graph);
    measure_holders(graph);
    return graph;
}

/* Two may stay, since a comparison goes back and forth between them. */
static void make_room_for_graph(const Profile *profile)
{
    size_t graphs = 0;

    for (size_t i = 0; i < profile->snapshots.count; i++)
        graphs += profile->snapshots.items[i]->graph != NULL;
    for (size_t i = 0; graphs >= 2 && i < profile->snapshots.count; i++) {
        Snapshot *snapshot = profile->snapshots.items[i];

        if (snapshot->graph && snapshot->graph->users == 1)
            snapshot_drop_graph(snapshot);
    }
}

HeapGraph *graph_acquire(const Profile *profile, size_t number)
{
    Snapshot *snapshot = profile->snapshots.items[number - 1];

    if (!snapshot->graph) {
        make_room_for_graph(profile);
        snapshot->graph = graph_new(snapshot);
        snapshot->release_graph = graph_release;
    }
    snapshot->graph->users++;
    return snapshot->graph;
}

void graph_release(HeapGraph *graph)
{
    if (graph && --graph->users == 0)
        graph_free(graph);
}
