#include "import/mlpd/methods.h"

#include <inttypes.h>
#include <stdio.h>

#include "import/formats.h"

static Slice string_of(const Methods *methods, StringId id)
{
    return builder_profile(methods->builder)->strings.items[id];
}

static FunctionId function_named(Methods *methods, StringId name)
{
    FunctionId function = map_get(&methods->functions, name);

    if (function)
        return function;

    FunctionInfo info = { .symbol = string_of(methods, name), .language = LANGUAGE_MONO };
    info.module = classes_module_of(methods->classes, info.symbol);
    function = builder_function(methods->builder, info);
    map_put(&methods->functions, name, function);
    if (function && !info.module)
        array_push(&methods->without_module, function);
    return function;
}

StringId methods_define(Methods *methods, uint64_t pointer, Slice name)
{
    StringId id = builder_string(methods->builder, name);
    FrameId frame = map_get(&methods->frames, pointer);

    /* Old logs name a method in the buffer of the thread that compiled it, which may come late. */
    if (frame && !map_get(&methods->names, pointer)) {
        builder_redirect_frame(methods->builder, frame, function_named(methods, id));
        methods->nameless -= id != 0;
    }
    map_put(&methods->names, pointer, id);
    return id;
}

static StringId name_of(Methods *methods, uint64_t pointer)
{
    StringId name = map_get(&methods->names, pointer);
    char text[32];

    if (name)
        return name;
    methods->nameless++;
    snprintf(text, sizeof text, "[method 0x%" PRIx64 "]", pointer);
    return builder_string(methods->builder, slice_of(text));
}

FrameId methods_frame(Methods *methods, uint64_t pointer)
{
    FrameId frame = map_get(&methods->frames, pointer);

    if (!frame) {
        FunctionId function = function_named(methods, name_of(methods, pointer));

        frame = builder_frame(methods->builder, (Frame){ .function = function });
        map_put(&methods->frames, pointer, frame);
    }
    return frame;
}

StackId methods_remark(Methods *methods, StackId parent, Slice text)
{
    FunctionInfo info = { .symbol = text, .language = LANGUAGE_MONO, .owner = OWNER_PLUMBING };

    return builder_call(methods->builder, parent, builder_function(methods->builder, info));
}

StackId methods_stack(Methods *methods, const Batch *batch, const MlpdRecord *record)
{
    StackId stack = record->words.count ? map_get(&methods->stacks, record->backtrace) : 0;

    if (stack || record->words.count == 0)
        return stack;

    const uint64_t *pointers = batch->frames.items + record->words.first;
    /* A deep stack keeps its innermost frames, with no mark of the cut. */
    if (record->words.count == methods->most_frames) {
        stack = methods_remark(methods, 0, slice_of("[callers not logged]"));
        methods->saw_cut_stack = true;
    }
    for (uint32_t i = 0; i < record->words.count; i++)
        stack = builder_stack(methods->builder, stack, methods_frame(methods, pointers[i]));
    map_put(&methods->stacks, record->backtrace, stack);
    return stack;
}

void methods_place(Methods *methods)
{
    const Profile *profile = builder_profile(methods->builder);
    size_t left = 0;

    for (size_t i = 0; i < methods->without_module.count; i++) {
        FunctionId function = methods->without_module.items[i];
        Slice name = string_of(methods, profile->functions.items[function].symbol);
        ModuleId module = classes_module_of(methods->classes, name);

        if (module)
            builder_place_function(methods->builder, function, module);
        else
            methods->without_module.items[left++] = function;
    }
    methods->without_module.count = left;
}

void methods_finish(Methods *methods)
{
    methods_place(methods);
    if (methods->nameless)
        builder_warn_of_damage(
            methods->builder,
            "the log never names %zu of its methods; it may be cut or damaged" COPY_AGAIN,
            methods->nameless);
    map_free(&methods->names);
    map_free(&methods->frames);
    map_free(&methods->functions);
    map_free(&methods->stacks);
    array_free(&methods->without_module);
}
