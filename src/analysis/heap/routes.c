#include "analysis/heap/routes.h"

/* A route that gets this long keeps its start and its end, and loses what lies between. */
enum { LONGEST_ROUTE = 200 };

static int prominence(const Route *route)
{
    return route->inner ? 0 : route->holder->label.system ? 1 : 2;
}

/*
 * Where the chain took the same step before. Library classes recur in unrelated places, so going
 * back to one never skips a class that tells more.
 */
static RouteId repeated_step(const Routes *routes, const Route *step)
{
    const Holder *from = route_at(routes, step->parent)->holder;

    for (RouteId id = step->parent; id; id = route_at(routes, id)->parent) {
        const Route *earlier = route_at(routes, id);

        if (prominence(earlier) > prominence(step))
            break;
        if (earlier->holder == step->holder && earlier->field == step->field &&
            route_at(routes, earlier->parent)->holder == from)
            return id;
    }
    return 0;
}

static RouteId add_route(Routes *routes, Route route)
{
    if (route.parent) {
        const Route *parent = route_at(routes, route.parent);

        route.inner = is_inner(parent->holder->form, route.holder->form);
        route.depth = (uint16_t)MIN(parent->depth + 1, LONGEST_ROUTE);

        RouteId earlier = repeated_step(routes, &route);
        if (earlier)
            return earlier;
        if (parent->depth == LONGEST_ROUTE)
            route.parent = parent->parent;
    }
    array_resize(&routes->routes, MAX(routes->routes.count, 1));
    array_push(&routes->routes, route);
    return (RouteId)routes->routes.count - 1;
}

RouteId routes_step(Routes *routes, RouteId from, StringId field, const Holder *holder)
{
    uint64_t hash = hash_mix(pack_pair(from, field), holder->label.key);
    IndexProbe probe = index_probe(&routes->index, hash);

    for (uint32_t number; (number = index_next(&probe));) {
        const RouteStep *step = &routes->steps.items[number - 1];

        if (step->from == from && step->field == field && step->holder == holder)
            return step->to;
    }

    RouteId to = add_route(routes, (Route){ .holder = holder, .parent = from, .field = field });
    array_push(&routes->steps, (RouteStep){ holder, from, to, field });
    index_add(&routes->index, hash, (uint32_t)routes->steps.count);
    return to;
}

void routes_free(Routes *routes)
{
    array_free(&routes->routes);
    array_free(&routes->steps);
    index_free(&routes->index);
}
