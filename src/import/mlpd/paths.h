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
} Path;

enum { WINDOW_BUCKETS = 118 };

/* Searching a histogram takes longer than all else that a call needs, so most go to a window. */
typedef struct {
    uint8_t window[WINDOW_BUCKETS]; /* counts by bucket */
    uint16_t first_bucket;
    Histogram *rest;
} Spread;

/* All zeros is empty. */
typedef struct {
    ARRAY(Path) known; /* aligned to cache lines */
    Index index;
    ARRAY(Spread) spreads; /* most paths need none, and the others only until they hand on */
    ARRAY(uint32_t) unused_spreads;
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

/* For a call that no window has room for. */
void path_spread_call(Paths *paths, Path *path, unsigned bucket);

static inline bool window_add(Spread *spread, unsigned bucket)
{
    unsigned index = bucket - spread->first_bucket;
    bool fits = index < WINDOW_BUCKETS && spread->window[index] < UINT8_MAX;

    if (fits)
        spread->window[index]++;
    return fits;
}

static inline void path_add_call(Paths *paths, Path *path, uint32_t duration)
{
    if (path->count >= CALLS_TOLD_IN_FULL) {
        unsigned bucket = bucket_of(duration);

        if (!path->spread || !window_add(&paths->spreads.items[path->spread - 1], bucket))
            path_spread_call(paths, path, bucket);
    }
    path->count++;
    path->sum += duration;
    path->min = MIN(path->min, duration);
    path->max = MAX(path->max, duration);
    path->squares += (double)duration * duration;
}

#endif
