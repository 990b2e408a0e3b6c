#include "import/mlpd/paths.h"

static PathId append(Paths *paths, PathId caller, uint64_t method)
{
    if (paths->known.count == paths->known.capacity) {
        Path *old = paths->known.items;

        paths->known.capacity = 2 * paths->known.count + 1024;
        paths->known.items = xaligned(paths->known.capacity, sizeof *old);
        if (old)
            memcpy(paths->known.items, old, paths->known.count * sizeof *old);
        free(old);
    }
    paths->known.items[paths->known.count] =
        (Path){ method, caller, .min = UINT32_MAX, .first_bucket = BUCKETS };
    array_resize(&paths->spreads, paths->known.count + 1);
    return (PathId)paths->known.count++;
}

PathId paths_find(Paths *paths, Batch *batch, PathId caller, uint64_t method)
{
    uint64_t hash = hash_mix(caller, method);
    IndexProbe probe = index_probe(&paths->index, hash);
    PathId id;

    while ((id = index_next(&probe)))
        if (path_is(&paths->known.items[id], caller, method))
            return id;
    if (paths->known.count == 0)
        append(paths, 0, 0);
    id = append(paths, caller, method);
    index_add(&paths->index, hash, id);
    array_push(&batch->new_paths, (NewPath){ method, caller });
    return id;
}

static void empty_window(const Path *path, Spread *spread)
{
    for (unsigned i = 0; i < WINDOW_BUCKETS; i++)
        if (spread->window[i])
            histogram_add(&spread->rest, bin_of(path->first_bucket + i, spread->window[i]));
    memset(spread->window, 0, sizeof spread->window);
}

/* The window follows the shortest call down. */
void path_spread_call(Path *path, Spread *spread, unsigned bucket)
{
    if (bucket < path->first_bucket) {
        empty_window(path, spread);
        path->first_bucket = bucket - MIN(bucket, 3 * BUCKETS_PER_DOUBLING / 2);
        spread->window[bucket - path->first_bucket] = 1;
    } else if (bucket - path->first_bucket < WINDOW_BUCKETS) {
        histogram_add(&spread->rest, bin_of(bucket, UINT8_MAX + 1));
        spread->window[bucket - path->first_bucket] = 0;
    } else {
        histogram_add(&spread->rest, bin_of(bucket, 1));
    }
}

static Histogram *take_histogram(const Path *path, Spread *spread)
{
    Histogram *histogram = NULL;

    if (path->count > CALLS_TOLD_IN_FULL) {
        empty_window(path, spread);
        histogram = spread->rest;
    } else {
        free(spread->rest);
    }
    *spread = (Spread){ .rest = NULL };
    return histogram;
}

void paths_hand_on(Paths *paths, Batch *batch, PathId id, PathSum row)
{
    Path *path = &paths->known.items[id];

    row.path = id;
    row.self = (int64_t)(path->sum - path->callees);
    row.calls = (int64_t)path->count;
    row.durations =
        (Durations){ { row.calls, (int64_t)path->sum, path->min, path->max, path->squares },
                     take_histogram(path, &paths->spreads.items[id]) };
    array_push(&batch->sums, row);
    path->count = path->sum = path->callees = path->max = 0;
    path->min = UINT32_MAX;
    path->squares = 0;
}

void paths_free(Paths *paths)
{
    array_free(&paths->known);
    array_free(&paths->spreads);
    index_free(&paths->index);
}
