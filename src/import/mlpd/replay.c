#include "import/mlpd/replay.h"

#include "import/mlpd/counters.h"
#include "import/mlpd/gaps.h"
#include "import/mlpd/graft.h"
#include "import/mlpd/heapshots.h"
#include "import/mlpd/hits.h"
#include "import/mlpd/pauses.h"

enum { BATCHES_PER_UPDATE = 16 };

struct Replay {
    Builder *builder;
    const LogHeader *header;
    Classes *classes;
    Objects *objects;
    Sites sites;
    Methods methods;
    Threads threads;
    Graft graft;
    Hits hits;
    Heapshots heapshots;
    Counters counters;
    Pauses pauses;

    size_t batches;
    uint64_t writer;    /* the id of the thread whose buffer is being played */
    MlpdThread *thread; /* the thread itself, once that has been needed */
    bool follow_objects, saw_allocation_stack;
};

Replay *replay_new(Builder *builder, const LogHeader *header, bool follow_objects)
{
    Replay *replay = xcalloc(1, sizeof *replay);
    Classes *classes = classes_new(builder, header);

    *replay = (Replay){
        .builder = builder,
        .header = header,
        .classes = classes,
        .sites = { .builder = builder },
        .methods = { .builder = builder, .classes = classes, .most_frames = header->most_frames },
        .threads = { .builder = builder, .pid = header->pid },
        .graft = { .methods = &replay->methods, .threads = &replay->threads },
        .hits = { .methods = &replay->methods,
                  .samples_all_threads = header->version >= SINCE_SAMPLE_THREADS },
        .heapshots = { .builder = builder,
                       .classes = classes,
                       .threads = &replay->threads,
                       .has_root_ranges = header->version >= SINCE_VTABLES },
        .counters = { .builder = builder },
        .pauses = { .builder = builder },
        .follow_objects = follow_objects,
    };
    replay->objects = replay->heapshots.objects = objects_new(&replay->sites, header);
    return replay;
}

/* A log's options only say what was asked for, so metrics follow the events that are found. */
static void make_metrics(Replay *replay, const Batch *batch)
{
    Builder *out = replay->builder;

    if (batch->holds[RECORD_STRETCH]) {
        replay->graft.time_metric = builder_standard_metric(out, METRIC_TIME);
        replay->graft.calls_metric = builder_standard_metric(out, METRIC_CALLS);
    }
    if (batch->holds[RECORD_SAMPLE])
        replay->hits.metric = builder_standard_metric(out, METRIC_SAMPLES);
    if (batch->holds[RECORD_ALLOCATION]) {
        replay->sites.bytes_metric = builder_standard_metric(out, METRIC_BYTES);
        replay->sites.objects_metric = builder_standard_metric(out, METRIC_OBJECTS);
    }
}

static MlpdThread *own_thread(Replay *replay)
{
    if (!replay->thread)
        replay->thread = threads_current(&replay->threads, replay->writer);
    return replay->thread;
}

/* With calls on, no event has a backtrace. */
static Sample place_of(Replay *replay, const Batch *batch, const MlpdRecord *record)
{
    const MlpdThread *thread = own_thread(replay);
    Sample where = { .time = record->time, .thread = thread->id };

    where.stack = record->words.count ? methods_stack(&replay->methods, batch, record)
                                      : graft_stack(&replay->graft, record->path);
    return where;
}

static void play_allocation(Replay *replay, const Batch *batch, const MlpdRecord *record)
{
    Sample where = place_of(replay, batch, record);

    where.type = classes_type(replay->classes, record->id);

    SiteId site = sites_allocate(&replay->sites, where, (int64_t)record->size);
    if (replay->follow_objects)
        objects_allocate(replay->objects, record->address, record->size, site, record->time);
    replay->saw_allocation_stack |= where.stack != 0;
}

static void play_gc_phase(Replay *replay, const MlpdRecord *record)
{
    pauses_take(&replay->pauses, record, own_thread(replay)->id);
    if (record->detail == GC_STARTS) {
        objects_note_collection(replay->objects, record->time, record->id > 0);
        heapshots_note_collection(&replay->heapshots);
    }
}

/* The log gives only the object's address, so its class is known if its allocation was logged. */
static Event event_on_object(Replay *replay, EventKind kind, const Batch *batch,
                             const MlpdRecord *record)
{
    Sample where = place_of(replay, batch, record);
    StringId name =
        classes_name(replay->classes, objects_type_at(replay->objects, record->address));

    return (Event){
        .kind = kind,
        .time = where.time,
        .name = name ? name : builder_string(replay->builder, slice_of(UNKNOWN_CLASS)),
        .stack = where.stack,
        .thread = where.thread,
    };
}

static void play_monitor(Replay *replay, const Batch *batch, const MlpdRecord *record)
{
    Event *wait = &own_thread(replay)->wait;

    if (record->detail == MONITOR_CONTENDED) {
        *wait = event_on_object(replay, EVENT_LOCK, batch, record);
    } else if (wait->kind == EVENT_LOCK) {
        wait->duration = record->time - wait->time;
        builder_add_event(replay->builder, *wait);
        *wait = (Event){ 0 };
    }
}

