#include "import/callgrind/threads.h"

#include "import/common/estimate.h"
#include "model/merge.h"

static ThreadGraph new_graph(const ThreadGraphs *all, Thread thread)
{
    Builder *builder = all->whole;

    if (all->graphs.count) {
        Profile *profile = profile_new();

        profile->format = builder_profile(all->whole)->format;
        builder = builder_for_part(profile, all->whole);
    }
    return (ThreadGraph){ .builder = builder, .thread = builder_thread(builder, thread) };
}

ThreadGraph thread_graphs_switch(ThreadGraphs *all, uint64_t pid, uint64_t tid)
{
    uint64_t key = hash_mix(pid, tid);

    if (!builder_ok(all->whole, NULL))
        return (ThreadGraph){ .builder = all->whole };
    if (!map_get(&all->numbers, key)) {
        ThreadGraph graph = new_graph(all, (Thread){ .tid = tid, .pid = pid });

        array_push(&all->graphs, graph);
        map_put(&all->numbers, key, (uint32_t)all->graphs.count);
    }
    return all->graphs.items[map_get(&all->numbers, key) - 1];
}

bool thread_graphs_finish(ThreadGraphs *all, Error *err)
{
    bool sound = true;

    estimate_tree(all->whole);
    for (size_t i = 1; i < all->graphs.count; i++) {
        Builder *builder = all->graphs.items[i].builder;
        Profile *profile = builder_profile(builder);

        estimate_tree(builder);
        sound = sound && builder_ok(builder, err) && profile_merge(all->whole, profile, false, err);
        builder_free(builder);
        profile_free(profile);
    }
    array_free(&all->graphs);
    map_free(&all->numbers);
    return sound;
}
