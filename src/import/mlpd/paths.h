/* Every thread's calling paths, each with the sums of the calls that have not been handed on. */
#ifndef PROWL_IMPORT_MLPD_PATHS_H
#define PROWL_IMPORT_MLPD_PATHS_H

#include "import/mlpd/batch.h"

/* One cache line. */
typedef struct {
    uint64_t method;
    PathId caller;
    PathId successors[2]; /* the paths that were last called after this one */
    uint32_t min, max;
    uint32_t spread; /* from 1; 0 while `min` and `max` tell all its calls */
    uint64_t count, sum;
    uint64_t callees; /* their part of the sum */
    double squares;
} CallPath;

enum { WINDOW_BUCKETS = 54 };

/* Adding to a histogram takes longer than all else that a call needs, so most go to a window. It
 * too is one cache line. */
typedef struct {
    Histogram *rest;
    uint16_t first_bucket;
    uint8_t window[WINDOW_BUCKETS]; /* counts by bucket */
} Spread;

/* All zeros is empty. */
typedef struct {
    ARRAY(CallPath) known; /* aligned to cache lines, as are the spreads */
    Index index;
    ARRAY(Spread) spreads; /* most paths need none, and the others only until they hand on */
    ARRAY(uint32_t) unused_spreads;
} Paths;

/* A new path is announced in the batch. A thread's root has no caller, and its id as the method. */
PathId paths_find(Paths *paths, Batch *batch, PathId caller, uint64_t method);

/* Hands the path's sums on to the batch, and zeroes them. `row` has the thread and the time. */
void paths_hand_on(Paths *paths, Batch *batch, PathId id, PathSum row);
void paths_free(Paths *paths);

static inline bool path_is(const CallPath *path, PathId caller, uint64_t method)
{
    return ((path->method ^ method) | (path->caller ^ caller)) == 0;
}

/* For a path whose `min` and `max` are about to tell less than all its calls. */
void path_begin_spread(Paths *paths, CallPath *path);

/* For a call that the window has no room for. */
void spread_add_outside(Spread *spread, unsigned bucket);

static inline void spread_add(Spread *spread, unsigned bucket)
{
    unsigned index = bucket - spread->first_bucket;

    if (index < WINDOW_BUCKETS && spread->window[index] < UINT8_MAX)
        spread->window[index]++;
    else
        spread_add_outside(spread, bucket);
}

static inline void path_add_call(Paths *paths, CallPath *path, uint32_t duration)
{
    if (path->count == CALLS_TOLD_IN_FULL)
        path_begin_spread(paths, path);
    if (path->spread)
        spread_add(&paths->spreads.items[path->spread - 1], bucket_of(duration));
    path->count++;
    path->sum += duration;
    path->min = MIN(path->min, duration);
    path->max = MAX(path->max, duration);
    path->squares += (double)duration * duration;
}

#endif
