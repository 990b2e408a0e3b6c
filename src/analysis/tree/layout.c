#include "analysis/tree/layout.h"

#include <math.h>

/* A character cell is about twice as high as it is wide. */
#define CELL_ASPECT 2.0

enum { MOST_NESTING = 12, LEAST_INNER_WIDTH = 9, LEAST_INNER_HEIGHT = 2, LONGEST_CHAIN = 1000 };

double layout_weight(const Tree *tree, NodeId node)
{
    double total = tree_total(tree, node) == NO_VALUE ? 0 : (double)tree_total(tree, node);
    int before =
        tree->columns[COLUMN_TOTAL].kind == CELL_CHANGE ? tree_find_column(tree, "before") : -1;

    return fmax(before < 0 ? total : total + 2 * (double)tree_value(tree, node, before), 0);
}

typedef struct {
    NodeId node;
    double weight;
} WeighedRow;

typedef ARRAY(WeighedRow) Shares;

static int by_falling_weight(const void *first, const void *second)
{
    const WeighedRow *a = first, *b = second;

    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->node, b->node);
}

/* Lists the children, heaviest first, and returns the whole that they are parts of. */
static double list_children(Tree *tree, NodeId parent, Shares *shares)
{
    double sum = 0;

    shares->count = 0;
    for (NodeId child = tree_first_child(tree, parent); child;
         child = tree_node(tree, child)->next_sibling) {
        WeighedRow share = { child, layout_weight(tree, child) };

        if (share.weight > 0)
            array_push(shares, share);
        sum += share.weight;
    }
    array_sort(shares, by_falling_weight);
    return fmax(sum, layout_weight(tree, parent));
}

/* Rounding the running sum, and not each part, makes the parts add up. */
static int edge_at(int start, int length, double passed, double whole)
{
    return start + (int)lround(length * fmin(passed / whole, 1));
}

/* The last call of the chain that starts at `first`. The call where the cost ends up is no part. */
static NodeId end_of_flame_chain(Tree *tree, NodeId first)
{
    enum { SHORTEST = 3 };
    const double least = 0.9 * layout_weight(tree, first);
    NodeId last = first, node = first;
    int length = 0;

    for (NodeId child; length < LONGEST_CHAIN && (child = tree_heaviest_child(tree, node)) &&
                       layout_weight(tree, child) >= least;
         node = child, length++)
        last = node;
    return length >= SHORTEST ? last : first;
}

void layout_flame(Tree *tree, NodeId top, int width, int levels, bool chains, Tiles *tiles)
{
    Shares children = { 0 };

    tiles->count = 0;
    if (width > 0 && levels > 0)
        array_push(tiles, (Tile){ top, top, 0, 0, width, 1 });
    for (size_t i = 0; i < tiles->count && tiles->items[i].y + 1 < levels; i++) {
        const Tile parent = tiles->items[i];
        double whole = list_children(tree, parent.node, &children), passed = 0;
        int x = parent.x;

        for (size_t c = 0; c < children.count; c++) {
            WeighedRow child = children.items[c];
            int end = edge_at(parent.x, parent.width, passed += child.weight, whole);
            /* The first call of a branch keeps its name. */
            bool chained = chains && parent.node != top && parent.first == parent.node &&
                           child.weight > whole / 2;

            if (end > x)
                array_push(tiles,
                           (Tile){ chained ? end_of_flame_chain(tree, child.node) : child.node,
                                   child.node, x, parent.y + 1, end - x, 1 });
            x = end;
        }
    }
    array_free(&children);
}

/* The worst ratio of sides in a strip along `side`; `scale` turns a weight into an area. */
static double worst_ratio(double largest, double smallest, double sum, double side, double scale)
{
    double thickness = sum * scale / side, squared = thickness * thickness;

    return fmax(largest * scale / squared, squared / (smallest * scale));
}

/* How many of the weights make the best strip; `sum` becomes their sum. */
static size_t strip_length(const double *weights, size_t count, double side, double scale,
                           double *sum)
{
    size_t length = 1;

    *sum = weights[0];
    while (length < count &&
           worst_ratio(weights[0], weights[length], *sum + weights[length], side, scale) <=
               worst_ratio(weights[0], weights[length - 1], *sum, side, scale))
        *sum += weights[length++];
    return length;
}

