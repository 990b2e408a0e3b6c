#include "random.h"

#include <criterion/criterion.h>

#include "model/builder.h"
#include "support/paths.h"

enum { FUNCTIONS = 14, STACKS = 300, SAMPLES = 600, THREADS = 3 };

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)(hash_mix(0x5eed, ++*state) % limit);
}

static FunctionId random_function(Builder *builder, uint64_t *state)
{
    static const Owner owners[] = { OWNER_USER, OWNER_USER, OWNER_SYSTEM, OWNER_SYSTEM,
                                    OWNER_PLUMBING };
    uint32_t number = random_below(state, FUNCTIONS), module = number % LENGTH(owners);
    char name[32], path[32];

    snprintf(name, sizeof name, "Class%u:f%u ()", number % 3, number);
    snprintf(path, sizeof path, "module%u", module);
    return builder_function(builder,
                            (FunctionInfo){ slice_of(name), builder_module(builder, slice_of(path)),
                                            .owner = owners[module] });
}

Profile *random_profile(uint64_t seed)
{
    Profile *profile = profile_new();
    Builder *builder = builder_new(profile, 0);
    int metric = builder_standard_metric(builder, METRIC_SAMPLES);
    uint64_t state = seed << 32;

    for (int i = 0; i < THREADS; i++)
        builder_thread(builder, (Thread){ .tid = 100 + i });
    for (int i = 0; i < STACKS; i++)
        builder_call(builder, random_below(&state, profile->stacks.count),
                     random_function(builder, &state));
    for (int i = 0; i < SAMPLES; i++) {
        Sample sample = { .time = i * 1000 };

        sample.stack = random_below(&state, profile->stacks.count);
        sample.thread = 1 + random_below(&state, THREADS);
        builder_add(builder, sample, metric,
                    1 + random_below(&state, 1U << random_below(&state, 12)));
    }
    builder_free(builder);
    return profile;
}

View *view_of(const Profile *profile, const ViewOptions *options)
{
    Error err;
    View *view = view_new(profile, options, &err);

    cr_assert_not_null(view, "%s", err.message);
    return view;
}
