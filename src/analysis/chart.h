/* Charts that fit in a cell of a table. */
#ifndef PROWL_ANALYSIS_CHART_H
#define PROWL_ANALYSIS_CHART_H

#include "analysis/tree.h"

/* A bar for each value, from the least to the greatest; NO_VALUE is a gap. The tree keeps the text.
 */
const char *chart_text(Tree *tree, const int64_t *values, size_t count);

#endif
