/*
 * Follows the sampled objects through collections. A collection tells where each generation lies,
 * and then the ranges that survived or moved; what it condemned and did not mention is dead.
 */
#include <math.h>

#include "dotnet/trace/state.h"
#include "util/search.h"

enum { OLDEST_GENERATION = 2 };

typedef struct {
    Birth birth;
    uint64_t destination; /* 0 until the collection says that it survives */
    uint64_t first_collection;
    uint8_t generation;
    Fate posted; /* FATE_UNKNOWN until it has been */
} FollowedObject;

typedef ARRAY(FollowedObject) Flock;

typedef struct {
    uint64_t start, length;
    uint8_t generation;
} GenerationRange;

struct Lifetimes {
    Flock safe;
    Flock condemned[2]; /* by a blocking and by a background collection; in address order */
    ARRAY(GenerationRange) ranges;
    uint64_t collections;
    bool told; /* whether the trace has survivors at all */

    /* A collection that has begun, and may still be telling its ranges. */
    bool undecided, background;
    uint32_t generation;
};

Lifetimes *lifetimes_new(void)
{
    return xcalloc(1, sizeof(Lifetimes));
}

void lifetimes_free(Lifetimes *lifetimes)
{
    array_free(&lifetimes->safe);
    for (size_t i = 0; i < LENGTH(lifetimes->condemned); i++)
        array_free(&lifetimes->condemned[i]);
    array_free(&lifetimes->ranges);
    free(lifetimes);
}

static int by_start(const void *a, const void *b)
{
    return ORDER(((const GenerationRange *)a)->start, ((const GenerationRange *)b)->start);
}

static int by_address(const void *a, const void *b)
{
    return ORDER(((const FollowedObject *)a)->birth.address,
                 ((const FollowedObject *)b)->birth.address);
}

static bool starts_by(const void *range, const void *address)
{
    return ((const GenerationRange *)range)->start <= *(const uint64_t *)address;
}

static bool lies_before(const void *object, const void *address)
{
    return ((const FollowedObject *)object)->birth.address < *(const uint64_t *)address;
}

/* The collector may leave a survivor in its generation, or demote it. */
static uint8_t generation_of(const Lifetimes *lifetimes, const FollowedObject *object)
{
    size_t count = array_count_before(&lifetimes->ranges, &object->birth.address, starts_by);
    const GenerationRange *range = count ? &lifetimes->ranges.items[count - 1] : NULL;

    return range && object->birth.address - range->start < range->length ? range->generation
                                                                         : object->generation;
}

static void condemn(Lifetimes *lifetimes)
{
    Flock *condemned = &lifetimes->condemned[lifetimes->background];
    size_t kept = 0;

    if (!lifetimes->undecided)
        return;
    lifetimes->undecided = false;
    array_sort(&lifetimes->ranges, by_start);
    for (size_t i = 0; i < lifetimes->safe.count; i++) {
        FollowedObject object = lifetimes->safe.items[i];
        uint8_t generation = generation_of(lifetimes, &object);

        object.destination = 0;
        if (lifetimes->background ? generation == OLDEST_GENERATION
                                  : generation <= lifetimes->generation)
            array_push(condemned, object);
        else
            lifetimes->safe.items[kept++] = object;
    }
    lifetimes->safe.count = kept;
    array_sort(condemned, by_address);
}

void take_birth(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    Lifetimes *lifetimes = trace->lifetimes;
    FollowedObject object = { .first_collection = lifetimes->collections, .posted = FATE_UNKNOWN };

    (void)in;
    condemn(lifetimes);
    memcpy(&object.birth, event->payload.data, sizeof object.birth);
    /* Whole numbers, so that what is posted can be taken back exactly. */
    object.birth.count = fmax(round(object.birth.count), 1);
    object.birth.bytes = round(object.birth.bytes);
    object.generation = object.birth.large ? OLDEST_GENERATION : 0;
    array_push(&lifetimes->safe, object);
}

void lifetimes_begin_collection(Trace *trace, uint32_t generation, bool background)
{
    Lifetimes *lifetimes = trace->lifetimes;

    condemn(lifetimes);
    lifetimes->ranges.count = 0;
    lifetimes->undecided = true;
    lifetimes->generation = generation;
    lifetimes->background = background;
}

