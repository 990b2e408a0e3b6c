/*
 * The views of heap snapshots. Unless the view shows system nodes, a collection's inner arrays and
 * entries count as the collection wherever objects are followed from one to the next.
 */
#ifndef PROWL_ANALYSIS_HEAP_HEAP_H
#define PROWL_ANALYSIS_HEAP_HEAP_H

#include "analysis/view/view.h"

/* Snapshots and objects count from 1. */
typedef struct {
    uint32_t snapshot;
    uint32_t before; /* if not 0, look at what has been added since this snapshot */
    TypeId type;     /* for the views of one class */
    uint32_t object; /* if not 0, just this object of the class */
} HeapQuery;

/* Every tree has this column beside total and self. Rows of classes have LABEL_TYPE. */
enum { COLUMN_OBJECTS = COLUMN_SELF + 1 };

typedef Tree *HeapAnalysis(const View *view, HeapQuery query);

/*
 * Of the snapshots in the view's period and time on one side of a comparison; 0 if there is none.
 */
uint32_t heap_first_snapshot(const View *view, Side side);
uint32_t heap_last_snapshot(const View *view, Side side);

/* A row per snapshot. */
Tree *heap_snapshots(const View *view, HeapQuery query);

/*
 * A row per class: self is its own bytes, total what it retains. With `before`, their changes, led
 * by the classes that grew themselves.
 */
Tree *heap_classes(const View *view, HeapQuery query);

/* The classes that grew from each snapshot to the next, from `before` on. */
Tree *heap_steady_growth(const View *view, HeapQuery query);

/* The dominator tree by class, beneath the roots. A total is its row's self and its children's. */
Tree *heap_retained(const View *view, HeapQuery query);

/* Reference cycles, grouped by their classes, with what keeps them alive beneath. */
Tree *heap_cycles(const View *view, HeapQuery query);

/* The class, then its holders up to roots. Each object counts once, on its most telling path. */
Tree *heap_retainers(const View *view, HeapQuery query);

/*
 * A row for every root that leads to the class, the most telling first, over its shortest path. The
 * note names the object where the paths meet, if there is one.
 */
Tree *heap_paths(const View *view, HeapQuery query);

/*
 * A row for each class or root that refers to the class, or that it refers to, with the bytes that
 * those objects retain as its total. The rows unfold further in the same direction.
 */
Tree *heap_referrers(const View *view, HeapQuery query);
Tree *heap_references(const View *view, HeapQuery query);

/* The methods that allocated the class's objects, and their callers. */
Tree *heap_births(const View *view, HeapQuery query);

/* The class's objects that retain the most. */
Tree *heap_objects(const View *view, HeapQuery query);

/*
 * Native programs have no snapshots, but their recordings tell which blocks are still live. Here
 * the query's numbers are periods, and stand for their ends; 0 for `snapshot` is the end of the
 * profile. A range of time in the view takes their place. Rows are allocating functions, over their
 * callers.
 */
bool has_live_blocks(const Profile *profile);
bool heap_is_of_blocks(const Profile *profile); /* since it has no snapshots beside them */
Tree *heap_live_blocks(const View *view, HeapQuery query);

/* Of the query's object. */
TypeId heap_class_of(const Profile *profile, HeapQuery query);

/* The single object that a row stands for, or 0. */
uint32_t heap_row_object(const Tree *tree, NodeId node);

#endif
