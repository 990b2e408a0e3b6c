/* Interns strings, modules, types, functions, frames and stacks. */
#include "model/builder_state.h"
#include "model/classify.h"
#include "model/demangle.h"
#include "util/limits.h"
#include "util/text.h"

static uint64_t hash_type(Type type)
{
    return hash_mix(type.name, type.module);
}

/* A Mono name holds the signature, so it is the same method even after an edit has moved it. */
static uint32_t telling_line(const Function *function)
{
    return function->language == LANGUAGE_MONO ? 0 : function->line;
}

static uint64_t hash_function(const Function *function)
{
    return hash_mix(pack_pair(function->symbol, function->file),
                    pack_pair(function->module, telling_line(function) + function->column));
}

static uint64_t hash_frame(Frame frame)
{
    return hash_mix(pack_pair(frame.function, frame.file), pack_pair(frame.address, frame.line));
}

static bool same_frame(Frame a, Frame b)
{
    return a.function == b.function && a.file == b.file && a.line == b.line &&
           a.inlined == b.inlined && a.address == b.address;
}

static FunctionId index_function(Builder *builder, FunctionId id)
{
    const Function *function = &builder->profile->functions.items[id];

    owned_add(&builder->functions, function->symbol, hash_function(function), id);
    return id;
}

static FrameId index_frame(Builder *builder, FrameId id)
{
    Frame frame = builder->profile->frames.items[id];

    owned_add(&builder->frames, frame.function, hash_frame(frame), id);
    return id;
}

void index_names(Builder *builder)
{
    const Profile *p = builder->profile;

    for (uint32_t id = 1; id < p->strings.count; id++)
        index_add(&builder->strings, hash_slice(p->strings.items[id]), id);
    for (uint32_t id = 1; id < p->modules.count; id++)
        index_add(&builder->modules, hash_mix(p->modules.items[id].path, 0), id);
    for (uint32_t id = 1; id < p->types.count; id++)
        index_add(&builder->types, hash_type(p->types.items[id]), id);
    for (uint32_t id = 1; id < p->functions.count; id++)
        index_function(builder, id);
    for (uint32_t id = 1; id < p->frames.count; id++)
        index_frame(builder, id);
}

/* Indexes the entry just pushed onto a table that now holds `count`. */
static uint32_t index_newest(Index *index, uint64_t hash, size_t count)
{
    index_add(index, hash, (uint32_t)count - 1);
    return (uint32_t)count - 1;
}

static StringId intern_string(Builder *builder, Slice text)
{
    Profile *profile = builder->profile;

    if (text.length == 0)
        return 0;
    if (text.length > LIMIT_NAME_BYTES) {
        builder_fail(builder, "a name is longer than the limit of %d MiB", LIMIT_NAME_BYTES >> 20);
        return 0;
    }

    uint64_t hash = hash_slice(text);
    IndexProbe probe = index_probe(&builder->strings, hash);
    for (StringId id; (id = index_next(&probe));)
        if (slice_equal(profile->strings.items[id], text))
            return id;
    if (!builder_can_hold(builder, text.length))
        return 0;
    array_push(&profile->strings, (Slice){ arena_copy(&profile->arena, text), text.length });
    return index_newest(&builder->strings, hash, profile->strings.count);
}

/* A NUL would cut a name short wherever it is printed, so the symbol for it takes its place. */
StringId builder_string(Builder *builder, Slice text)
{
    if (text.length == 0 || text.length > LIMIT_NAME_BYTES || !memchr(text.data, '\0', text.length))
        return intern_string(builder, text);

    Text shown = { 0 };
    for (size_t i = 0; i < text.length; i++)
        text_add(&shown, text.data[i] ? (Slice){ text.data + i, 1 } : slice_of("␀"));

    StringId id = intern_string(builder, text_slice(&shown));
    array_free(&shown);
    return id;
}

ModuleId builder_module(Builder *builder, Slice path)
{
    Profile *profile = builder->profile;
    Module module = { .path = builder_string(builder, path) };
    uint64_t hash = hash_mix(module.path, 0);
    IndexProbe probe = index_probe(&builder->modules, hash);

    if (!module.path)
        return 0;
    for (ModuleId id; (id = index_next(&probe));)
        if (profile->modules.items[id].path == module.path)
            return id;
    module.name = builder_string(builder, slice_basename(path));
    array_push(&profile->modules, module);
    return index_newest(&builder->modules, hash, profile->modules.count);
}

void builder_set_build_id(Builder *builder, ModuleId module, Slice hex)
{
    StringId id = builder_string(builder, hex),
             known = builder->profile->modules.items[module].build_id;

    if (module && id && id != known)
        builder->profile->modules.items[module].build_id =
            known ? builder_string(builder, slice_of(ANY_BUILD)) : id;
}

void builder_set_copy(Builder *builder, ModuleId module, Slice path)
{
    StringId id = builder_string(builder, path);

    if (module && id)
        builder->profile->modules.items[module].copy = id;
}

