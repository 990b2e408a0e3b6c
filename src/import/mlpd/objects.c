#include "import/mlpd/objects.h"

#include "import/mlpd/address_map.h"

enum {
    LARGE_OBJECT_BYTES = 8000, /* bigger ones are born old, and never move */
    LOOK_AHEAD = 6,
    MOST_FOLLOWED = 500000, /* with no heapshot to come, further promoted ones are let go */
};

/* Marks a value of the address map as the identity of an object whose allocation is unknown. */
#define BARE_IDENTITY (UINT32_C(1) << 31)

typedef struct {
    uint32_t *place; /* in the address map, which holds 1 + its index */
    int64_t born;
    uint64_t size : 48;
    bool old : 1, sighted : 1, spared : 1;
    SiteId site;
    uint32_t identity;
    uint32_t born_after, alive_after; /* numbers of collections */
} LoggedObject;

struct Objects {
    Builder *builder;
    Sites *sites;
    AddressMap addresses;
    ARRAY(LoggedObject) followed;
    ARRAY(int64_t) collections; /* their times */
    uint32_t last_major;        /* the number of collections when it began, itself included */
    uint32_t last_identity;
    bool saw_moves, has_heapshots;
};

Objects *objects_new(Sites *sites, const LogHeader *header)
{
    Objects *objects = xcalloc(1, sizeof *objects);

    objects->builder = sites->builder;
    objects->sites = sites;
    objects->addresses.shift = header->pointer_size == 8 ? 4 : 3; /* a header is two pointers */
    objects->has_heapshots = header->wants_heapshots;
    return objects;
}

static uint32_t collection_count(const Objects *objects)
{
    return (uint32_t)objects->collections.count;
}

static LoggedObject *object_in(const Objects *objects, const uint32_t *place)
{
    return place && *place && !(*place & BARE_IDENTITY) ? &objects->followed.items[*place - 1]
                                                        : NULL;
}

/* NULL if memory has run out. */
static uint32_t *make_place(Objects *objects, uint64_t address)
{
    uint32_t *place = address_find(&objects->addresses, address);

    if (!place && builder_ok(objects->builder, NULL))
        place = address_place(&objects->addresses, address);
    return place;
}

/* The age in collections counts those that the object survived. */
static void add_lifetime(const Objects *objects, const LoggedObject *object, Lifetime lifetime,
                         int64_t until)
{
    /* A log of allocations alone has nothing to tell of lifetimes. */
    if (objects->collections.count == 0)
        return;
    lifetime.objects = 1;
    lifetime.bytes = (int64_t)object->size;
    lifetime.age_time = MAX(0, until - object->born);
    sites_add_lifetime(objects->sites, object->site, &lifetime);
}

/* A young object fell to the first collection that did not move it; an old one, to the latest. */
static void add_death(const Objects *objects, const LoggedObject *object)
{
    uint32_t count = collection_count(objects), survived = object->alive_after;

    if (object->old && count > survived)
        survived = count - 1;

    Lifetime lifetime = {
        .fate = object->old ? FATE_DIED_OLD : FATE_DIED_YOUNG,
        .estimated = !objects->has_heapshots,
        .age_collections = survived - object->born_after,
    };
    add_lifetime(objects, object, lifetime,
                 survived < count ? objects->collections.items[survived] : object->born);
}

/* For an object that is followed no further. */
static void add_last_known(const Objects *objects, const LoggedObject *object, Fate fate)
{
    uint32_t count = collection_count(objects);
    Lifetime lifetime = {
        .fate = fate,
        .estimated = !objects->has_heapshots || object->alive_after < count,
        .age_collections = count - object->born_after,
    };

    add_lifetime(objects, object, lifetime, builder_profile(objects->builder)->end);
}

/* The last object takes its index. */
static void forget(Objects *objects, LoggedObject *object)
{
    const LoggedObject *last = array_last(&objects->followed);

    *last->place = *object->place;
    *object->place = 0;
    *object = *last;
    objects->followed.count--;
}

static void bury(Objects *objects, LoggedObject *object)
{
    add_death(objects, object);
    forget(objects, object);
}

