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
    uint32_t first_bucket; /* of its window */
    uint64_t count, sum;
    uint64_t callees; /* their part of the sum */
    double squares;
} Path;

enum { WINDOW_BUCKETS = 120 };

/* Searching a histogram takes longer than all else that a call needs, so most go to a window. */
typedef struct {
    uint8_t window[WINDOW_BUCKETS]; /* counts by bucket */
    Histogram *rest;
} Spread;

/* All zeros is empty. */
typedef struct {
    ARRAY(Path) known; /* aligned to cache lines */
    Index index;
    ARRAY(Spread) spreads; /* by path */
} Paths;

/* A new path is announced in the batch. A thread's root has no caller, and its id as the method. */
PathId paths_find(Paths *paths, Batch *batch, PathId caller, uint64_t method);

/* Hands the path's sums on to the batch, and zeroes them. `row` has the thread and the time. */
void paths_hand_on(Paths *paths, Batch *batch, PathId id, PathSum row);
void paths_free(Paths *paths);

static inline bool path_is(const Path *path, PathId caller, uint64_t method)
{
    return ((path->method ^ method) | (path->caller ^ caller)) == 0;
}

/* For a call that the window has no room for. */
void path_spread_call(Path *path, Spread *spread, unsigned bucket);

static inline void path_add_call(Path *path, Spread *spread, uint32_t duration)
{
    unsigned bucket = bucket_of(duration), index = bucket - path->first_bucket;

    if (index < WINDOW_BUCKETS && spread->window[index] < UINT8_MAX)
        spread->window[index]++;
    else
        path_spread_call(path, spread, bucket);
    path->count++;
    path->sum += duration;
    path->min = MIN(path->min, duration);
    path->max = MAX(path->max, duration);
    path->squares += (double)duration * duration;
}

#endif
