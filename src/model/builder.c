/* The builder's life, its limits and what it says about a profile. */
#include <stdarg.h>
#include <stdio.h>

#include "model/builder_state.h"
#include "model/ending.h"

enum { MOST_WARNINGS = 20, GROWTH_BETWEEN_CHECKS = 1024, BYTES_PER_ENTRY = 64 };

static Builder *indexing_builder(Profile *profile)
{
    Builder *builder = xcalloc(1, sizeof *builder);

    builder->profile = profile;
    index_names(builder);
    index_samples(builder);
    index_runtime(builder);
    return builder;
}

Builder *builder_new(Profile *profile, size_t memory_limit)
{
    budget_open(&profile->budget, memory_limit);
    return indexing_builder(profile);
}

Builder *builder_for_part(Profile *part, const Builder *whole)
{
    const Budget *shared = &whole->profile->budget;

    part->budget =
        (Budget){ .limit = shared->limit, .before = shared->before, .charged = shared->charged };
    return indexing_builder(part);
}

void builder_free(Builder *builder)
{
    if (!builder)
        return;

    index_free(&builder->strings);
    index_free(&builder->modules);
    index_free(&builder->types);
    index_free(&builder->events);
    index_free(&builder->lifetimes);
    owned_free(&builder->functions);
    owned_free(&builder->frames);
    owned_free(&builder->stacks);
    owned_free(&builder->samples);
    owned_free(&builder->edges);
    map_free(&builder->processes);
    free(builder);
}

Profile *builder_profile(const Builder *builder)
{
    return builder->profile;
}

Budget *builder_begin_file(Builder *builder, const char *name)
{
    builder->profile->budget.file = name;
    return budget_switch(&builder->profile->budget);
}

bool builder_ok(const Builder *builder, Error *err)
{
    if (builder->profile->budget.spent_at)
        return err && budget_refuse(&builder->profile->budget, err);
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
    builder->failed |= !budget_allows(&builder->profile->budget, bytes);
    return !builder->failed;
}

bool builder_may_grow(Builder *builder)
{
    if (++builder->growth < GROWTH_BETWEEN_CHECKS && !builder->profile->budget.spent_at)
        return !builder->failed;
    builder->growth = 0;
    return builder_can_hold(builder, (uint64_t)GROWTH_BETWEEN_CHECKS * BYTES_PER_ENTRY);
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
