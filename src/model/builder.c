/* The builder's life, its limits and what it says about a profile. */
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "model/builder_state.h"
#include "model/ending.h"

enum { MOST_WARNINGS = 20, GROWTH_BETWEEN_CHECKS = 4096 };

static size_t half_of_memory(void)
{
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit cap;

    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur < bytes)
        bytes = cap.rlim_cur;
    return bytes / 2;
}

Builder *builder_new(Profile *profile, size_t memory_limit)
{
    Builder *builder = xcalloc(1, sizeof *builder);

    builder->profile = profile;
    profile->memory_limit = memory_limit ? memory_limit : half_of_memory();
    index_names(builder);
    index_samples(builder);
    index_runtime(builder);
    return builder;
}

void builder_free(Builder *builder)
{
    if (!builder)
        return;

    Index *const indexes[] = {
        &builder->strings, &builder->modules,   &builder->functions, &builder->frames,
        &builder->stacks,  &builder->types,     &builder->samples,   &builder->edges,
        &builder->events,  &builder->lifetimes,
    };
    for (size_t i = 0; i < LENGTH(indexes); i++)
        index_free(indexes[i]);
    array_free(&builder->timeless);
    map_free(&builder->processes);
    free(builder);
}

Profile *builder_profile(const Builder *builder)
{
    return builder->profile;
}

bool builder_ok(const Builder *builder, Error *err)
{
    if (builder->failed && err)
        *err = builder->error;
    return !builder->failed;
}

void builder_fail(Builder *builder, const char *format, ...)
{
    va_list arguments;

    if (builder->failed)
        return;
    builder->failed = true;
    va_start(arguments, format);
    vsnprintf(builder->error.message, sizeof builder->error.message, format, arguments);
    va_end(arguments);
}

bool builder_can_hold(Builder *builder, uint64_t bytes)
{
    const size_t limit = builder->profile->memory_limit;
    size_t held = profile_bytes(builder->profile) + index_bytes(&builder->strings) +
                  index_bytes(&builder->stacks) + index_bytes(&builder->samples);

    if (held > limit || bytes > limit - held)
        builder_fail(builder,
                     "the profile needs more than the limit of %zu MiB of memory; "
                     "--max-memory raises it",
                     limit >> 20);
    return !builder->failed;
}

bool builder_may_grow(Builder *builder)
{
    if (++builder->growth < GROWTH_BETWEEN_CHECKS)
        return !builder->failed;
    builder->growth = 0;
    return builder_can_hold(builder, 0);
}

__attribute__((format(printf, 2, 0))) static void add_warning(Builder *builder, const char *format,
                                                              va_list arguments)
{
    Profile *profile = builder->profile;
    Error warning;

    if (profile->warnings.count > MOST_WARNINGS)
        return;
    vsnprintf(warning.message, sizeof warning.message, format, arguments);

    for (size_t i = 0; i < profile->warnings.count; i++)
        if (strcmp(profile_string(profile, profile->warnings.items[i]), warning.message) == 0)
            return;

    bool full = profile->warnings.count == MOST_WARNINGS;
    StringId text =
        builder_string(builder, slice_of(full ? "further warnings are left out" : warning.message));
    if (text)
        array_push(&profile->warnings, text);
}

void builder_warn(Builder *builder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_warning(builder, format, arguments);
    va_end(arguments);
}

void builder_warn_of_damage(Builder *builder, const char *format, ...)
{
    va_list arguments;

    builder->profile->damaged = true;
    va_start(arguments, format);
    add_warning(builder, format, arguments);
    va_end(arguments);
}

void builder_set_ending(Builder *builder, ProgramEnding ending)
{
    if (ending.kind != ENDING_UNKNOWN && !ending_is_crash(builder->profile->ending))
        builder->profile->ending = ending;
}

void builder_set_process(Builder *builder, ProcessLife process)
{
    Profile *profile = builder->profile;
    uint64_t key = hash_mix(hash_mix(0, process.pid), (uint64_t)process.start);
    uint32_t known = map_get(&builder->processes, key);

    if (known) {
        profile->processes.items[known - 1] = process;
    } else if (process.pid && process.start != TIME_NONE && builder_may_grow(builder)) {
        array_push(&profile->processes, process);
        map_put(&builder->processes, key, (uint32_t)profile->processes.count);
    }
}

void builder_fact(Builder *builder, const char *key, Slice value)
{
    enum { MOST_FACTS = 256 };
    Profile *profile = builder->profile;
    Fact fact = { builder_string(builder, slice_of(key)), builder_string(builder, value) };

    for (size_t i = 0; i < profile->facts.count; i++) {
        if (profile->facts.items[i].key == fact.key) {
            profile->facts.items[i] = fact;
            return;
        }
    }
    if (fact.key && profile->facts.count < MOST_FACTS)
        array_push(&profile->facts, fact);
}