void take_generation_range(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    uint8_t generation = cursor_byte(in);
    GenerationRange range = { .generation = MIN(generation, OLDEST_GENERATION) };

    (void)event;
    range.start = take_pointer(trace, in);
    range.length = cursor_fixed(in, 8);
    trace->lifetimes->told = true;
    if (trace->lifetimes->undecided && range.length)
        array_push(&trace->lifetimes->ranges, range);
}

static void spare(Flock *flock, uint64_t start, uint64_t length, uint64_t new_start)
{
    for (size_t i = array_count_before(flock, &start, lies_before);
         i < flock->count && flock->items[i].birth.address - start < length; i++)
        flock->items[i].destination = flock->items[i].birth.address - start + new_start;
}

static void take_ranges(Trace *trace, Cursor *in, bool moved)
{
    Lifetimes *lifetimes = trace->lifetimes;

    condemn(lifetimes);
    cursor_bytes(in, 8); /* the event's number, and how many ranges it has */
    skip_instance(in);
    while (cursor_left(in)) {
        uint64_t start = take_pointer(trace, in);
        uint64_t new_start = moved ? take_pointer(trace, in) : start, length = cursor_fixed(in, 8);

        for (size_t i = 0; i < LENGTH(lifetimes->condemned); i++)
            spare(&lifetimes->condemned[i], start, length, new_start);
    }
}

void take_survivors(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    (void)event;
    take_ranges(trace, in, false);
}

void take_moves(Trace *trace, const NettraceEvent *event, Cursor *in)
{
    (void)event;
    take_ranges(trace, in, true);
}

static Posting posting_of(const Birth *birth, Fate fate, double sign)
{
    return (Posting){ .kind = POSTING_LIFETIME + fate,
                      .stack = birth->stack,
                      .type = birth->type,
                      .time = birth->time,
                      .count = sign * birth->count,
                      .amount = sign * birth->bytes };
}

/* Its age is posted only with its last fate, when `end` is not TIME_NONE. */
static void post_fate(Trace *trace, FollowedObject *object, Fate fate, int64_t end)
{
    Posting before = posting_of(&object->birth, object->posted, -1);
    Posting after = posting_of(&object->birth, fate, 1);

    if (fate == object->posted && end == TIME_NONE)
        return;
    if (end != TIME_NONE) {
        after.age.collections =
            after.count * (double)(trace->lifetimes->collections - object->first_collection);
        after.age.time = after.count * (double)MAX(end - object->birth.time, 0);
    }
    if (object->posted != FATE_UNKNOWN)
        ledger_post(&trace->costs, &before);
    ledger_post(&trace->costs, &after);
    object->posted = fate;
}

void lifetimes_end_collection(Trace *trace, bool background, int64_t time)
{
    Lifetimes *lifetimes = trace->lifetimes;
    Flock *condemned = &lifetimes->condemned[background];

    condemn(lifetimes);
    for (size_t i = 0; i < condemned->count && lifetimes->told; i++) {
        FollowedObject *object = &condemned->items[i];

        if (!object->destination) {
            post_fate(trace, object, object->generation ? FATE_DIED_OLD : FATE_DIED_YOUNG, time);
            continue;
        }
        object->birth.address = object->destination;
        if (object->generation < OLDEST_GENERATION)
            object->generation++;
        array_push(&lifetimes->safe, *object);
    }
    condemned->count = 0;
    lifetimes->collections++;
    if (!lifetimes->told)
        lifetimes->safe.count = 0;
}

static void post_living(Trace *trace, Flock *flock, int64_t end)
{
    for (size_t i = 0; i < flock->count; i++)
        post_fate(trace, &flock->items[i],
                  flock->items[i].generation ? FATE_ALIVE_OLD : FATE_ALIVE_YOUNG, end);
}

void lifetimes_post(Trace *trace, int64_t end)
{
    Lifetimes *lifetimes = trace->lifetimes;

    if (!lifetimes->told && !trace->wants.is_live)
        return;
    post_living(trace, &lifetimes->safe, end);
    for (size_t i = 0; i < LENGTH(lifetimes->condemned); i++)
        post_living(trace, &lifetimes->condemned[i], end);
}
