/* The dominator tree, with the objects of one class under one holder taken together. */
#include "analysis/heap/rows.h"

typedef struct {
    uint32_t end; /* of the positions that it dominates */
    RouteId route;
} OpenVertex;

/* An object that several roots share goes under the most telling of them. */
static RouteId shared_route(HeapGraph *graph, ObjectId object)
{
    const Route *route = route_at(&graph->routes, graph->route_of[object]);

    while (route->parent)
        route = route_at(&graph->routes, route->parent);
    return routes_step(&graph->dominance, routes_step(&graph->dominance, 0, 0, &graph->shared), 0,
                       route->holder);
}

static void sum_up_dominance(HeapGraph *graph)
{
    ARRAY(OpenVertex) open = { 0 };

    graph->shared.label = label_of_text("[held by several roots]");
    for (uint32_t position = 1; position < graph->extents[0]; position++) {
        Vertex vertex = graph->vertex_at[position];

        while (open.count && array_last(&open)->end <= position)
            open.count--;

        RouteId from = open.count                 ? array_last(&open)->route
                       : is_object(graph, vertex) ? shared_route(graph, vertex)
                                                  : 0;
        RouteId route = routes_step(&graph->dominance, from, 0, graph_holder(graph, vertex));
        array_resize(&graph->holdings, graph->dominance.routes.count);
        graph->holdings.items[route].objects += is_object(graph, vertex);
        graph->holdings.items[route].bytes += graph_size(graph, vertex);
        array_push(&open, (OpenVertex){ position + graph->extents[position], route });
    }
    array_free(&open);
}

static const Label *label_of_route(Tree *tree, const HeapGraph *graph, const Route *route)
{
    Label label = route->holder->label;

    if (!route->parent || route_at(&graph->dominance, route->parent)->holder != &graph->shared)
        return &route->holder->label;
    label.name = tree_keep_text(tree, "%s and others", label.name);
    return tree_keep_label(tree, label);
}

/* Returns each route's row. */
static NodeId *add_rows(Tree *tree, const HeapGraph *graph, bool fold)
{
    NodeId *row_of = xcalloc(graph->holdings.count, sizeof *row_of);
    Map children = { 0 };

    for (RouteId id = 1; id < graph->holdings.count; id++) {
        const Route *route = route_at(&graph->dominance, id);
        NodeId parent = row_of[route->parent];
        uint64_t key = hash_mix(parent, route->holder->label.key);
        bool folded = fold && route_folds_into(route, tree_node(tree, parent)->label);

        if (!folded && !map_get(&children, key))
            map_put(&children, key, tree_add(tree, parent, label_of_route(tree, graph, route)));
        row_of[id] = folded ? parent : map_get(&children, key);
        if (!folded || !route->inner)
            tree_increase(tree, row_of[id], COLUMN_OBJECTS, graph->holdings.items[id].objects);
    }
    map_free(&children);
    return row_of;
}

Tree *heap_retained(const View *view, HeapQuery query)
{
    HeapGraph *graph = graph_acquire(view->profile, query.snapshot);
    Tree *tree = heap_tree_new("Root, and what only it holds", false);

    lend_graph(tree, graph);
    tree->least = 1;
    if (graph->holdings.count == 0)
        sum_up_dominance(graph);

    NodeId *row_of = add_rows(tree, graph, folds_collections(view));
    for (RouteId id = 1; id < graph->holdings.count; id++) {
        int64_t bytes = graph->holdings.items[id].bytes;

        add_figures(tree, row_of[id], (Figures){ bytes, bytes, 0 });
    }
    for (NodeId node = (NodeId)tree->nodes.count - 1; node; node--)
        tree_increase(tree, tree_node(tree, node)->parent, COLUMN_TOTAL, tree_total(tree, node));
    free(row_of);
    return tree;
}
