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
    paths->known.items[paths->known.count] = (Path){ method, caller, .min = UINT32_MAX };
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

void path_spread_early_call(Paths *paths, Path *path, uint32_t duration)
{
    if (!path->spread) {
        array_push(&paths->spreads, (Spread){ 0 });
        path->spread = (uint32_t)paths->spreads.count;
    }

    Spread *spread = &paths->spreads.items[path->spread - 1];
    if (path->count == CALLS_TOLD_IN_FULL) {
        histogram_add(&spread->histogram, bin_of(bucket_of(path->min), 1));
        histogram_add(&spread->histogram, bin_of(bucket_of(path->max), 1));
    }
    histogram_add(&spread->histogram, bin_of(bucket_of(duration), 1));
    if (path->count == CALLS_BEFORE_TABLE)
        spread->table = xcalloc(TABLE_BUCKETS, sizeof *spread->table);
}

static Histogram *take_histogram(Paths *paths, const Path *path)
{
    if (path->count <= CALLS_TOLD_IN_FULL)
        return NULL;

    Spread spread = paths->spreads.items[path->spread - 1];
    for (unsigned i = bucket_of(path->min); spread.table && i <= bucket_of(path->max); i++)
        if (spread.table[i])
            histogram_add(&spread.histogram, bin_of(i, spread.table[i]));
    free(spread.table);
    paths->spreads.items[path->spread - 1] = (Spread){ 0 };
    return spread.histogram;
}

void paths_hand_on(Paths *paths, Batch *batch, PathId id, PathSum row)
{
    Path *path = &paths->known.items[id];

    row.path = id;
    row.self = (int64_t)(path->sum - path->callees);
    row.calls = (int64_t)path->count;
    row.durations =
        (Durations){ { row.calls, (int64_t)path->sum, path->min, path->max, path->squares },
                     take_histogram(paths, path) };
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
