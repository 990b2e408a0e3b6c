#include "record/mono/agent/heap/objects.h"

#include "record/mono/agent/heap/address_map.h"
#include "record/mono/agent/heap/lifetimes.h"

/* An index into `objects`, plus 1. */
typedef uint32_t ObjectNumber;

/* Entries lie all over memory, so they are fetched so many turns before they are needed. */
enum { LOOK_AHEAD = 16 };

static atomic_bool followed;
static _Atomic uint32_t cycle;

static LIST(TrackedObject) objects; /* an unused entry has no address */
static LIST(ObjectNumber) unused, young;
static ObjectMap numbers;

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

void objects_add_birth(ThreadData *data, TrackedObject object)
{
    object.birth_time = has_mode(MODE_LIFETIME) ? clock_now() : 0;
    object.birth_cycle = cycle;
    (void)list_push(&data->births, object);
}

/* Mono only compares the address with the nursery's. */
static bool is_young(const TrackedObject *object)
{
    return mono_gc_get_generation((MonoObject *)object->address) == 0;
}

static TrackedObject *numbered(ObjectNumber number)
{
    return number ? &objects.items[number - 1] : NULL;
}

static ObjectNumber number_of(const TrackedObject *object)
{
    return (ObjectNumber)(object - objects.items) + 1;
}

static TrackedObject *object_at(uintptr_t address)
{
    return numbered(address_get(&numbers, address));
}

static void count_alive(const TrackedObject *object, int change)
{
    if (has_mode(MODE_LIFETIME))
        lifetimes_count(object, is_young(object) ? FATE_ALIVE_YOUNG : FATE_ALIVE_OLD, change);
}

static void lift(const TrackedObject *object)
{
    address_set(&numbers, object->address, 0);
    count_alive(object, -1);
}

static void bury(TrackedObject *object)
{
    lift(object);
    if (has_mode(MODE_LIFETIME))
        lifetimes_count(object, is_young(object) ? FATE_DIED_YOUNG : FATE_DIED_OLD, 1);
    object->address = 0;
    (void)list_push(&unused, number_of(object));
}

/* Whatever was known to be there has died. */
static void vacate(uintptr_t address)
{
    TrackedObject *earlier = object_at(address);

    if (earlier)
        bury(earlier);
}

static void put_at(TrackedObject *object, uintptr_t address)
{
    object->address = address;
    address_set(&numbers, address, number_of(object));
    count_alive(object, 1);
}

static TrackedObject *add_object(TrackedObject object)
{
    vacate(object.address);
    if (unused.count > LOOK_AHEAD)
        __builtin_prefetch(numbered(unused.items[unused.count - LOOK_AHEAD]), 1);

    TrackedObject *entry = unused.count ? numbered(unused.items[--unused.count]) : NULL;
    if (!entry && (objects.count == UINT32_MAX || !list_room(&objects, 1)))
        return NULL;
    if (!entry)
        entry = &objects.items[objects.count++];
    *entry = object;
    put_at(entry, object.address);
    if (is_young(entry))
        (void)list_push(&young, number_of(entry));
    return entry;
}

/*
 * Where Mono suspends threads at any instruction, one may be busy with its list. Its births are
 * then lost, since by the next collection their addresses mean nothing.
 */
void objects_gather_births(void)
{
    for (const RecordedThread *thread = threads_first(); thread; thread = thread->next) {
        ThreadData *data = thread->own;

        if (!data || thread->tracks[TRACK_ALLOCATIONS].busy)
            continue;
        for (size_t i = 0; i < data->births.count; i++)
            if (data->births.items[i].birth_cycle == cycle)
                add_object(data->births.items[i]);
        data->births.count = 0;
    }
}

static void move(uintptr_t from, uintptr_t to)
{
    TrackedObject *object = object_at(from);

    vacate(to);
    if (object) {
        lift(object);
        put_at(object, to);
        object->survived = true;
    }
}

void objects_moved(MonoObject *const *pairs, size_t count)
{
    for (size_t i = 0; i + 1 < count; i += 2)
        __builtin_prefetch(object_at((uintptr_t)pairs[i]), 1);
    for (size_t i = 0; i + 1 < count; i += 2)
        move((uintptr_t)pairs[i], (uintptr_t)pairs[i + 1]);
}

void objects_rooted(uintptr_t address)
{
    TrackedObject *object = object_at(address);

    if (object && object->address == address)
        object->survived = true;
}

void objects_settle(void)
{
    size_t kept = 0;

    for (size_t i = 0; i < young.count; i++) {
        TrackedObject *object = numbered(young.items[i]);

        if (i + LOOK_AHEAD < young.count)
            __builtin_prefetch(numbered(young.items[i + LOOK_AHEAD]), 1);
        if (!object->address || !is_young(object))
            continue;
        if (object->survived)
            young.items[kept++] = young.items[i];
        else
            bury(object);
        object->survived = false;
    }
    young.count = kept;
    cycle++;
}

/* An object that was allocated old while logging was off may lie where a dead one is known. */
TrackedObject *objects_meet(TrackedObject found, bool adopt)
{
    TrackedObject *object = object_at(found.address);

    if (!object || object->class != found.class || object->size != found.size)
        object = adopt ? add_object(found) : NULL;
    if (object)
        object->met = true;
    return object;
}

void objects_sweep(void)
{
    for (size_t i = 0; i < objects.count; i++) {
        TrackedObject *object = &objects.items[i];

        if (object->address && !object->met)
            bury(object);
        object->met = false;
    }
}
