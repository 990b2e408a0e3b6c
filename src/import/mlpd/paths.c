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

static void empty_window(Spread *spread)
{
    for (unsigned i = 0; i < WINDOW_BUCKETS; i++)
        if (spread->window[i])
            histogram_add(&spread->rest, bin_of(spread->first_bucket + i, spread->window[i]));
    memset(spread->window, 0, sizeof spread->window);
}

static uint16_t window_start(unsigned shortest)
{
    return (uint16_t)(shortest - MIN(shortest, 3 * BUCKETS_PER_DOUBLING / 2));
}

/* The window follows the shortest call down. */
static void spread_add(Spread *spread, unsigned bucket)
{
    if (window_add(spread, bucket))
        return;
    if (bucket < spread->first_bucket) {
        empty_window(spread);
        spread->first_bucket = window_start(bucket);
        spread->window[bucket - spread->first_bucket] = 1;
    } else if (bucket - spread->first_bucket < WINDOW_BUCKETS) {
        histogram_add(&spread->rest, bin_of(bucket, UINT8_MAX + 1));
        spread->window[bucket - spread->first_bucket] = 0;
    } else {
        histogram_add(&spread->rest, bin_of(bucket, 1));
    }
}

static void begin_spread(Paths *paths, Path *path)
{
    if (paths->unused_spreads.count) {
        path->spread = paths->unused_spreads.items[--paths->unused_spreads.count];
    } else {
        array_push(&paths->spreads, (Spread){ .rest = NULL });
        path->spread = (uint32_t)paths->spreads.count;
    }

    Spread *spread = &paths->spreads.items[path->spread - 1];
    spread->first_bucket = window_start(bucket_of(path->min));
    spread_add(spread, bucket_of(path->min));
    spread_add(spread, bucket_of(path->max));
}

void path_spread_call(Paths *paths, Path *path, unsigned bucket)
{
    if (!path->spread)
        begin_spread(paths, path);
    spread_add(&paths->spreads.items[path->spread - 1], bucket);
}

static Histogram *take_histogram(Paths *paths, Path *path)
{
    if (!path->spread)
        return NULL;

    Spread *spread = &paths->spreads.items[path->spread - 1];
    empty_window(spread);

    Histogram *histogram = spread->rest;
    spread->rest = NULL;
    array_push(&paths->unused_spreads, path->spread);
    path->spread = 0;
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
                     take_histogram(paths, path) };
    array_push(&batch->sums, row);
    path->count = path->sum = path->callees = path->max = 0;
    path->min = UINT32_MAX;
    path->squares = 0;
}

void paths_free(Paths *paths)
{
    array_free(&paths->known);
    for (size_t i = 0; i < paths->spreads.count; i++)
        free(paths->spreads.items[i].rest);
    array_free(&paths->spreads);
    array_free(&paths->unused_spreads);
    index_free(&paths->index);
}
