/* Adds kept calls to a profile. A recorder logs each call that is among the slowest so far. */
#include "model/builder_state.h"

enum { MOST_KEPT_CALLS = 5000, MOST_KEPT_PARTS = 500000 };

static bool are_rivals(const Profile *profile, const KeptCall *a, const KeptCall *b)
{
    return a->period == b->period &&
           stack_function(profile, a->span.stack) == stack_function(profile, b->span.stack);
}

/* Of those that are the rivals of `call`, or of all if it is NULL. Returns how many there are. */
static size_t find_shortest(const Profile *profile, const KeptCall *call, size_t *shortest)
{
    const KeptCall *kept = profile->kept_calls.items;
    size_t count = 0;

    for (size_t i = 0; i < profile->kept_calls.count; i++) {
        if (call && !are_rivals(profile, call, &kept[i]))
            continue;
        if (count++ == 0 || span_length(kept[i].span) <= span_length(kept[*shortest].span))
            *shortest = i;
    }
    return count;
}

static void forget_call(Profile *profile, size_t index)
{
    profile->kept_parts -= profile->kept_calls.items[index].parts.count;
    array_free(&profile->kept_calls.items[index].parts);
    array_remove(&profile->kept_calls, index);
}

void builder_keep_call(Builder *builder, KeptCall call)
{
    Profile *profile = builder->profile;
    size_t shortest = 0;

    builder_reach(builder, call.span.start);
    builder_reach(builder, call.span.end);
    if (call.span.start == TIME_NONE || call.span.end < call.span.start ||
        !builder_may_grow(builder)) {
        array_free(&call.parts);
        return;
    }
    array_trim(&call.parts);
    array_push(&profile->kept_calls, call);
    profile->kept_parts += call.parts.count;
    if (find_shortest(profile, &call, &shortest) > call.most)
        forget_call(profile, shortest);
    while (profile->kept_calls.count > MOST_KEPT_CALLS || profile->kept_parts > MOST_KEPT_PARTS) {
        find_shortest(profile, NULL, &shortest);
        forget_call(profile, shortest);
    }
}
