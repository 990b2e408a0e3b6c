/* Grows stacks from the bottom up beneath rows of a tree: a function, its callers, and theirs. */
#ifndef PROWL_ANALYSIS_COSTS_ORIGINS_H
#define PROWL_ANALYSIS_COSTS_ORIGINS_H

#include "analysis/view/view.h"

enum { MOST_ORIGIN_VALUES = 12 };

/* Fills a row's cells from the sums of the values beneath it. */
typedef void OriginFiller(Tree *tree, NodeId node, const int64_t *sums, const void *context);

typedef struct Origins Origins;

/* Becomes the tree's grower, and is freed with it. Keeps a copy of `context`. */
Origins *origins_new(Tree *tree, const View *view, size_t value_count, OriginFiller *fill,
                     const void *context, size_t context_size);

/* `under` is the root or a row with no other children. Place 0 adds to that row alone. */
void origins_add(Origins *origins, NodeId under, PlaceId place, const int64_t *values);

/* The same, and faster, where this row and place come only once. */
void origins_add_new(Origins *origins, NodeId under, PlaceId place, const int64_t *values);

/* Fills the rows that were named as `under`, and the root from all values. */
void origins_finish(Origins *origins);

#endif
