/*
 * Two builds put one function at different paths and lines, yet one build can hold many functions
 * of one name. So functions are paired in rounds that ask for less and less, and a round pairs two
 * only if no third could be meant.
 */
#include "model/match.h"

#include "util/hash.h"

typedef enum { SAME_SYMBOL, SAME_LINE, SAME_FILE, SAME_MODULE, SAME_NAME, ROUNDS } Round;

#define AMBIGUOUS UINT32_MAX

static void note_candidate(Map *candidates, uint64_t key, uint32_t id)
{
    map_put(candidates, key, map_get(candidates, key) ? AMBIGUOUS : id);
}

static uint32_t only_candidate(const Map *candidates, uint64_t key)
{
    uint32_t id = map_get(candidates, key);

    return id == AMBIGUOUS ? 0 : id;
}

static void match_modules(Builder *into, const Profile *from, Matches *matches)
{
    const Profile *target = builder_profile(into);
    Map ours = { 0 }, theirs = { 0 };

    for (ModuleId id = 1; id < target->modules.count; id++)
        note_candidate(&ours, target->modules.items[id].name, id);
    for (ModuleId id = 1; id < from->modules.count; id++)
        note_candidate(&theirs, from->modules.items[id].name, id);
    for (ModuleId id = 1; id < from->modules.count; id++) {
        Module module = from->modules.items[id];
        ModuleId namesake = only_candidate(&ours, matches->strings[module.name]);

        matches->modules[id] = namesake && only_candidate(&theirs, module.name)
                                   ? namesake
                                   : builder_module(into, from->strings.items[module.path]);
        builder_set_build_id(into, matches->modules[id], from->strings.items[module.build_id]);
        builder_set_copy(into, matches->modules[id], from->strings.items[module.copy]);
    }
    map_free(&ours);
    map_free(&theirs);
}

static void match_types(Builder *into, const Profile *from, Matches *matches)
{
    const Profile *target = builder_profile(into);
    Map ours = { 0 };

    for (TypeId id = 1; id < target->types.count; id++)
        note_candidate(&ours, target->types.items[id].name, id);
    for (TypeId id = 1; id < from->types.count; id++) {
        Type type = from->types.items[id];
        TypeId namesake = only_candidate(&ours, matches->strings[type.name]);

        matches->types[id] =
            namesake && !(type.module && target->types.items[namesake].module)
                ? namesake
                : builder_type(into, from->strings.items[type.name], matches->modules[type.module]);
    }
    map_free(&ours);
}

static uint64_t function_key(const Profile *profile, FunctionId id, Round round)
{
    const Function *function = &profile->functions.items[id];
    const Slice *strings = profile->strings.items;
    uint64_t key = hash_slice(strings[round == SAME_SYMBOL ? function->symbol : function->name]);

    if (round <= SAME_MODULE)
        key = hash_mix(key, hash_slice(strings[profile->modules.items[function->module].name]));
    if (round <= SAME_FILE)
        key = hash_mix(key, hash_slice(slice_basename(strings[function->file])));
    if (round <= SAME_LINE)
        key = hash_mix(key, pack_pair(function->line, function->column));
    return key;
}

/* `taken` is by the target's ids. */
static void pair_functions(const Profile *target, const Profile *from, Round round,
                           FunctionId *paired, bool *taken)
{
    Map ours = { 0 }, theirs = { 0 };

    for (FunctionId id = 1; id < from->functions.count; id++)
        if (!paired[id])
            note_candidate(&theirs, function_key(from, id, round), id);
    for (FunctionId id = 1; theirs.count && id < target->functions.count; id++)
        if (!taken[id])
            note_candidate(&ours, function_key(target, id, round), id);
    for (FunctionId id = 1; ours.count && id < from->functions.count; id++) {
        uint64_t key = function_key(from, id, round);
        FunctionId partner = only_candidate(&ours, key);

        if (!partner || only_candidate(&theirs, key) != id)
            continue;
        if (round == SAME_NAME && from->functions.items[id].module &&
            target->functions.items[partner].module)
            continue;
        paired[id] = partner;
        taken[partner] = true;
    }
    map_free(&ours);
    map_free(&theirs);
}

static void match_functions(Builder *into, const Profile *from, Matches *matches)
{
    const Profile *target = builder_profile(into);
    bool *taken = xcalloc(target->functions.count, sizeof *taken);

    for (Round round = 0; round < ROUNDS; round++)
        pair_functions(target, from, round, matches->functions, taken);
    free(taken);
    for (FunctionId id = 1; id < from->functions.count; id++) {
        const Function *function = &from->functions.items[id];
        FunctionInfo info = {
            .symbol = from->strings.items[function->symbol],
            .module = matches->modules[function->module],
            .file = from->strings.items[function->file],
            .line = function->line,
            .column = function->column,
            .language = function->language,
            .owner = function->owner,
        };

        if (!matches->functions[id])
            matches->functions[id] = builder_function(into, info);
    }
}

static void match_stacks(Builder *into, const Profile *from, Matches *matches)
{
    for (StackId id = 1; id < from->stacks.count; id++) {
        Stack stack = from->stacks.items[id];
        Frame frame = from->frames.items[stack.frame];

        frame.function = matches->functions[frame.function];
        frame.file = matches->strings[frame.file];
        matches->stacks[id] =
            builder_stack(into, matches->stacks[stack.parent], builder_frame(into, frame));
    }
}

static void add_threads(Builder *into, const Profile *from, Matches *matches)
{
    for (ThreadId id = 1; id < from->threads.count; id++) {
        Thread thread = from->threads.items[id];

        thread.name = matches->strings[thread.name];
        thread.process = matches->strings[thread.process];
        matches->threads[id] = builder_thread(into, thread);
    }
}

Matches matches_find(Builder *into, const Profile *from)
{
    Matches matches = {
        .strings = xcalloc(from->strings.count, sizeof(StringId)),
        .modules = xcalloc(from->modules.count, sizeof(ModuleId)),
        .functions = xcalloc(from->functions.count, sizeof(FunctionId)),
        .stacks = xcalloc(from->stacks.count, sizeof(StackId)),
        .threads = xcalloc(from->threads.count, sizeof(ThreadId)),
        .types = xcalloc(from->types.count, sizeof(TypeId)),
    };

    for (StringId id = 1; id < from->strings.count; id++)
        matches.strings[id] = builder_string(into, from->strings.items[id]);
    match_modules(into, from, &matches);
    match_types(into, from, &matches);
    match_functions(into, from, &matches);
    match_stacks(into, from, &matches);
    add_threads(into, from, &matches);
    return matches;
}

void matches_free(Matches *matches)
{
    free(matches->strings);
    free(matches->modules);
    free(matches->functions);
    free(matches->stacks);
    free(matches->threads);
    free(matches->types);
}
