/*
 * A profile as self costs by line and the inclusive cost of each call site. Tools add up the
 * calls to a function for its total, so each depth of recursion is a level of its own, and none
 * costs more than the whole.
 */
#ifndef PROWL_EXPORT_CALL_SITES_H
#define PROWL_EXPORT_CALL_SITES_H

#include "model/profile.h"

/* A function, and how often it is on the stack already. */
typedef uint64_t Level;
#define NO_CALLEE UINT64_MAX

static inline Level level_of(FunctionId function, uint32_t depth)
{
    return (Level)function << 32 | depth;
}

static inline FunctionId level_function(Level level)
{
    return (FunctionId)(level >> 32);
}

static inline uint32_t level_depth(Level level)
{
    return (uint32_t)level;
}

/* Calls a function that starts stacks, where its count or its total would otherwise fall short. */
#define ROOT_LEVEL level_of(0, 1)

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