TypeId builder_type(Builder *builder, Slice name, ModuleId module)
{
    Profile *profile = builder->profile;
    Type type = { builder_string(builder, name), module };
    IndexProbe probe = index_probe(&builder->types, hash_type(type));

    for (TypeId id; (id = index_next(&probe));)
        if (profile->types.items[id].name == type.name && profile->types.items[id].module == module)
            return id;
    if (!builder_may_grow(builder))
        return 0;
    array_push(&profile->types, type);
    return index_newest(&builder->types, hash_type(type), profile->types.count);
}

static Owner owner_by_rules(const Profile *profile, const Function *function)
{
    const Slice *strings = profile->strings.items;

    return classify(function->language, strings[function->name],
                    strings[profile->modules.items[function->module].path],
                    strings[function->file]);
}

static StringId readable_name(Builder *builder, StringId symbol)
{
    char *demangled = demangle(profile_string(builder->profile, symbol));
    StringId id = builder_string(builder, slice_of(demangled));

    free(demangled);
    return id ? id : symbol;
}

static FunctionId intern_function(Builder *builder, FunctionInfo info, FunctionId stands_for)
{
    Profile *profile = builder->profile;
    Function function = {
        .symbol = builder_string(builder, info.symbol.length ? info.symbol : slice_of("[unknown]")),
        .module = info.module,
        .file = builder_string(builder, info.file),
        .line = info.line,
        .column = info.column,
        .stands_for = stands_for,
        .language = info.language,
    };
    OwnedProbe probe = owned_probe(&builder->functions, function.symbol, hash_function(&function));

    for (FunctionId id; (id = owned_next(&probe));) {
        const Function *known = &profile->functions.items[id];

        if (known->symbol == function.symbol && known->module == function.module &&
            known->file == function.file && telling_line(known) == telling_line(&function) &&
            known->column == function.column)
            return id;
    }
    if (!builder_may_grow(builder))
        return 0;
    function.name = readable_name(builder, function.symbol);
    function.owner = info.owner ? info.owner : owner_by_rules(profile, &function);
    array_push(&profile->functions, function);
    return index_function(builder, (FunctionId)profile->functions.count - 1);
}

FunctionId builder_function(Builder *builder, FunctionInfo info)
{
    FunctionInfo wrapped = info;

    wrapped.symbol = wrapped_method(info.symbol);
    return intern_function(builder, info,
                           wrapped.symbol.length ? intern_function(builder, wrapped, 0) : 0);
}

void builder_place_function(Builder *builder, FunctionId function, ModuleId module)
{
    Function *functions = builder->profile->functions.items;

    for (FunctionId id = function; id; id = functions[id].stands_for) {
        bool moves = functions[id].module != module;

        functions[id].module = module;
        functions[id].owner = owner_by_rules(builder->profile, &functions[id]);
        /* Its old entry in the index stays, which does no harm. */
        if (moves)
            index_function(builder, id);
    }
}

FrameId builder_frame(Builder *builder, Frame frame)
{
    Profile *profile = builder->profile;
    OwnedProbe probe = owned_probe(&builder->frames, frame.function, hash_frame(frame));

    for (FrameId id; (id = owned_next(&probe));)
        if (same_frame(profile->frames.items[id], frame))
            return id;
    if (!builder_may_grow(builder))
        return 0;
    array_push(&profile->frames, frame);
    return index_frame(builder, (FrameId)profile->frames.count - 1);
}

StackId builder_new_stack(Builder *builder, StackId parent, FrameId frame)
{
    Profile *profile = builder->profile;
    Stack stack = { parent, frame, profile->stacks.items[parent].depth + 1 };

    if (stack.depth > LIMIT_STACK_FRAMES)
        builder_fail(builder, "a stack is deeper than the limit of %d frames", LIMIT_STACK_FRAMES);
    if (!builder_may_grow(builder))
        return 0;
    array_push(&profile->stacks, stack);
    return (StackId)profile->stacks.count - 1;
}

/* Stacks are indexed only once one is searched for, which in a saved profile is never. */
static void index_new_stacks(Builder *builder)
{
    const Profile *profile = builder->profile;

    for (StackId id = (StackId)builder->stacks.count + 1; id < profile->stacks.count; id++) {
        Stack stack = profile->stacks.items[id];

        owned_add(&builder->stacks, stack.frame, hash_mix(stack.parent, stack.frame), id);
    }
}

StackId builder_stack(Builder *builder, StackId parent, FrameId frame)
{
    const Stack *stacks = builder->profile->stacks.items;
    OwnedProbe probe = owned_probe(&builder->stacks, frame, hash_mix(parent, frame));

    index_new_stacks(builder);
    for (StackId id; (id = owned_next(&probe));)
        if (stacks[id].parent == parent && stacks[id].frame == frame)
            return id;
    return builder_new_stack(builder, parent, frame);
}

StackId builder_call(Builder *builder, StackId parent, FunctionId function)
{
    return builder_stack(builder, parent, builder_frame(builder, (Frame){ .function = function }));
}

ThreadId builder_thread(Builder *builder, Thread thread)
{
    if (!builder_may_grow(builder))
        return 0;
    array_push(&builder->profile->threads, thread);
    return (ThreadId)builder->profile->threads.count - 1;
}
