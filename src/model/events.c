/*
 * Adds events and lifetimes to a profile.
 *
 * Each kind of event has a budget of its own, so that a flood of exceptions does not blur the
 * collections. Past it, alike events merge within stretches of time that double in width. Requests
 * are alike only if they took about as long, which keeps their percentiles, and the slowest stay
 * apart.
 */
#include "model/builder_state.h"

enum { EVENTS_PER_KIND = 50000, SLOWEST_KEPT_APART = 1000 };

static uint64_t hash_lifetime(const Lifetime *lifetime)
{
    return hash_mix(pack_pair(lifetime->type, lifetime->stack), lifetime->fate);
}

void index_runtime(Builder *builder)
{
    const Profile *profile = builder->profile;

    for (uint32_t i = 0; i < profile->lifetimes.count; i++)
        index_add(&builder->lifetimes, hash_lifetime(&profile->lifetimes.items[i]), i + 1);
    for (size_t i = 0; i < profile->events.count; i++)
        builder->event_budgets[profile->events.items[i].kind].count++;
}

/* Where a value says what happened, and not how much, events that differ in it stay apart. */
static int64_t outcome_of(const Event *event)
{
    bool is_outcome = event->kind == EVENT_ASSEMBLY || event->kind == EVENT_THREAD ||
                      event->kind == EVENT_REQUEST;

    return is_outcome ? event->value : 0;
}

static unsigned pace_of(const Event *event)
{
    return event->kind == EVENT_REQUEST ? bucket_of(event->longest) : 0;
}

static uint64_t hash_event(const Event *event, int64_t grain)
{
    return hash_mix(hash_mix((uint64_t)(event->time / grain), pack_pair(event->name, event->stack)),
                    pack_pair(event->thread, event->period) ^ (uint64_t)outcome_of(event)) +
           pace_of(event);
}

static bool alike(const Event *a, const Event *b, int64_t grain)
{
    return a->time / grain == b->time / grain && a->name == b->name && a->stack == b->stack &&
           a->thread == b->thread && a->period == b->period && outcome_of(a) == outcome_of(b) &&
           pace_of(a) == pace_of(b);
}

static void merge_event(Event *into, const Event *from)
{
    if (into->kind == EVENT_JIT)
        into->value = add_capped(into->value, from->value);
    else if (from->time >= into->time)
        into->value = from->value;
    into->time = MAX(into->time, from->time);
    into->count = add_capped(into->count, from->count);
    into->duration = add_capped(into->duration, from->duration);
    into->longest = MAX(into->longest, from->longest);
}

/* Whether an indexed event took this one in. If not, it is indexed as the one at `place`. */
static bool absorbed(Builder *builder, const Event *event, size_t place)
{
    Event *events = builder->profile->events.items;
    int64_t grain = builder->event_budgets[event->kind].grain;
    uint64_t hash = hash_event(event, grain);
    IndexProbe probe = index_probe(&builder->events, hash);

    for (uint32_t number; (number = index_next(&probe));) {
        if (alike(&events[number - 1], event, grain)) {
            merge_event(&events[number - 1], event);
            return true;
        }
    }
    index_add(&builder->events, hash, (uint32_t)place + 1);
    return false;
}

/* The least duration that few enough requests exceed. */
static int64_t bar_of_slowest(const Profile *profile)
{
    int64_t bar = 0;

    for (int64_t step = INT64_C(1) << 62; step; step /= 2) {
        size_t slower = 0;

        for (size_t i = 0; i < profile->events.count && slower <= SLOWEST_KEPT_APART; i++)
            slower += profile->events.items[i].kind == EVENT_REQUEST &&
                      profile->events.items[i].longest >= bar + step;
        bar += slower > SLOWEST_KEPT_APART ? step : 0;
    }
    return bar;
}

static void merge_alike(Builder *builder, EventKind kind, int64_t longest)
{
    Profile *profile = builder->profile;
    size_t kept = 0;

    index_clear(&builder->events);
    for (size_t i = 0; i < profile->events.count; i++) {
        Event event = profile->events.items[i];

        if (event.kind == kind && event.longest <= longest && absorbed(builder, &event, kept))
            builder->event_budgets[kind].count--;
        else
            profile->events.items[kept++] = event;
    }
    profile->events.count = kept;
}

static void keep_to_event_budget(Builder *builder, EventKind kind)
{
    EventBudget *budget = &builder->event_budgets[kind];
    int64_t length = builder->profile->end - builder->profile->start;
    int64_t longest = kind == EVENT_REQUEST ? bar_of_slowest(builder->profile) : INT64_MAX;

    budget->grain = MAX(budget->grain, length / EVENTS_PER_KIND + 1);
    merge_alike(builder, kind, longest);
    while (budget->count > EVENTS_PER_KIND / 2 && budget->grain <= length / 2) {
        budget->grain *= 2;
        merge_alike(builder, kind, longest);
    }
    /* Events that all differ cannot merge; trying again at once would be quadratic. */
    budget->limit = 2 * budget->count;
}

void builder_add_event(Builder *builder, Event event)
{
    builder_reach(builder, event.time);
    if (event.kind >= EVENT_KINDS || !builder_may_grow(builder))
        return;
    event.count = MAX(event.count, 1);
    event.duration = MAX(event.duration, 0);
    event.longest = CLAMP(event.longest, event.duration / event.count, event.duration);
    array_push(&builder->profile->events, event);

    EventBudget *budget = &builder->event_budgets[event.kind];
    if (++budget->count > MAX(budget->limit, EVENTS_PER_KIND))
        keep_to_event_budget(builder, event.kind);
}

void builder_add_lifetime(Builder *builder, Lifetime lifetime)
{
    Profile *profile = builder->profile;
    uint64_t hash = hash_lifetime(&lifetime);
    IndexProbe probe = index_probe(&builder->lifetimes, hash);

    if (lifetime.fate >= FATE_KINDS || builder->failed)
        return;
    for (uint32_t number; (number = index_next(&probe));) {
        Lifetime *row = &profile->lifetimes.items[number - 1];

        if (row->type != lifetime.type || row->stack != lifetime.stack ||
            row->fate != lifetime.fate)
            continue;
        lifetime_merge(row, &lifetime);
        return;
    }
    if (!builder_may_grow(builder))
        return;
    array_push(&profile->lifetimes, lifetime);
    index_add(&builder->lifetimes, hash, (uint32_t)profile->lifetimes.count);
}
