/* A profile's stacks as a view sees them: a tree of labels, and where each stack falls in it. */
#ifndef PROWL_ANALYSIS_VIEW_SHAPE_H
#define PROWL_ANALYSIS_VIEW_SHAPE_H

#include "model/ids.h"
#include "util/hash.h"
#include "util/memory.h"

/* 0 is the root, which no stack ends at. A parent precedes its children. */
typedef uint32_t PlaceId;
typedef uint32_t LabelId;

typedef struct {
    PlaceId parent;
    LabelId label;
} ShapePlace;

/* Where something went. It is `own` unless its last frame was hidden and only the cost moved up. */
typedef struct {
    PlaceId place; /* 0: dropped */
    bool own;
} Move;

typedef struct {
    PlaceId first_child, next_sibling;
} PlaceLinks;

typedef struct {
    ARRAY(ShapePlace) places;

    /*
     * These find children. Many labels have one place, which needs no search; and most places have
     * few children, and a list of those is faster than hashing.
     */
    ARRAY(PlaceId) first_places; /* by label */
    ARRAY(PlaceLinks) links;
    Index overflow;
} Shape;

void shape_init(Shape *shape);
void shape_free(Shape *shape);

/* Made if it is new. */
PlaceId shape_child(Shape *shape, PlaceId parent, LabelId label);

/* Frees what only shape_child needs, which must not be called afterwards. */
void shape_settle(Shape *shape);

/*
 * Visits every place but the root, depth first: `leaving` is false before its children, true after.
 */
typedef void PlaceVisitor(void *context, PlaceId place, bool leaving);
void shape_walk(const Shape *shape, PlaceVisitor *visit, void *context);

#endif
