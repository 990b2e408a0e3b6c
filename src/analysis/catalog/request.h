/* What is asked of a tree in the catalog, beside the options of its view. */
#ifndef PROWL_ANALYSIS_CATALOG_REQUEST_H
#define PROWL_ANALYSIS_CATALOG_REQUEST_H

#include "analysis/view/view.h"

/* All zeros is the default. */
typedef struct {
    const char *of;  /* the function or class that the tree is about */
    size_t snapshot; /* from 1; by default the last */
    size_t since;    /* the snapshot to compare that with, or 0 */
    size_t top;      /* rows in each part of the summary */
    FigureStyle style;
} TreeRequest;

/* NULL, with the reason, if the profile holds nothing of the kind or the request is wrong. */
typedef Tree *TreeBuilder(const View *view, const TreeRequest *request, Error *err);

#endif
