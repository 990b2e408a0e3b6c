/* Grows routes from the bottom up beneath rows of a tree: a holder, its holders, and theirs. */
#ifndef PROWL_ANALYSIS_HEAP_HOLDERS_H
#define PROWL_ANALYSIS_HEAP_HOLDERS_H

#include "analysis/heap/rows.h"

typedef struct Holders Holders;

/*
 * Becomes the tree's grower, and is freed with it. Adds a column for fields where they are known.
 */
Holders *holders_new(Tree *tree, const View *view, HeapQuery query);
const HeapGraph *holders_graph(Holders *holders, Side side);

/*
 * The rows beneath `under`, which has no other children, will show who holds the object. Each gets
 * the figures' total and objects; the root gets their self as well.
 */
void holders_add(Holders *holders, NodeId under, Side side, ObjectId object, Figures figures);

#endif
