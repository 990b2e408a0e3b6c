#include "record/mono/agent/events/events.h"

#include <mono/metadata/assembly.h>

#include "record/mono/agent/events/requests.h"
#include "record/mono/agent/names/names.h"
#include "record/mono/agent/walk.h"

enum { LONGEST_TEXT = 2000 };

/* As it lies among a batch's notes, followed by its text. */
typedef struct {
    Note note;
    ContextNode *stack;
    size_t text_length;
} StoredNote;

static void store(TrackBatch *batch, const StoredNote *stored, const char *text)
{
    if (!list_room(&batch->notes, sizeof *stored + stored->text_length))
        return;

    char *end = batch->notes.items + batch->notes.count;
    memcpy(mempcpy(end, stored, sizeof *stored), text, stored->text_length);
    batch->notes.count += sizeof *stored + stored->text_length;
}

void events_add(Note note, const char *text)
{
    if (!is_traced(note.kind) || !current_period || !this_thread_data())
        return;

    Track *track = &this_thread->tracks[TRACK_EVENTS];
    Slice name = slice_head(slice_of(text), LONGEST_TEXT);
    if (!note.time)
        note.time = clock_now();
    if (note.with_stack) {
        UnwindFrame frame = innermost_managed_frame(this_thread_data());

        walk_from_frame((ManagedWalk){ .track = track }, &frame);
    }
    if (track_begin_logging(track)) {
        store(&track->batch, &(StoredNote){ note, track_path_node(track), name.length }, name.data);
        track_end(track);
    }
    track->path.count = 0;
}

static void write_event(const RecordedThread *thread, uint16_t period, const StoredNote *stored,
                        Slice text)
{
    const Note *note = &stored->note;
    char *name = note->class    ? class_name(note->class)
                 : note->method ? method_name(note->method)
                                : NULL;

    if (note->kind == EVENT_REQUEST)
        text = request_name(text);
    log_event(stream, (LogEvent){
                          .time = note->time,
                          .duration = note->duration,
                          .value = note->value,
                          .kind = note->kind,
                          .unit = note->kind == EVENT_GC || note->method ? UNIT_BYTES : UNIT_COUNT,
                          .name = name ? slice_of(name) : text,
                          .stack = harvest_id(stored->stack),
                          .thread = thread->id,
                          .period = period,
                      });
    mono_free(name);
}

void events_write(const RecordedThread *thread, const TrackBatch *batch)
{
    Slice notes = { batch->notes.items, batch->notes.count };

    while (notes.length) {
        StoredNote stored;

        memcpy(&stored, notes.data, sizeof stored);
        notes = slice_tail(notes, sizeof stored);
        write_event(thread, batch->period, &stored, slice_head(notes, stored.text_length));
        notes = slice_tail(notes, stored.text_length);
    }
}

void events_add_throw(MonoObject *exception)
{
    events_add((Note){ .kind = EVENT_EXCEPTION,
                       .class = mono_object_get_class(exception),
                       .with_stack = true },
               NULL);
}

static void on_contention(UNUSED MonoProfiler *self, UNUSED MonoObject *lock)
{
    ThreadData *data = this_thread_data();

    if (data)
        data->contention_start = clock_now();
}

static void on_contention_over(UNUSED MonoProfiler *self, MonoObject *lock)
{
    const ThreadData *data = this_thread_data();

    if (data)
        events_add((Note){ .kind = EVENT_LOCK,
                           .time = data->contention_start,
                           .duration = clock_now() - data->contention_start,
                           .class = mono_object_get_class(lock),
                           .with_stack = true },
                   NULL);
}

static void add_assembly(MonoAssembly *assembly, bool loaded)
{
    events_add((Note){ .kind = EVENT_ASSEMBLY, .value = loaded },
               mono_assembly_name_get_name(mono_assembly_get_name(assembly)));
}

static void on_assembly_loaded(UNUSED MonoProfiler *self, MonoAssembly *assembly)
{
    add_assembly(assembly, true);
}

static void on_assembly_unloading(UNUSED MonoProfiler *self, MonoAssembly *assembly)
{
    add_assembly(assembly, false);
}

void events_install(void)
{
    if (is_traced(EVENT_LOCK)) {
        mono_profiler_set_monitor_contention_callback(profiler, on_contention);
        mono_profiler_set_monitor_acquired_callback(profiler, on_contention_over);
        mono_profiler_set_monitor_failed_callback(profiler, on_contention_over);
    }
    if (is_traced(EVENT_ASSEMBLY)) {
        mono_profiler_set_assembly_loaded_callback(profiler, on_assembly_loaded);
        mono_profiler_set_assembly_unloading_callback(profiler, on_assembly_unloading);
    }
}

void prowl_request(const char *name, int64_t duration, int32_t status)
{
    events_add((Note){ .kind = EVENT_REQUEST,
                       .time = clock_now() - duration,
                       .duration = duration,
                       .value = status },
               name);
}
