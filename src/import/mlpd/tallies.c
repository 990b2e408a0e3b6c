#include "import/mlpd/tallies.h"

static void publish(Tallies *tallies, const CallStack *calls)
{
    Builder *builder = calls->builder;
    Sample where = { .time = tallies->time, .thread = calls->thread };

    for (size_t i = 0; i < tallies->touched.count; i++) {
        PathTally *path = &tallies->paths.items[tallies->touched.items[i]];
        Timing timing = { (int64_t)path->count, (int64_t)path->sum, path->min, path->max,
                          path->squares };

        where.stack = path->stack;

        size_t sample = builder_sample(builder, where);
        builder_add_value(builder, sample, calls->time_metric, timing.sum - path->callees);
        builder_add_value(builder, sample, calls->calls_metric, timing.count);
        builder_add_timing(builder, sample, &timing);
        path->count = path->sum = path->max = 0;
        path->callees = 0;
        path->squares = 0;
        path->min = UINT32_MAX;
    }
    tallies->touched.count = 0;
}

static uint32_t append(Tallies *tallies, PathTally path)
{
    if (tallies->paths.count == tallies->paths.capacity) {
        PathTally *old = tallies->paths.items;

        tallies->paths.capacity = 2 * tallies->paths.count + 16;
        tallies->paths.items = xaligned(tallies->paths.capacity, sizeof path);
        if (old)
            memcpy(tallies->paths.items, old, tallies->paths.count * sizeof path);
        free(old);
    }
    tallies->paths.items[tallies->paths.count] = path;
    return (uint32_t)tallies->paths.count++;
}

void tallies_move_to(Tallies *tallies, const CallStack *calls, int64_t time)
{
    int64_t slice_end = builder_reach(calls->builder, time);

    if (tallies->paths.count == 0)
        append(tallies, (PathTally){ .caller = UINT32_MAX });
    if (slice_end != builder_reach(calls->builder, tallies->touched.count ? tallies->time : time))
        publish(tallies, calls);
    tallies->time = time;
}

uint32_t tallies_find(const Tallies *tallies, StackId caller, uint64_t method)
{
    const PathTally *paths = tallies->paths.items;
    IndexProbe probe = index_probe(&tallies->index, hash_mix(caller, method));

    for (uint32_t number; (number = index_next(&probe));)
        if (paths[number].method == method && paths[number].caller == caller)
            return number;
    return 0;
}

uint32_t tallies_add_path(Tallies *tallies, StackId caller, uint64_t method, StackId stack)
{
    uint32_t number = append(tallies, (PathTally){ method, caller, stack, .min = UINT32_MAX });

    index_add(&tallies->index, hash_mix(caller, method), number);
    return number;
}

void tallies_finish(Tallies *tallies, const CallStack *calls)
{
    publish(tallies, calls);
    array_free(&tallies->paths);
    index_free(&tallies->index);
    array_free(&tallies->touched);
}
