/* The trees that can be asked for by name, as `prowl report --view` does. */
#ifndef PROWL_ANALYSIS_CATALOG_CATALOG_H
#define PROWL_ANALYSIS_CATALOG_CATALOG_H

#include "analysis/catalog/request.h"

typedef struct {
    const char *name;
    TreeBuilder *build;
    bool needs_subject; /* `of` */
    bool takes_since;
    bool costs_only; /* it shows no timeline, lifetimes, events or snapshots */
    bool one_sided;  /* cannot show a comparison */
} TreeKind;

/* NULL after the last. The first is the default. */
const TreeKind *tree_kind(size_t index);

#endif
