/*
 * Walking a whole stack costs about ten times as much as finding the allocating method. So a
 * walk stops there if it has come to a busy site, and the object goes to the callers that the site
 * had last. A site is a class, an instruction and a stack pointer, which tells most callers apart.
 */
#include "record/mono/allocations.h"

#include "record/mono/objects.h"
#include "record/mono/walk.h"
#include "util/hash.h"
#include "util/memory.h"

enum {
    WHOLE_WALKS = 10000, /* in each thread and period, before any stops early */
    LARGE_BYTES = 8000,  /* an object that weighs this much is always worth a walk */
    GAP_DIVISOR = 2,     /* the gaps between a site's walks grow with its visits, */
    LONGEST_GAP = 256,   /* up to this */
};

typedef struct {
    TableKey key;
    Node *label;
    uint32_t visits, gap;
} Site;

typedef struct {
    Table *sites;
    TableKey key;
    Site *site; /* once the walk has reached the allocating method */
    bool may_stop, stopped;
} Search;

static atomic_bool callers_were_sampled;

/* The runtime's wrappers have no token. */
static bool visit_frame(void *visitor, Key frame)
{
    Search *search = visitor;

    if (search->site)
        return true;
    search->key.second = hash_mix(search->key.second, frame.subject + frame.offset);
    if (frame.kind != KEY_PLACE || !mono_method_get_token((MonoMethod *)frame.subject))
        return true;
    search->site = table_enter(search->sites, search->key);
    search->stopped = search->may_stop && search->site && search->site->gap;
    return !search->stopped;
}

/* Sites name methods, which may have been unloaded. */
static Table *current_sites(ThreadData *data)
{
    if (data->sites_generation != current_generation) {
        table_empty(&data->sites);
        data->sites.entry_size = sizeof(Site);
        data->sites_generation = current_generation;
    }
    return &data->sites;
}

static bool needs_whole_walk(ThreadData *data, uint32_t size)
{
    if (data->whole_walks_period != current_period) {
        data->whole_walks_period = current_period;
        data->whole_walks = 0;
    }
    if (data->whole_walks == WHOLE_WALKS)
        return recorder_options.exact_callers || size >= LARGE_BYTES;
    data->whole_walks++;
    return true;
}

/* Random gaps do not fall into step with a loop. */
static void remember_callers(Site *site, Node *label)
{
    uint32_t longest = MIN(site->visits / GAP_DIVISOR, LONGEST_GAP);

    site->label = label;
    site->gap = (uint32_t)(hash_mix(site->key.second, site->visits) % (longest + 1));
}

static Node *find_label(Track *track, const Search *search, MonoClass *class)
{
    Site *site = search->site;

    if (site)
        site->visits++;
    if (search->stopped) {
        if (!callers_were_sampled)
            callers_were_sampled = true;
        site->gap--;
        return site->label;
    }

    Key key = { .subject = (uintptr_t) class, .kind = KEY_LABEL };
    Node *label = tree_child(&track->tree, track_path_node(track), key);
    if (site)
        remember_callers(site, label);
    return label;
}

static void count_object(Track *track, ThreadData *data, TrackedObject object)
{
    Tally *tally = object.birth->key.kind == KEY_LABEL ? track_tally(track, object.birth) : NULL;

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
    MonoClass *class = mono_object_get_class(object);
    uint32_t size = aligned_size(mono_object_get_size(object));
    Search search = { .sites = current_sites(data),
                      .key = { (uintptr_t) class, (uintptr_t)&search },
                      .may_stop = !needs_whole_walk(data, size) };

    walk_stack((Walk){ .track = track, .visit = visit_frame, .visitor = &search });
    if (track_begin_logging(track)) {
        count_object(track, data,
                     (TrackedObject){ .place.first = (uintptr_t)object,
                                      .class = class,
                                      .birth = find_label(track, &search, class),
                                      .size = size });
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
