/* How the durations of a row's calls are spread: percentiles, and a small histogram. */
#ifndef PROWL_ANALYSIS_TREE_SPREAD_H
#define PROWL_ANALYSIS_TREE_SPREAD_H

#include "analysis/tree/tree.h"

enum { PERCENTILES = 3 };

/* As Column.spare. */
typedef struct {
    uint8_t p50, p90, p99;
} PercentileSpares;

/* Returns the first of the columns. */
int tree_add_percentiles(Tree *tree, Scale scale, PercentileSpares spares);

/* What the cells hold. They stay blank unless the durations are whole. */
typedef struct {
    int64_t percentiles[PERCENTILES], histogram;
} RowSpread;

RowSpread spread_of(const Durations *durations);
void tree_set_percentiles(Tree *tree, NodeId node, int first_column, const Durations *durations);

/*
 * The row's histogram, if it has one, between the figures that it runs from and to. If that is
 * wider than `width`, it is the bars alone, or half as many. Replaces `out`.
 */
void tree_describe_spread(const Tree *tree, NodeId node, FigureStyle style, int width, Text *out);

#endif
