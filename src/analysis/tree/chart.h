/* Charts that fit in a cell of a table. */
#ifndef PROWL_ANALYSIS_TREE_CHART_H
#define PROWL_ANALYSIS_TREE_CHART_H

#include "analysis/tree/tree.h"

typedef enum { CHART_FROM_ZERO, CHART_FROM_LEAST } ChartBase;

/* A bar for each value, and a gap for NO_VALUE. The tree keeps the text. */
const char *chart_text(Tree *tree, const int64_t *values, size_t count, ChartBase base);

#endif