static Tile transposed(Tile tile, bool really)
{
    return really ? (Tile){ tile.node, tile.first, tile.y, tile.x, tile.height, tile.width } : tile;
}

void squarify(const double *weights, size_t count, Tile area, Tile *tiles)
{
    double left = 0;

    for (size_t i = 0; i < count; i++) {
        left += weights[i];
        tiles[i] = (Tile){ 0 };
    }
    while (count && area.width > 0 && area.height > 0) {
        double width = area.width, height = area.height * CELL_ASPECT, sum, passed = 0;
        size_t length =
            strip_length(weights, count, fmin(width, height), width * height / left, &sum);
        /* A strip is a column; one across a tall area is a column of the area turned over. */
        bool tall = height > width;
        Tile rest = transposed(area, tall);
        int thickness = length == count ? rest.width : MAX(edge_at(0, rest.width, sum, left), 1);

        for (size_t i = 0; i < length; i++) {
            int y = edge_at(rest.y, rest.height, passed, sum);
            int end = edge_at(rest.y, rest.height, passed += weights[i], sum);

            tiles[i] = transposed((Tile){ 0, 0, rest.x, y, thickness, end - y }, tall);
        }
        rest.x += thickness;
        rest.width -= thickness;
        area = transposed(rest, tall);
        left -= sum;
        weights += length;
        tiles += length;
        count -= length;
    }
}

/* Callers that pass nearly all their cost to one callee would only be frames around it. */
static NodeId end_of_chain(Tree *tree, NodeId node, Patience *patience)
{
    const double least = 0.97 * layout_weight(tree, node);

    for (int step = 0; step < LONGEST_CHAIN && tree_may_open(tree, node, patience); step++) {
        NodeId child = tree_heaviest_child(tree, node);

        if (!child || layout_weight(tree, child) < least)
            break;
        node = child;
    }
    return node;
}

/* What the children leave over is the parent's own, and stays blank. */
static void tile_children(Tree *tree, NodeId parent, Tile area, Patience *patience, Tiles *tiles)
{
    Shares shares = { 0 };
    double own = list_children(tree, parent, &shares);

    for (size_t i = 0; i < shares.count; i++)
        own -= shares.items[i].weight;
    if (own >= 1) {
        array_push(&shares, (WeighedRow){ 0, own });
        array_sort(&shares, by_falling_weight);
    }

    double *weights = xcalloc(shares.count + 1, sizeof *weights);
    Tile *parts = xcalloc(shares.count + 1, sizeof *parts);
    for (size_t i = 0; i < shares.count; i++)
        weights[i] = shares.items[i].weight;
    squarify(weights, shares.count, area, parts);
    for (size_t i = 0; i < shares.count; i++) {
        if (!shares.items[i].node || parts[i].width == 0 || parts[i].height == 0)
            continue;
        parts[i].first = shares.items[i].node;
        parts[i].node = end_of_chain(tree, parts[i].first, patience);
        array_push(tiles, parts[i]);
    }
    free(weights);
    free(parts);
    array_free(&shares);
}

void layout_treemap(Tree *tree, NodeId top, int width, int height, Tiles *tiles)
{
    Patience patience = tree_patience(tree);
    size_t next = 0;

    tiles->count = 0;
    tile_children(tree, top, (Tile){ .width = width, .height = height }, &patience, tiles);
    for (int level = 1; level < MOST_NESTING; level++) {
        for (size_t end = tiles->count; next < end; next++) {
            const Tile outer = tiles->items[next];
            const Tile inner = {
                0, 0, outer.x + 1, outer.y + 1, outer.width - 1, outer.height - 1
            };

            /* Each level asks for more room, or a small tile would be nothing but frames. */
            if (inner.width >= LEAST_INNER_WIDTH + 2 * level &&
                inner.height >= LEAST_INNER_HEIGHT + level - 1)
                tile_children(tree, outer.node, inner, &patience, tiles);
        }
    }
}
