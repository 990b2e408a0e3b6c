/* A profile's edges as a graph, with its functions in an order that breaks every cycle. */
#ifndef PROWL_IMPORT_COMMON_GRAPH_H
#define PROWL_IMPORT_COMMON_GRAPH_H

#include "model/builder.h"

/* Numbers grouped by function: those of f are items[first[f]] up to items[first[f + 1]]. */
typedef struct {
    uint32_t *first, *items;
} FunctionGroups;

typedef struct {
    const Profile *profile;
    size_t size;            /* of the function table */
    int lead;               /* the metric that shapes the tree */
    FunctionGroups samples; /* the flat samples of each function */
    FunctionGroups in, out; /* edges between different functions; `out` has the heaviest first */
    FunctionId *order;      /* callers before callees, but for the edges that close a cycle */
    uint32_t *rank;         /* each function's place in `order` */
} Graph;

Graph graph_of(const Profile *profile);
void graph_free(Graph *graph);

/* Corrects the total of each function in a cycle to no more than the whole cycle costs. */
void graph_bound_cycles(const Graph *graph, Builder *builder);

/* Each function's self value plus its outgoing edges, for the caller to free. */
int64_t *graph_totals(const Graph *graph, int metric);

#endif
