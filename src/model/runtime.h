/* What a managed runtime did: its events, and how long its objects lived. */
#ifndef PROWL_MODEL_RUNTIME_H
#define PROWL_MODEL_RUNTIME_H

#include <stdbool.h>

#include "model/ids.h"
#include "util/terms.h"

/* EventKind says what the fields hold. */
typedef struct {
    int64_t time, duration, value;
    int64_t count;   /* above 1 where alike events were merged; `duration` is then their sum */
    int64_t longest; /* of the merged durations; the builder works it out if it is 0 */
    EventKind kind;
    Unit unit; /* of `value` */
    StringId name;
    StackId stack;
    ThreadId thread;
    uint16_t period;
} Event;

/* The objects of one class, made at one stack, that met one fate. Ages are sums. */
typedef struct {
    TypeId type;
    StackId stack;
    Fate fate;
    bool estimated;
    int64_t objects, bytes, age_collections, age_time;
} Lifetime;

static inline void lifetime_merge(Lifetime *into, const Lifetime *from)
{
    into->estimated |= from->estimated;
    into->objects = add_capped(into->objects, from->objects);
    into->bytes = add_capped(into->bytes, from->bytes);
    into->age_collections = add_capped(into->age_collections, from->age_collections);
    into->age_time = add_capped(into->age_time, from->age_time);
}

#endif
