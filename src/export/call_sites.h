/*
 * A profile as self costs by line and the inclusive cost of each call site. A function that is
 * already on the stack has a second level, so that recursion is not counted twice in the first.
 */
#ifndef PROWL_EXPORT_CALL_SITES_H
#define PROWL_EXPORT_CALL_SITES_H

#include "model/profile.h"

/* A function's id times two, plus one for its recursive calls. */
typedef uint32_t Level;
#define NO_CALLEE UINT32_MAX

typedef struct {
    Level level, callee;
    uint32_t line;
    size_t costs; /* where they begin; there is one for each metric */
} Site;

typedef struct {
    ARRAY(Site) sites; /* by level and line */
    ARRAY(int64_t) costs;
} CallSites;

/* At a call, `calls_metric` holds the number of calls and not an inclusive cost. */
CallSites call_sites_of(const Profile *profile, int calls_metric);
void call_sites_free(CallSites *sites);

#endif
