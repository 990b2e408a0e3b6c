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
    uint32_t spread; /* its index, from 1, once the count has passed CALLS_TOLD_IN_FULL */
    uint64_t count, sum;
    uint64_t callees; /* their part of the sum */
    double squares;
} Path;

/* Searching a histogram takes longer than all else that a call needs, so a busy path has a table.
 */
enum { CALLS_BEFORE_TABLE = 128, TABLE_BUCKETS = 1 + 32 * BUCKETS_PER_DOUBLING };

typedef struct {
    Histogram *histogram;
    uint64_t *table; /* counts by bucket */
} Spread;

/* All zeros is empty. */
typedef struct {
    ARRAY(Path) known; /* aligned to cache lines */
    Index index;
    ARRAY(Spread) spreads;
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

void path_spread_early_call(Paths *paths, Path *path, uint32_t duration);

static inline void path_add_call(Paths *paths, Path *path, uint32_t duration)
{
    if (path->count > CALLS_BEFORE_TABLE)
        paths->spreads.items[path->spread - 1].table[bucket_of(duration)]++;
    else if (path->count >= CALLS_TOLD_IN_FULL)
        path_spread_early_call(paths, path, duration);
    path->count++;
    path->sum += duration;
    path->min = MIN(path->min, duration);
    path->max = MAX(path->max, duration);
    path->squares += (double)duration * duration;
}

#endif
