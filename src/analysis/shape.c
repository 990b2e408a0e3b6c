#include "analysis/shape.h"

void shape_init(Shape *shape)
{
    *shape = (Shape){ 0 };
    array_resize(&shape->places, 1);
}

void shape_free(Shape *shape)
{
    array_free(&shape->places);
    index_free(&shape->index);
}

PlaceId shape_child(Shape *shape, PlaceId parent, LabelId label)
{
    uint64_t hash = hash_mix(parent, label);
    IndexProbe probe = index_probe(&shape->index, hash);

    for (PlaceId id; (id = index_next(&probe));)
        if (shape->places.items[id].parent == parent && shape->places.items[id].label == label)
            return id;
    array_push(&shape->places, (Place){ parent, label });
    index_add(&shape->index, hash, (PlaceId)shape->places.count - 1);
    return (PlaceId)shape->places.count - 1;
}

void shape_walk(const Shape *shape, PlaceVisitor *visit, void *context)
{
    const Place *places = shape->places.items;
    struct {
        PlaceId first_child, next_sibling;
    } *links = xcalloc(shape->places.count, sizeof *links);

    for (PlaceId id = (PlaceId)shape->places.count; id-- > 1;) {
        links[id].next_sibling = links[places[id].parent].first_child;
        links[places[id].parent].first_child = id;
    }
    for (PlaceId place = links[0].first_child; place;) {
        visit(context, place, false);

        PlaceId next = links[place].first_child;
        for (; !next && place; place = places[place].parent) {
            visit(context, place, true);
            next = links[place].next_sibling;
        }
        place = next;
    }
    free(links);
}
