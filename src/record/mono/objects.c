#include "record/mono/objects.h"

#include "record/mono/lifetimes.h"

typedef struct {
    TableKey from;
    uintptr_t to;
} Survivor;

static atomic_bool followed;
static _Atomic uint32_t cycle;

/* Most objects die young and never get this far. */
static Table tracked = { .entry_size = sizeof(TrackedObject) };
static LIST(uintptr_t) pinned; /* those of them that are still in the nursery */

static Table survivors = { .entry_size = sizeof(Survivor) }; /* of the nursery, this time */
static LIST(TrackedObject) young;

void objects_follow(void)
{
    followed = true;
}

bool objects_are_followed(void)
{
    return followed;
}

uint32_t objects_cycle(void)
{
    return cycle;
}

/* Mono only compares the address with the nursery's. */
static bool is_young(uintptr_t address)
{
    return mono_gc_get_generation((MonoObject *)address) == 0;
}

static TableKey at(uintptr_t address)
{
    return (TableKey){ .first = address };
}

static void count_alive(const TrackedObject *object, int change)
{
    lifetimes_count(object, is_young(object->place.first) ? FATE_ALIVE_YOUNG : FATE_ALIVE_OLD,
                    change);
}

static void count_dead(const TrackedObject *object)
{
    lifetimes_count(object, is_young(object->place.first) ? FATE_DIED_YOUNG : FATE_DIED_OLD, 1);
}

/* Returns a copy, since the entry's slot may be taken by another. */
static TrackedObject untrack(TrackedObject *entry)
{
    TrackedObject object = *entry;

    count_alive(&object, -1);
    table_remove(&tracked, entry);
    return object;
}

/* Whatever was known to be at this address has died. */
static void vacate(uintptr_t address)
{
    TrackedObject *entry = table_lookup(&tracked, at(address));

    if (entry) {
        TrackedObject dead = untrack(entry);

        count_dead(&dead);
    }
}

static TrackedObject *track_at(uintptr_t address, TrackedObject object)
{
    vacate(address);

    TrackedObject *entry = table_enter(&tracked, at(address));
    if (!entry)
        return NULL;
    *entry = object;
    entry->place = at(address);
    count_alive(entry, 1);
    if (is_young(address))
        (void)list_push(&pinned, address);
    return entry;
}

void objects_add_birth(ThreadData *data, TrackedObject object)
{
    object.birth_time = has_mode(MODE_LIFETIME) ? clock_now() : 0;
    object.birth_cycle = cycle;
    (void)list_push(&data->births, object);
}

static void add_survivor(uintptr_t from, uintptr_t to)
{
    Survivor *survivor = table_enter(&survivors, at(from));

    if (survivor && (!survivor->to || to != from))
        survivor->to = to;
}

void objects_moved(uintptr_t from, uintptr_t to)
{
    if (!is_young(to))
        vacate(to);
    if (is_young(from)) {
        add_survivor(from, to);
        return;
    }

    TrackedObject *entry = table_lookup(&tracked, at(from));
    if (entry)
        track_at(to, untrack(entry));
}

void objects_rooted(uintptr_t address)
{
    if (is_young(address))
        add_survivor(address, address);
}

/* Large objects are born old. */
static void settle_object(const TrackedObject *object)
{
    const Survivor *survivor = table_lookup(&survivors, object->place);

    if (survivor || !is_young(object->place.first))
        track_at(survivor ? survivor->to : object->place.first, *object);
    else
        count_dead(object);
}

static void settle_pinned(void)
{
    young.count = 0;
    while (pinned.count) {
        TrackedObject *entry = table_lookup(&tracked, at(pinned.items[--pinned.count]));

        if (entry)
            (void)list_push(&young, untrack(entry));
    }
    for (size_t i = 0; i < young.count; i++)
        settle_object(&young.items[i]);
}

/*
 * Where Mono suspends threads at any instruction, one may be busy with its list. Its births are
 * then lost, since by the next collection their addresses mean nothing.
 */
static void settle_births(const RecordedThread *thread)
{
    ThreadData *data = thread->own;

    if (!data || thread->tracks[TRACK_ALLOCATIONS].busy)
        return;
    for (size_t i = 0; i < data->births.count; i++)
        if (data->births.items[i].birth_cycle == cycle)
            settle_object(&data->births.items[i]);
    data->births.count = 0;
}

void objects_settle(void)
{
    settle_pinned();
    for (const RecordedThread *thread = threads_first(); thread; thread = thread->next)
        settle_births(thread);
    table_empty(&survivors);
    cycle++;
}

/* An object that was allocated old while logging was off may lie where a dead one is known. */
TrackedObject *objects_meet(uintptr_t address, MonoClass *class, uint32_t size, bool adopt)
{
    TrackedObject *object = table_lookup(&tracked, at(address));

    if (!object || object->class != class || object->size != size)
        object = adopt ? track_at(address, (TrackedObject){ .class = class, .size = size }) : NULL;
    if (object)
        object->seen_cycle = cycle;
    return object;
}

void objects_sweep(void)
{
    for (size_t slot = 0; slot < tracked.capacity; slot++)
        for (const TrackedObject *object;
             (object = table_slot(&tracked, slot)) && object->seen_cycle != cycle;)
            vacate(object->place.first);
}
