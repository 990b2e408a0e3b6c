#include "import/late/names.h"

#include "import/common/binaries.h"
#include "model/classify.h"

typedef struct {
    Builder *builder;
    ModuleId module;
    ElfFile *file;
    Places places;
    Map successors;         /* by function: the one that takes its place */
    Map inlined_at;         /* by frame: 1 + an index into `inlined` */
    ARRAY(FrameId) inlined; /* those within each frame, outermost first, and then 0 */
} Naming;

static const Function *function_of(const Profile *profile, FrameId frame)
{
    return &profile->functions.items[profile->frames.items[frame].function];
}

/* One that a debug file could tell more of; else 0. A function with no symbol is MODULE+0xSTART. */
static uint64_t open_address(const Profile *profile, FrameId frame, ModuleId module)
{
    const Function *function = function_of(profile, frame);
    Slice name = profile->strings.items[function->symbol];
    uint64_t address = profile->frames.items[frame].address;

    if (function->module != module || function->file)
        return 0;
    if (!address && is_unnamed(name))
        parse_unsigned(slice_tail(slice_tail(name, slice_find_last(name, '+')), 1), &address);
    return address;
}

bool module_lacks_names(const Profile *profile, ModuleId module)
{
    for (FrameId frame = 1; frame < profile->frames.count; frame++)
        if (open_address(profile, frame, module))
            return true;
    return false;
}

static void note_inlined(Naming *naming, FrameId outer)
{
    if (naming->places.count < 2)
        return;
    map_put(&naming->inlined_at, outer, (uint32_t)naming->inlined.count + 1);
    for (size_t i = 1; i < naming->places.count; i++) {
        const Place *place = &naming->places.items[i];
        Frame frame = { function_of_place(naming->builder, naming->module, place, LANGUAGE_NATIVE),
                        .line = place->line, .inlined = true };

        array_push(&naming->inlined, builder_frame(naming->builder, frame));
    }
    array_push(&naming->inlined, 0);
}

/* False if the file knows no more of it. */
static bool name_frame(Naming *naming, FrameId frame)
{
    Profile *profile = builder_profile(naming->builder);
    uint64_t address = open_address(profile, frame, naming->module);
    FunctionId old_id = profile->frames.items[frame].function;
    Function old = profile->functions.items[old_id];

    if (!address)
        return false;
    elf_file_places(naming->file, address, &naming->places);

    const Place *place = naming->places.items;

    if (!naming->places.count || !place->symbol ||
        !(place->file || is_unnamed(profile->strings.items[old.symbol])))
        return false;

    FunctionId named = function_of_place(naming->builder, naming->module, place, LANGUAGE_NATIVE);

    if (!named)
        return false;
    /* The recorder knew which file was the program, wherever that lay. */
    if (!place->file || old.owner == OWNER_PLUMBING)
        profile->functions.items[named].owner = old.owner;
    map_put(&naming->successors, old_id, named);
    builder_redirect_frame(naming->builder, frame, named);
    if (profile->frames.items[frame].address) {
        profile->frames.items[frame].line = place->line;
        note_inlined(naming, frame);
    }
    return true;
}

/* A stack's parent precedes it, so one pass makes anew each stack that has inlined code in it. */
static void insert_inlined(Naming *naming)
{
    Builder *builder = naming->builder;
    const Profile *profile = builder_profile(builder);
    size_t count = profile->stacks.count;
    Map remade = { 0 };

    for (StackId id = 1; id < count && builder_ok(builder, NULL); id++) {
        Stack old = profile->stacks.items[id];
        StackId parent = map_get(&remade, old.parent);
        StackId stack = parent ? builder_stack(builder, parent, old.frame) : id;

        for (uint32_t at = map_get(&naming->inlined_at, old.frame);
             at && naming->inlined.items[at - 1]; at++)
            stack = builder_stack(builder, stack, naming->inlined.items[at - 1]);
        if (stack != id)
            map_put(&remade, id, stack);
    }
    builder_replace_stacks(builder, &remade);
    map_free(&remade);
}

size_t name_module(Builder *builder, ModuleId module, ElfFile *file)
{
    const Profile *profile = builder_profile(builder);
    Naming naming = { builder, module, .file = file };
    size_t frames = profile->frames.count, named = 0;

    for (FrameId frame = 1; frame < frames; frame++)
        named += name_frame(&naming, frame);
    /* Frames with no address follow, or their function would have two rows. */
    for (FrameId frame = 1; frame < frames; frame++) {
        FunctionId successor = map_get(&naming.successors, profile->frames.items[frame].function);

        if (successor && !profile->frames.items[frame].address)
            builder_redirect_frame(builder, frame, successor);
    }
    if (naming.inlined.count)
        insert_inlined(&naming);
    array_free(&naming.places);
    array_free(&naming.inlined);
    map_free(&naming.successors);
    map_free(&naming.inlined_at);
    return named;
}
