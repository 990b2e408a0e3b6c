/* Puts one thing in the place of another, as for logs that define late what they use. */
#include "model/builder_state.h"

void builder_redirect_frame(Builder *builder, FrameId stand_in, FunctionId function)
{
    builder->profile->frames.items[stand_in].function = function;
}

/* Whether the id had a replacement. */
static bool replace(uint32_t *id, const Map *replacements)
{
    uint32_t other = map_get(replacements, *id);

    if (other)
        *id = other;
    return other != 0;
}

static void replace_in_samples(Builder *builder, const Map *by_stand_in)
{
    Profile *profile = builder->profile;
    bool changed = false;

    for (size_t i = 0; i < profile->samples.count; i++)
        changed |= replace(&profile->samples.items[i].type, by_stand_in);
    if (changed)
        refile_samples(builder, NULL, NULL);
}

/* In place: a row is added again no further on than it was. */
static void replace_in_lifetimes(Builder *builder, const Map *by_stand_in)
{
    Profile *profile = builder->profile;
    size_t count = profile->lifetimes.count;

    index_clear(&builder->lifetimes);
    profile->lifetimes.count = 0;
    for (size_t i = 0; i < count; i++) {
        Lifetime lifetime = profile->lifetimes.items[i];

        replace(&lifetime.type, by_stand_in);
        builder_add_lifetime(builder, lifetime);
    }
}

static void replace_in_snapshot(Snapshot *snapshot, const Map *by_stand_in)
{
    bool changed = false;
    Map numbers = { 0 };
    uint32_t kept = 0;

    for (size_t i = 0; i < snapshot->types.count; i++)
        changed |= replace(&snapshot->types.items[i], by_stand_in);
    if (!changed)
        return;
    for (size_t i = 0; i < snapshot->census.count; i++) {
        Tally tally = snapshot->census.items[i];

        replace(&tally.type, by_stand_in);
        if (!map_get(&numbers, tally.type)) {
            snapshot->census.items[kept++] = (Tally){ .type = tally.type };
            map_put(&numbers, tally.type, kept);
        }

        Tally *sum = &snapshot->census.items[map_get(&numbers, tally.type) - 1];
        sum->objects += tally.objects;
        sum->bytes += tally.bytes;
    }
    snapshot->census.count = kept;
    map_free(&numbers);
    snapshot_drop_graph(snapshot);
}

void builder_replace_types(Builder *builder, const Map *by_stand_in)
{
    replace_in_samples(builder, by_stand_in);
    replace_in_lifetimes(builder, by_stand_in);
    for (size_t i = 0; i < builder->profile->snapshots.count; i++)
        replace_in_snapshot(builder->profile->snapshots.items[i], by_stand_in);
}

void builder_replace_stacks(Builder *builder, const Map *by_stack)
{
    Profile *profile = builder->profile;

    for (size_t i = 0; i < profile->events.count; i++)
        replace(&profile->events.items[i].stack, by_stack);
    for (size_t i = 0; i < profile->spans.count; i++)
        replace(&profile->spans.items[i].stack, by_stack);
    for (size_t i = 0; i < profile->lifetimes.count; i++)
        replace(&profile->lifetimes.items[i].stack, by_stack);
    for (size_t i = 0; i < profile->kept_calls.count; i++) {
        KeptCall *call = &profile->kept_calls.items[i];

        replace(&call->span.stack, by_stack);
        for (size_t part = 0; part < call->parts.count; part++)
            replace(&call->parts.items[part].stack, by_stack);
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        replace(&profile->samples.items[i].stack, by_stack);
    refile_samples(builder, NULL, NULL);
}

void builder_replace_threads(Builder *builder, const Map *by_thread)
{
    Profile *profile = builder->profile;

    for (ThreadId id = 1; id < profile->threads.count; id++)
        profile->threads.items[id].hidden |= map_get(by_thread, id) != 0;
    for (size_t i = 0; i < profile->events.count; i++)
        replace(&profile->events.items[i].thread, by_thread);
    for (size_t i = 0; i < profile->spans.count; i++)
        replace(&profile->spans.items[i].thread, by_thread);
    for (size_t i = 0; i < profile->kept_calls.count; i++)
        replace(&profile->kept_calls.items[i].span.thread, by_thread);
    for (size_t i = 0; i < profile->samples.count; i++)
        replace(&profile->samples.items[i].thread, by_thread);
    refile_samples(builder, NULL, NULL);
}