static void play_method(Replay *replay, const MlpdRecord *record)
{
    Event event = { .kind = EVENT_JIT, .time = record->time, .unit = UNIT_BYTES };

    event.name = methods_define(&replay->methods, record->id, slice_of(record->text));
    event.value = (uint32_t)record->size;
    hits_note_code(&replay->hits, record);
    if (event.value)
        builder_add_event(replay->builder, event);
}

static void play_assembly(Replay *replay, const MlpdRecord *record)
{
    Slice full_name = slice_of(record->text);
    Event event = { .kind = EVENT_ASSEMBLY, .time = record->time };

    event.name = builder_string(replay->builder, take_until(&full_name, ','));
    event.value = record->detail != CHANGE_UNLOADED;
    event.thread = own_thread(replay)->id;
    builder_add_event(replay->builder, event);
}

/* What a thread did must be published before its id passes to another. */
static void play_thread(Replay *replay, const MlpdRecord *record)
{
    graft_publish(&replay->graft, record->before.sums, record->before.spans);
    threads_change(&replay->threads, record);
    replay->thread = NULL;
}

static void play(Replay *replay, const Batch *batch, const MlpdRecord *record)
{
    switch ((MlpdRecordKind)record->kind) {
    case RECORD_BUFFER:
        replay->writer = record->id;
        replay->thread = NULL;
        break;
    case RECORD_METHOD:
        play_method(replay, record);
        break;
    case RECORD_IMAGE:
        classes_define_image(replay->classes, record);
        break;
    case RECORD_CLASS:
        classes_define_class(replay->classes, record);
        break;
    case RECORD_VTABLE:
        classes_define_vtable(replay->classes, record);
        break;
    case RECORD_ASSEMBLY:
        play_assembly(replay, record);
        break;
    case RECORD_DOMAIN_END:
        classes_end_domain(replay->classes, record->id);
        break;
    case RECORD_THREAD:
        play_thread(replay, record);
        break;
    case RECORD_ALLOCATION:
        play_allocation(replay, batch, record);
        break;
    case RECORD_GC_PHASE:
        play_gc_phase(replay, record);
        break;
    case RECORD_HEAP_SIZE:
        replay->pauses.heap_size = (int64_t)record->size;
        break;
    case RECORD_MOVES:
        objects_move(replay->objects, batch_words(batch, record), record->words.count);
        break;
    case RECORD_THROW:
        builder_add_event(replay->builder, event_on_object(replay, EVENT_EXCEPTION, batch, record));
        break;
    case RECORD_MONITOR:
        play_monitor(replay, batch, record);
        break;
    case RECORD_HEAPSHOT_START:
    case RECORD_HEAPSHOT_END:
    case RECORD_HEAP_OBJECT:
    case RECORD_ROOTS:
    case RECORD_ROOT_RANGE:
    case RECORD_ROOT_RANGE_END:
        heapshots_take(&replay->heapshots, batch, record);
        break;
    case RECORD_SAMPLE:
        hits_add(&replay->hits, threads_at(&replay->threads, record->id, record->time),
                 methods_stack(&replay->methods, batch, record), record);
        break;
    case RECORD_SYMBOL:
        hits_note_symbol(&replay->hits, record);
        break;
    case RECORD_COUNTER:
        counters_define(&replay->counters, record);
        break;
    case RECORD_READING:
        counters_read(&replay->counters, record);
        break;
    case RECORD_STRETCH: /* these three were for the tracer */
    case RECORD_STRETCH_END:
    case RECORD_LEAVE:
    case RECORD_NONE:
    case RECORD_KINDS:
        break;
    }
}

void replay_batch(Replay *replay, const Batch *batch)
{
    Builder *builder = replay->builder;

    if (batch->damage.message[0])
        builder_warn_of_damage(builder, "%s", batch->damage.message);
    if (batch->records.count && batch->earliest <= batch->latest) {
        builder_reach(builder, batch->earliest);
        builder_reach(builder, batch->latest);
    }
    make_metrics(replay, batch);
    graft_begin_batch(&replay->graft, batch);
    for (size_t i = 0; i < batch->records.count && builder_ok(builder, NULL); i++)
        play(replay, batch, &batch->records.items[i]);
    graft_end_batch(&replay->graft);
    hits_publish(&replay->hits);
    if (replay->batches++ % BATCHES_PER_UPDATE == 0)
        sites_publish(&replay->sites);
    /* Ever more rarely, since some functions never find their class. */
    if ((replay->batches & (replay->batches - 1)) == 0)
        methods_place(&replay->methods);
}

bool replay_was_cut_off(const Replay *replay)
{
    return replay->header->version >= SINCE_UNIFORM_EVENTS &&
           threads_were_cut_off(&replay->threads);
}

void replay_finish(Replay *replay)
{
    StacksSeen seen = { replay->saw_allocation_stack, replay->methods.saw_cut_stack };

    pauses_finish(&replay->pauses, !threads_were_cut_off(&replay->threads));
    graft_free(&replay->graft);
    heapshots_finish(&replay->heapshots);
    threads_finish(&replay->threads);
    objects_finish(replay->objects);
    sites_finish(&replay->sites);
    methods_finish(&replay->methods);
    classes_finish(replay->classes);
    hits_free(&replay->hits);
    counters_free(&replay->counters);
    explain_gaps(replay->builder, replay->header, seen);
    free(replay);
}
