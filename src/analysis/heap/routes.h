/*
 * Chains of objects, summed up as chains of classes: a root holds a List, which holds Orders.
 * A step that a chain has taken before leads back there, so a linked list of any length has two
 * routes, and there are far fewer routes than objects.
 */
#ifndef PROWL_ANALYSIS_HEAP_ROUTES_H
#define PROWL_ANALYSIS_HEAP_ROUTES_H

#include "analysis/heap/collections.h"
#include "analysis/tree/label.h"
#include "util/hash.h"

/* 0 means none. A parent precedes its children. */
typedef uint32_t RouteId;

/* A class of objects, or a root. */
typedef struct {
    Label label;
    ClassForm form;
    int64_t retained;
} Holder;

typedef struct {
    const Holder *holder; /* where it ends */
    RouteId parent;
    StringId field; /* of the parent's class */
    uint16_t depth;
    bool inner; /* ends inside a collection */
} Route;

typedef struct {
    const Holder *holder;
    RouteId from, to;
    StringId field;
} RouteStep;

/* All zeros is empty. */
typedef struct {
    ARRAY(Route) routes;
    ARRAY(RouteStep) steps;
    Index index;
} Routes;

/* The route that goes on from `from`, or starts at a root if that is 0. Borrows the holder. */
RouteId routes_step(Routes *routes, RouteId from, StringId field, const Holder *holder);
void routes_free(Routes *routes);

static inline const Route *route_at(const Routes *routes, RouteId id)
{
    return &routes->routes.items[id];
}

/*
 * Whether flattening hides a route that lies next to objects of the class `beside`. An event's
 * delegate holds one more for each subscriber, and a StringBuilder holds its earlier chunks.
 */
static inline bool route_folds_into(const Route *route, const Label *beside)
{
    return route->inner || (&route->holder->label == beside && beside->system);
}

#endif
