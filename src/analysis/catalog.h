/* The trees that can be asked for by name, as `prowl report --view` does. */
#ifndef PROWL_ANALYSIS_CATALOG_H
#define PROWL_ANALYSIS_CATALOG_H

#include "analysis/view.h"

/* All zeros is the default. */
typedef struct {
    const char *of;  /* the function or class that the tree is about */
    size_t snapshot; /* from 1; by default the last */
    size_t since;    /* the snapshot to compare that with, or 0 */
    size_t top;      /* rows in each part of the summary */
    FigureStyle style;
} TreeRequest;

typedef struct {
    const char *name;
    /* NULL, with the reason, if the profile holds nothing of the kind or the request is wrong. */
    Tree *(*build)(const View *view, const TreeRequest *request, Error *err);
    bool needs_subject; /* `of` */
    bool takes_since;
    bool costs_only; /* it shows no timeline, lifetimes, events or snapshots */
    bool one_sided;  /* cannot show a comparison */
} TreeKind;

/* NULL after the last. The first is the default. */
const TreeKind *tree_kind(size_t index);

#endif
