/* Where the rows of a tree go in a flame graph or a treemap, in whole character cells. */
#ifndef PROWL_ANALYSIS_TREE_LAYOUT_H
#define PROWL_ANALYSIS_TREE_LAYOUT_H

#include "analysis/tree/tree.h"

typedef struct {
    NodeId node;
    NodeId first; /* a tile may stand for a chain of calls, from this one down to `node` */
    int x, y, width, height;
} Tile;

/* A parent comes before its children. Rows too small for a cell have no tile. */
typedef ARRAY(Tile) Tiles;

/* A row's area. In a comparison it is before plus after, so that what has gone still shows. */
double layout_weight(const Tree *tree, NodeId node);

/*
 * `top` fills the first of at most `levels` lines, and each row lies beneath its parent. With
 * `chains`, a run of calls that pass on nearly all their cost is one tile.
 */
void layout_flame(Tree *tree, NodeId top, int width, int levels, bool chains, Tiles *tiles);

/* The children of `top` share the area, and theirs lie inside them where there is room. */
void layout_treemap(Tree *tree, NodeId top, int width, int height, Tiles *tiles);

/* Divides `area` among falling weights, into tiles that look as square as they can. */
void squarify(const double *weights, size_t count, Tile area, Tile *tiles);

#endif
