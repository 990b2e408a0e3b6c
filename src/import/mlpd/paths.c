#include "import/mlpd/paths.h"

/* realloc would not keep the alignment. */
static void *with_room_for_one(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count + count / 2 + 1024;

    void *grown = xaligned(*capacity, size);
    if (items)
        memcpy(grown, items, count * size);
    free(items);
    return grown;
}

#define aligned_push(array, ...)                                                            \
    ((array)->items = with_room_for_one((array)->items, (array)->count, &(array)->capacity, \
                                        sizeof(*(array)->items)),                           \
     (array)->items[(array)->count++] = (__VA_ARGS__))

PathId paths_find(Paths *paths, Batch *batch, PathId caller, uint64_t method)
{
    uint64_t hash = hash_mix(caller, method);
    IndexProbe probe = index_probe(&paths->index, hash);
    PathId id;

    while ((id = index_next(&probe)))
        if (path_is(&paths->known.items[id], caller, method))
            return id;
    if (paths->known.count == 0)
        aligned_push(&paths->known, (CallPath){ 0 });
    id = (PathId)paths->known.count;
    aligned_push(&paths->known, (CallPath){ method, caller, .min = UINT32_MAX });
    index_add(&paths->index, hash, id);
    array_push(&batch->new_paths, (NewPath){ method, caller });
    return id;
}

static void empty_window(Spread *spread)
{
    Bin bins[WINDOW_BUCKETS + 1];
    size_t count = 0;

    for (unsigned i = 0; i < WINDOW_BUCKETS; i++) {
        bins[count] = bin_of(spread->first_bucket + i, spread->window[i]);
        count += spread->window[i] != 0;
    }
    histogram_add_all(&spread->rest, bins, count);
    memset(spread->window, 0, sizeof spread->window);
}

static uint16_t window_start(unsigned shortest)
{
    return (uint16_t)(shortest - MIN(shortest, BUCKETS_PER_DOUBLING / 2));
}

/* The window follows the shortest call down. */
void spread_add_outside(Spread *spread, unsigned bucket)
{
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

void path_begin_spread(Paths *paths, CallPath *path)
{
    if (paths->unused_spreads.count) {
        path->spread = paths->unused_spreads.items[--paths->unused_spreads.count];
    } else {
        aligned_push(&paths->spreads, (Spread){ .rest = NULL });
        path->spread = (uint32_t)paths->spreads.count;
    }

    Spread *spread = &paths->spreads.items[path->spread - 1];
    spread->first_bucket = window_start(bucket_of(path->min));
    spread_add(spread, bucket_of(path->min));
    spread_add(spread, bucket_of(path->max));
}

static Histogram *take_histogram(Paths *paths, CallPath *path)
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
    CallPath *path = &paths->known.items[id];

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
