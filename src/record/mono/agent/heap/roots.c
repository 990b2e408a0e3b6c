#include "record/mono/agent/heap/roots.h"

#include <stdio.h>

#include "record/mono/agent/heap/fields.h"
#include "record/mono/agent/names/names.h"
#include "util/memory.h"

enum { MOST_PSEUDO_RANGES = 8 };

typedef struct {
    TableKey start;
    uintptr_t size;
    MonoGCRootSource source;
    const void *owner;   /* a MonoVTable for statics, a pthread_t for a thread's ranges */
    const char *purpose; /* a literal of Mono's */
} RootRange;

typedef LIST(RootRange) RootRanges;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HashTable ranges = { .entry_size = sizeof(RootRange) };

/* These come once, with the world stopped, when a suspended thread may hold the lock. */
static RootRange pseudo_ranges[MOST_PSEUDO_RANGES];
static size_t pseudo_range_count;

static bool is_pseudo(MonoGCRootSource source)
{
    return source == MONO_ROOT_SOURCE_FINALIZER_QUEUE || source == MONO_ROOT_SOURCE_EPHEMERON ||
           source == MONO_ROOT_SOURCE_TOGGLEREF;
}

static void on_register(UNUSED MonoProfiler *self, const mono_byte *start, uintptr_t size,
                        MonoGCRootSource source, const void *owner, const char *purpose)
{
    RootRange range = { { .first = (uintptr_t)start }, size, source, owner, purpose };

    if (is_pseudo(source)) {
        if (pseudo_range_count < MOST_PSEUDO_RANGES)
            pseudo_ranges[pseudo_range_count++] = range;
    } else if (start) {
        pthread_mutex_lock(&lock);

        RootRange *entry = table_enter(&ranges, range.start);
        if (entry)
            *entry = range;
        pthread_mutex_unlock(&lock);
    }
}

static void on_unregister(UNUSED MonoProfiler *self, const mono_byte *start)
{
    pthread_mutex_lock(&lock);

    RootRange *entry = table_lookup(&ranges, (TableKey){ .first = (uintptr_t)start });
    if (entry)
        table_remove(&ranges, entry);
    pthread_mutex_unlock(&lock);
}

void roots_install(void)
{
    mono_profiler_set_gc_root_register_callback(profiler, on_register);
    mono_profiler_set_gc_root_unregister_callback(profiler, on_unregister);
}

static int by_start(const void *a, const void *b)
{
    return ORDER(((const RootRange *)a)->start.first, ((const RootRange *)b)->start.first);
}

static int place_in_range(const void *place, const void *item)
{
    uintptr_t address = *(const uintptr_t *)place;
    const RootRange *range = item;

    return address < range->start.first ? -1 : address - range->start.first >= range->size;
}

static RootRanges sorted_ranges(void)
{
    RootRanges sorted = { 0 };

    pthread_mutex_lock(&lock);
    for (size_t slot = 0; slot < ranges.capacity; slot++) {
        const RootRange *range = table_slot(&ranges, slot);

        if (range)
            (void)list_push(&sorted, *range);
    }
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < pseudo_range_count; i++)
        (void)list_push(&sorted, pseudo_ranges[i]);
    array_sort(&sorted, by_start);
    return sorted;
}

static RootKind kind_of(MonoGCRootSource source)
{
    switch (source) {
    case MONO_ROOT_SOURCE_STATIC:
        return ROOT_STATIC;
    case MONO_ROOT_SOURCE_THREAD_STATIC:
        return ROOT_THREAD_STATIC;
    case MONO_ROOT_SOURCE_STACK:
    case MONO_ROOT_SOURCE_HANDLE:
        return ROOT_STACK;
    case MONO_ROOT_SOURCE_GC_HANDLE:
        return ROOT_HANDLE;
    case MONO_ROOT_SOURCE_FINALIZER_QUEUE:
        return ROOT_FINALIZER;
    default:
        return ROOT_RUNTIME;
    }
}

static LogId static_name(const RootRange *range, uintptr_t place)
{
    MonoClass *class = mono_vtable_class((MonoVTable *)range->owner);
    Slice field = static_field_at(class, place - range->start.first);
    char *owner = class_name(class), *text;
    int length = asprintf(&text, "%s.%.*s", owner, (int)field.length, field.data);

    mono_free(owner);
    if (length < 0)
        return 0;

    LogId name = log_string(stream, slice_of(text));
    free(text);
    return name;
}

static LogId thread_name(HashTable *names, const RootRange *range)
{
    Name *name = remembered(names, range->start);
    const RecordedThread *thread = name->id ? NULL : thread_find((pthread_t)range->owner);

    if (thread) {
        char number[32];

        snprintf(number, sizeof number, "thread %d", (int)thread->tid);
        name->id = log_string(stream, slice_of(*thread->name ? thread->name : number));
    }
    return name->id;
}

static LogId name_of(HashTable *thread_names, const RootRange *range, uintptr_t place)
{
    switch (kind_of(range->source)) {
    case ROOT_STATIC:
        return static_name(range, place);
    case ROOT_THREAD_STATIC:
    case ROOT_STACK:
        return thread_name(thread_names, range);
    case ROOT_RUNTIME:
        return log_string(stream, slice_of(range->purpose));
    default:
        return 0;
    }
}

void roots_write(const CopiedRoot *roots, size_t count)
{
    RootRanges sorted = sorted_ranges();
    HashTable thread_names = NAME_TABLE;

    for (size_t i = 0; i < count && sorted.count; i++) {
        const RootRange *range =
            bsearch(&roots[i].place, sorted.items, sorted.count, sizeof *range, place_in_range);

        log_root(stream, roots[i].object, range ? kind_of(range->source) : ROOT_RUNTIME,
                 range ? name_of(&thread_names, range, roots[i].place) : 0);
    }
    table_empty(&thread_names);
    list_free(&sorted);
}
