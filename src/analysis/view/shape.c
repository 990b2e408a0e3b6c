#include "analysis/view/shape.h"

enum { MOST_LISTED = 6 };

void shape_init(Shape *shape)
{
    *shape = (Shape){ 0 };
    array_resize(&shape->places, 1);
    array_resize(&shape->links, 1);
}

void shape_settle(Shape *shape)
{
    array_free(&shape->first_places);
    array_free(&shape->links);
    index_free(&shape->overflow);
}

void shape_free(Shape *shape)
{
    shape_settle(shape);
    array_free(&shape->places);
}

static PlaceId add_place(Shape *shape, ShapePlace place, PlaceId next_sibling)
{
    array_push(&shape->places, place);
    array_push(&shape->links, (PlaceLinks){ .next_sibling = next_sibling });
    return (PlaceId)shape->places.count - 1;
}

static PlaceId overflowing_child(Shape *shape, ShapePlace place)
{
    uint64_t hash = hash_mix(place.parent, place.label);
    IndexProbe probe = index_probe(&shape->overflow, hash);
    PlaceId id;

    while ((id = index_next(&probe)))
        if (memcmp(&shape->places.items[id], &place, sizeof place) == 0)
            return id;
    id = add_place(shape, place, 0);
    index_add(&shape->overflow, hash, id);
    return id;
}

static PlaceId listed_child(Shape *shape, PlaceId parent, LabelId label)
{
    PlaceId first = shape->links.items[parent].first_child, id;
    int listed = 0;

    for (id = first; id; id = shape->links.items[id].next_sibling, listed++)
        if (shape->places.items[id].label == label)
            return id;
    if (listed == MOST_LISTED)
        return overflowing_child(shape, (ShapePlace){ parent, label });
    id = add_place(shape, (ShapePlace){ parent, label }, first);
    return shape->links.items[parent].first_child = id;
}

PlaceId shape_child(Shape *shape, PlaceId parent, LabelId label)
{
    if (label >= shape->first_places.count)
        array_resize(&shape->first_places, (size_t)label + 1);

    PlaceId *first = &shape->first_places.items[label];
    if (!*first)
        *first = add_place(shape, (ShapePlace){ parent, label }, 0);
    return shape->places.items[*first].parent == parent ? *first
                                                        : listed_child(shape, parent, label);
}

void shape_walk(const Shape *shape, PlaceVisitor *visit, void *context)
{
    const ShapePlace *places = shape->places.items;
    PlaceLinks *links = xcalloc(shape->places.count, sizeof *links);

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