void objects_allocate(Objects *objects, uint64_t address, uint64_t size, SiteId site, int64_t time)
{
    uint32_t *place = make_place(objects, address);
    LoggedObject *object = object_in(objects, place);

    if (!place)
        return;
    /*
     * Objects lie in no order, and waiting for each to come from memory would take most of the
     * time. The nursery fills upwards, so what lies a little further on is wanted next.
     */
    if (address_places_after(&objects->addresses, address) >= 3 * LOOK_AHEAD)
        for (size_t i = 2 * LOOK_AHEAD; i < 3 * LOOK_AHEAD; i++)
            __builtin_prefetch(object_in(objects, place + i));
    if (object) {
        add_death(objects, object);
    } else {
        array_resize(&objects->followed, objects->followed.count + 1);
        object = array_last(&objects->followed);
        *place = (uint32_t)objects->followed.count;
    }
    *object = (LoggedObject){
        .place = place,
        .born = time,
        .size = size & ((UINT64_C(1) << 48) - 1),
        .old = size > LARGE_OBJECT_BYTES,
        .site = site,
        .born_after = collection_count(objects),
        .alive_after = collection_count(objects),
    };
}

static void move(Objects *objects, uint32_t *source, uint64_t to)
{
    bool is_known = source && *source;
    bool is_followed =
        is_known && (objects->has_heapshots || objects->followed.count < MOST_FOLLOWED);
    uint32_t *target =
        is_followed ? make_place(objects, to) : address_find(&objects->addresses, to);

    if (source == target)
        return;
    if (object_in(objects, target))
        bury(objects, object_in(objects, target));
    if (target)
        *target = 0;

    LoggedObject *object = object_in(objects, source);
    if (object) {
        object->old = true;
        object->alive_after = collection_count(objects);
    }
    if (is_followed && target) {
        *target = *source;
        *source = 0;
        if (object)
            object->place = target;
    } else if (object) {
        add_last_known(objects, object, FATE_UNKNOWN);
        forget(objects, object);
    }
}

void objects_move(Objects *objects, const uint64_t *addresses, size_t count)
{
    objects->saw_moves = true;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(object_in(objects, address_find(&objects->addresses, addresses[i])));
    for (size_t i = 1; i < count; i += 2)
        move(objects, address_find(&objects->addresses, addresses[i - 1]), addresses[i]);
}

void objects_note_collection(Objects *objects, int64_t time, bool major)
{
    array_push(&objects->collections, time);
    if (major)
        objects->last_major = collection_count(objects);
}

TypeId objects_type_at(const Objects *objects, uint64_t address)
{
    const LoggedObject *object = object_in(objects, address_find(&objects->addresses, address));

    return object ? objects->sites->known.items[object->site].type : 0;
}

static uint32_t new_identity(Objects *objects)
{
    return objects->last_identity + 1 < BARE_IDENTITY ? ++objects->last_identity : 0;
}

void objects_sight(Objects *objects, uint64_t address, HeapObject *sighted)
{
    /* Without moves, an address says nothing of which object lies there. */
    uint32_t *place = objects->saw_moves ? make_place(objects, address)
                                         : address_find(&objects->addresses, address);
    LoggedObject *object = object_in(objects, place);

    objects->has_heapshots = true;
    if (object) {
        if (!object->identity)
            object->identity = new_identity(objects);
        object->sighted = true;
        object->alive_after = collection_count(objects);
        sighted->identity = object->identity;
        sighted->birth = objects->sites->known.items[object->site].stack;
    } else if (place && objects->saw_moves) {
        if (!*place)
            *place = new_identity(objects) | BARE_IDENTITY;
        sighted->identity = *place & ~BARE_IDENTITY;
    }
}

void objects_sweep(Objects *objects, int64_t time)
{
    for (size_t i = objects->followed.count; i-- > 0;) {
        LoggedObject *object = &objects->followed.items[i];

        /* An old log can have an allocation before the heapshot that really preceded it. */
        object->spared = !object->spared && object->born > time;
        if (object->sighted || object->spared)
            object->sighted = false;
        else
            bury(objects, object);
    }
}

void objects_finish(Objects *objects)
{
    for (size_t i = 0; i < objects->followed.count; i++) {
        const LoggedObject *object = &objects->followed.items[i];

        if (object->old)
            add_last_known(objects, object,
                           object->alive_after < objects->last_major ? FATE_UNKNOWN
                                                                     : FATE_ALIVE_OLD);
        else if (object->alive_after == collection_count(objects))
            add_last_known(objects, object, FATE_ALIVE_YOUNG);
        else
            add_death(objects, object);
    }
    address_map_free(&objects->addresses);
    array_free(&objects->followed);
    array_free(&objects->collections);
    free(objects);
}
