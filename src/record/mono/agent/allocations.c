#include "record/mono/agent/allocations.h"

#include "record/mono/agent/callers.h"
#include "record/mono/agent/heap/objects.h"
#include "record/mono/agent/overflow.h"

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

static void on_allocation(UNUSED MonoProfiler *self, MonoObject *object)
{
    overflow_first(OVERFLOW_IN_ALLOCATION);

    ThreadData *data = this_thread_data();

    if (!data)
        return;

    Track *track = &this_thread->tracks[TRACK_ALLOCATIONS];
    MonoClass *class = mono_object_get_class(object);
    FrameKey label = { .subject = (uintptr_t) class, .kind = KEY_LABEL };
    TrackedObject born = { .address = (uintptr_t)object,
                           .class = class,
                           .size = object_size(object),
                           .birth = tree_child(&track->tree, callers_node(data, track), label) };

    if (track_begin_logging(track)) {
        count_object(track, data, born);
        track_end(track);
    }
}

static void on_method_freed(UNUSED MonoProfiler *self, UNUSED MonoMethod *method)
{
    callers_forget();
}

void allocations_switch(bool on)
{
    if (on)
        objects_follow();
    mono_profiler_set_method_free_callback(profiler, on_method_freed);
    mono_profiler_set_gc_allocation_callback(profiler, on ? on_allocation : NULL);
}
