/*
 * Mono's stack walk is slow, so a busy site is walked only now and then, and in between its objects
 * go to the callers that it had last. A site is a class, the allocating instruction and the stack
 * pointer, which tells most callers apart.
 */
#include "record/mono/agent/allocations.h"

#include "record/mono/agent/objects.h"
#include "record/mono/agent/origins.h"
#include "record/mono/agent/walk.h"
#include "util/hash.h"
#include "util/memory.h"

enum {
    WHOLE_WALKS = 10000, /* in each thread and period, before any is skipped */
    LARGE_BYTES = 8000,  /* an object that weighs this much is always worth a walk */
    GAP_DIVISOR = 2,     /* the gaps between a site's walks grow with its visits, */
    LONGEST_GAP = 256,   /* up to this */
};

typedef struct {
    TableKey key;
    ContextNode *label;
    uint64_t visits;
    uint32_t gap;
} AllocationSite;

static atomic_bool callers_were_sampled;

/* NULL until the way to the allocating instruction is known. */
static AllocationSite *find_site(ThreadData *data, const MonoClass *class, const UnwindFrame *frame)
{
    /* Code has been unloaded, and its addresses may be used again. */
    if (data->sites_generation != current_generation) {
        table_empty(&data->sites);
        table_empty(&data->layouts);
        data->sites.entry_size = sizeof(AllocationSite);
        data->sites_generation = current_generation;
    }

    uintptr_t origin = origin_of(&data->layouts, frame);
    TableKey key = { (uintptr_t) class, hash_mix(hash_mix(origin, frame->address), frame->sp) };
    return origin ? table_enter(&data->sites, key) : NULL;
}

static bool may_skip_walk(ThreadData *data, const AllocationSite *site, uint32_t size)
{
    if (data->whole_walks_period != current_period) {
        data->whole_walks_period = current_period;
        data->whole_walks = 0;
    }
    if (data->whole_walks == WHOLE_WALKS)
        return site && site->gap && size < LARGE_BYTES && !agent_options.exact_callers;
    data->whole_walks++;
    return false;
}

static ContextNode *reuse_callers(AllocationSite *site)
{
    if (!callers_were_sampled)
        callers_were_sampled = true;
    site->visits++;
    site->gap--;
    return site->label;
}

/* Random gaps do not fall into step with a loop. */
static ContextNode *note_callers(AllocationSite *site, Track *track, const MonoClass *class)
{
    FrameKey key = { .subject = (uintptr_t) class, .kind = KEY_LABEL };
    ContextNode *label = tree_child(&track->tree, track_path_node(track), key);

    if (site) {
        uint64_t longest = MIN(site->visits / GAP_DIVISOR, LONGEST_GAP);

        site->label = label;
        site->gap = (uint32_t)(hash_mix(site->key.second, site->visits++) % (longest + 1));
    }
    return label;
}

static void count_object(Track *track, ThreadData *data, TrackedObject object)
{
    NodeTally *tally =
        object.birth->key.kind == KEY_LABEL ? track_tally(track, object.birth) : NULL;

    if (!tally)
        return;
    tally->objects++;
    tally->bytes += object.size;
    objects_add_birth(data, object);
}

/* The walk may wait for one of Mono's locks, so it comes before the track is taken. */
static void on_allocation(UNUSED MonoProfiler *self, MonoObject *object)
{
    ThreadData *data = this_thread_data();

    if (!data)
        return;

    Track *track = &this_thread->tracks[TRACK_ALLOCATIONS];
    TrackedObject born = { .address = (uintptr_t)object,
                           .class = mono_object_get_class(object),
                           .size = object_size(object) };
    UnwindFrame frame = innermost_managed_frame(data);
    AllocationSite *site = find_site(data, born.class, &frame);
    bool walks = !may_skip_walk(data, site, born.size);

    if (walks)
        walk_from_frame((ManagedWalk){ track, origin_learn,
                                       &(Lesson){ .layouts = &data->layouts, .frame = frame } },
                        &frame);
    if (track_begin_logging(track)) {
        born.birth = walks ? note_callers(site, track, born.class) : reuse_callers(site);
        count_object(track, data, born);
        track_end(track);
    }
    track->path.count = 0;
}

void allocations_switch(bool on)
{
    if (on)
        objects_follow();
    mono_profiler_set_gc_allocation_callback(profiler, on ? on_allocation : NULL);
}

void allocations_describe(void)
{
    static bool said;

    if (said || !callers_were_sampled)
        return;
    said = true;
    log_fact(stream, "sampled callers",
             slice_of("Classes and allocating methods are exact; the callers above them are "
                      "sampled. Record with --exact to count those too."));
}
