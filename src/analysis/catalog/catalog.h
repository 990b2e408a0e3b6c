/* The trees that can be asked for by name, as `prowl report --view` does. */
#ifndef PROWL_ANALYSIS_CATALOG_CATALOG_H
#define PROWL_ANALYSIS_CATALOG_CATALOG_H

#include "analysis/catalog/request.h"
#include "analysis/view/choices.h"

typedef struct {
    const char *name;
    TreeBuilder *build;
    Choices obeys;
    bool needs_subject; /* `of` */
    bool costs_only;    /* it shows no timeline, lifetimes, events or snapshots */
} TreeKind;

/* NULL after the last. The first is the default. */
const TreeKind *tree_kind(size_t index);

/* NULL if there is none. */
const TreeKind *tree_kind_named(const char *name);

/* Without a profile, all that it obeys for some profile. */
Choices tree_kind_obeys(const TreeKind *kind, const Profile *profile);

/* False, naming one, if the tree would ignore any of those choices. The profile may be NULL. */
bool tree_kind_check(const TreeKind *kind, const Profile *profile, Choices made, Error *err);

Choices request_choices(const TreeRequest *request);

#endif
