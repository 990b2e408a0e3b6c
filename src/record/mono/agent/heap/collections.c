#include "record/mono/agent/heap/collections.h"

#include "record/mono/agent/events/events.h"
#include "record/mono/agent/heap/lifetimes.h"
#include "record/mono/agent/heap/objects.h"

/* One stop of the world, which may hold several collections or none. Mono's lock guards it. */
static struct {
    int64_t start;
    int64_t own_time; /* spent following objects, which is left out of the pause */
    bool follows, collected, finished_major;
    HeapCopy *copy;
} stop;

/* Another thread's collection may come between the request and the one that was asked for. */
static PER_THREAD HeapCopy *wanted_copy;

static void on_moves(UNUSED MonoProfiler *self, MonoObject *const *pairs, uint64_t count)
{
    objects_moved(pairs, count);
}

/* What a conservative root points at need not be an object, so none may be read here. */
static void on_roots(UNUSED MonoProfiler *self, uint64_t count, const mono_byte *const *places,
                     MonoObject *const *objects)
{
    for (uint64_t i = 0; i < count; i++) {
        objects_rooted((uintptr_t)objects[i]);
        if (stop.copy)
            copy_root(stop.copy, (CopiedRoot){ (uintptr_t)places[i], (uintptr_t)objects[i] });
    }
}

/*
 * An object with many references comes in several calls, all but the first with size 0. That size
 * is its slot's, which is often larger once it is old.
 */
static int on_object(MonoObject *object, MonoClass *class, uintptr_t size, uintptr_t count,
                     MonoObject **targets, uintptr_t *offsets, UNUSED void *data)
{
    if (size) {
        TrackedObject found = { .address = (uintptr_t)object,
                                .class = class,
                                .size = object_size(object) };
        TrackedObject *known = objects_meet(found, stop.copy && !stop.copy->is_last);

        if (stop.copy)
            copy_object(stop.copy, known ? known : &found, aligned_size(size));
    }
    for (uintptr_t i = 0; stop.copy && i < count; i++)
        copy_reference(stop.copy, (CopiedReference){ (uintptr_t)targets[i], offsets[i] });
    return 0;
}

static void set_collecting(bool collecting)
{
    ThreadData *data = this_thread_data();

    if (data)
        data->collecting = collecting;
}

static void before_stop(void)
{
    set_collecting(true);
    stop.start = clock_now();
    stop.own_time = 0;
    stop.collected = stop.finished_major = false;
    stop.copy = wanted_copy;
    if (!stop.follows && objects_are_followed()) {
        stop.follows = true;
        mono_profiler_set_gc_moves_callback(profiler, on_moves);
        mono_profiler_set_gc_roots_callback(profiler, on_roots);
    }
    lifetimes_begin_collection(objects_cycle());
}

/* Mono tells of no deaths, so only a walk shows which old objects are left. */
static void before_restart(void)
{
    if (stop.follows && stop.collected)
        objects_settle();
    if (stop.follows && stop.finished_major && (stop.copy || has_mode(MODE_LIFETIME))) {
        mono_gc_walk_heap(0, on_object, NULL);
        objects_sweep();
    }
    lifetimes_end_collection();
}

static void do_own_work(void (*work)(void))
{
    int64_t start = clock_now();

    work();
    stop.own_time += clock_now() - start;
}

static void after_restart(void)
{
    set_collecting(false);
    if (stop.collected)
        events_add((Note){ .kind = EVENT_GC,
                           .time = stop.start,
                           .duration = clock_now() - stop.start - stop.own_time,
                           .value = mono_gc_get_heap_size() },
                   stop.finished_major ? "major" : "minor");
}

static void on_gc_event(UNUSED MonoProfiler *self, MonoProfilerGCEvent event, uint32_t generation,
                        UNUSED mono_bool is_serial)
{
    switch (event) {
    case MONO_GC_EVENT_PRE_STOP_WORLD_LOCKED:
        before_stop();
        break;
    case MONO_GC_EVENT_POST_STOP_WORLD:
        if (stop.follows)
            do_own_work(objects_gather_births);
        break;
    case MONO_GC_EVENT_START:
        /* Each collection reports all the roots anew. */
        if (stop.copy)
            stop.copy->roots.count = 0;
        break;
    case MONO_GC_EVENT_END:
        stop.collected = true;
        stop.finished_major |= generation > 0;
        break;
    case MONO_GC_EVENT_PRE_START_WORLD:
        do_own_work(before_restart);
        break;
    case MONO_GC_EVENT_POST_START_WORLD:
        after_restart();
        break;
    default:
        break;
    }
}

void collections_install(void)
{
    mono_profiler_set_gc_event_callback(profiler, on_gc_event);
}

/* The control thread has no track for events_add, and writes to the log itself. */
static void write_forced_collection(int64_t start)
{
    log_event(stream, (LogEvent){ .time = start,
                                  .duration = clock_now() - start,
                                  .value = mono_gc_get_heap_size(),
                                  .kind = EVENT_GC,
                                  .unit = UNIT_BYTES,
                                  .name = slice_of("major, forced by prowl"),
                                  .period = current_period });
}

void collections_run(HeapCopy *copy)
{
    int64_t start = clock_now();

    objects_follow();
    wanted_copy = copy;
    mono_gc_collect(mono_gc_max_generation());
    wanted_copy = NULL;
    if (current_period && is_traced(EVENT_GC))
        write_forced_collection(start);
}
