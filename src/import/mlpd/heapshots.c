#include "import/mlpd/heapshots.h"

/* Of a root range. */
enum {
    SOURCE_STACK = 1,
    SOURCE_FINALIZER_QUEUE = 2,
    SOURCE_STATIC = 3,
    SOURCE_THREAD_STATIC = 4,
    SOURCE_CONTEXT_STATIC = 5,
    SOURCE_GC_HANDLE = 6,
    SOURCE_HANDLE_STACK = 14,
};

/* Of a root in logs without ranges. */
enum { OLD_STACK, OLD_FINALIZER, OLD_HANDLE, OLD_KIND_MASK = 0xff, OLD_WEAK = 0x200 };

static StringId thread_name(const Heapshots *heapshots, uint64_t id)
{
    ThreadId thread = threads_at(heapshots->threads, id, heapshots->time)->id;

    return builder_profile(heapshots->builder)->threads.items[thread].name;
}

static HeapRoot describe_by_range(Heapshots *heapshots, uint64_t slot)
{
    const Extent *range = extents_find(&heapshots->root_ranges, slot);
    Classes *classes = heapshots->classes;

    if (!range)
        return (HeapRoot){ .kind = ROOT_RUNTIME };
    switch (range->kind) {
    case SOURCE_STACK:
    case SOURCE_HANDLE_STACK:
        return (HeapRoot){ .kind = ROOT_STACK, .name = thread_name(heapshots, range->key) };
    case SOURCE_THREAD_STATIC:
        return (HeapRoot){ .kind = ROOT_THREAD_STATIC, .name = thread_name(heapshots, range->key) };
    case SOURCE_CONTEXT_STATIC:
        return (HeapRoot){ .kind = ROOT_THREAD_STATIC, .name = range->name };
    case SOURCE_STATIC:
        return (HeapRoot){ .kind = ROOT_STATIC,
                           .name = classes_name(classes, classes_type(classes, range->key)) };
    case SOURCE_FINALIZER_QUEUE:
        return (HeapRoot){ .kind = ROOT_FINALIZER };
    case SOURCE_GC_HANDLE:
        return (HeapRoot){ .kind = ROOT_HANDLE };
    default:
        return (HeapRoot){ .kind = ROOT_RUNTIME, .name = range->name };
    }
}

static HeapRoot describe_by_type(uint64_t type)
{
    switch (type & OLD_KIND_MASK) {
    case OLD_STACK:
        return (HeapRoot){ .kind = ROOT_STACK };
    case OLD_FINALIZER:
        return (HeapRoot){ .kind = ROOT_FINALIZER };
    case OLD_HANDLE:
        return (HeapRoot){ .kind = ROOT_HANDLE };
    default:
        return (HeapRoot){ .kind = ROOT_RUNTIME };
    }
}

/* Old logs list the roots during the collection that precedes a heapshot, new ones inside it. */
static void take_roots(Heapshots *heapshots, const uint64_t *pairs, uint32_t count)
{
    if (heapshots->has_root_ranges && !heapshots->draft)
        return;
    for (uint32_t i = 0; i < count; i += 2)
        if (heapshots->has_root_ranges || !(pairs[i + 1] & OLD_WEAK))
            array_push(&heapshots->roots, (struct LoggedRoot){ pairs[i], pairs[i + 1] });
}

void heapshots_note_collection(Heapshots *heapshots)
{
    if (!heapshots->draft)
        heapshots->roots.count = 0;
}

static void take_object(Heapshots *heapshots, const MlpdRecord *record, const uint64_t *targets)
{
    /* An object with many references goes on in further events, whose size is 0. */
    if (record->size) {
        HeapObject object = { record->size, classes_type(heapshots->classes, record->id), 0, 0 };

        objects_sight(heapshots->objects, record->address, &object);
        draft_object(heapshots->draft, record->address, object);
    }
    for (uint32_t i = 0; i < record->words.count; i++)
        draft_reference(heapshots->draft, targets[i], 0);
}

static void commit(Heapshots *heapshots)
{
    for (size_t i = 0; i < heapshots->roots.count; i++) {
        struct LoggedRoot logged = heapshots->roots.items[i];
        HeapRoot root = heapshots->has_root_ranges ? describe_by_range(heapshots, logged.origin)
                                                   : describe_by_type(logged.origin);

        draft_root(heapshots->draft, logged.object, root.kind, root.name);
    }
    heapshots->roots.count = 0;
    draft_commit(heapshots->draft);
    heapshots->draft = NULL;
    objects_sweep(heapshots->objects, heapshots->time);
}

/* Half a heap would pass for a whole one. */
static void drop_unfinished(Heapshots *heapshots)
{
    if (!heapshots->draft)
        return;
    builder_warn_of_damage(heapshots->builder, "a heap snapshot is incomplete, and is left out");
    draft_abandon(heapshots->draft);
    heapshots->draft = NULL;
}

static void put_root_range(Heapshots *heapshots, const MlpdRecord *record)
{
    StringId label = builder_string(heapshots->builder, slice_of(record->text));

    extents_put(&heapshots->root_ranges,
                (Extent){ record->address, record->size, record->id, label, record->detail });
}

void heapshots_take(Heapshots *heapshots, const Batch *batch, const MlpdRecord *record)
{
    switch (record->kind) {
    case RECORD_HEAPSHOT_START:
        drop_unfinished(heapshots);
        heapshots->time = record->time;
        heapshots->draft = draft_new(heapshots->builder, record->time, 0);
        break;
    case RECORD_HEAP_OBJECT:
        if (heapshots->draft)
            take_object(heapshots, record, batch_words(batch, record));
        break;
    case RECORD_HEAPSHOT_END:
        if (heapshots->draft)
            commit(heapshots);
        break;
    case RECORD_ROOTS:
        take_roots(heapshots, batch_words(batch, record), record->words.count);
        break;
    default:
        put_root_range(heapshots, record);
        break;
    }
}

void heapshots_finish(Heapshots *heapshots)
{
    drop_unfinished(heapshots);
    extents_free(&heapshots->root_ranges);
    array_free(&heapshots->roots);
}
