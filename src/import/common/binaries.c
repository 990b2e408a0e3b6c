#include "import/common/binaries.h"

#include <inttypes.h>

#include "symbols/runtime_code.h"
#include "util/text.h"

void binaries_free(Binaries *binaries)
{
    for (size_t i = 0; i < binaries->sites.count; i++)
        map_free(&binaries->sites.items[i]);
    array_free(&binaries->sites);
    array_free(&binaries->frames);
    array_free(&binaries->places);
    modules_free(&binaries->modules);
}

void binaries_warn(const Binaries *binaries, const char *cure)
{
    for (size_t i = 1; i < binaries->sites.count; i++) {
        const CodeModule *module = binaries->modules.all.items[i - 1];

        if (module->kind == CODE_FILE && !module->file && binaries->sites.items[i].count)
            builder_warn(binaries->out,
                         "%s is missing or has changed since the recording, so its functions have "
                         "no names; %s",
                         module->path, cure);
    }
}

FunctionId function_of_place(Builder *out, ModuleId module, const Place *place, Language language)
{
    return builder_function(out,
                            (FunctionInfo){ slice_of(place->symbol), module, slice_of(place->file),
                                            place->function_line, language,
                                            .owner = owner_of_place(place, OWNER_UNKNOWN) });
}

static ModuleId add_module(Builder *out, const CodeModule *code)
{
    ModuleId module = code ? builder_module(out, slice_of(code->path)) : 0;
    Text id = { 0 };

    if (code && code->file)
        text_add_hex(&id, elf_file_build_id(code->file));
    builder_set_build_id(out, module, text_slice(&id));
    builder_set_copy(out, module, slice_of(code ? code->copy : NULL));
    array_free(&id);
    return module;
}

static void name_without_symbol(Binaries *binaries, Location location, Text *name)
{
    const CodeModule *code = location.module;
    const CodeBody *body = code && code->kind == CODE_GENERATED
                               ? module_body(&binaries->modules, location, binaries->time)
                               : NULL;

    if (code && code->file)
        module_invent_name(location, name);
    else if (binaries->shows_addresses)
        text_format(name, "0x%" PRIx64, location.address);
    else
        text_add(name, slice_of(body ? body->symbol : "[unknown]"));
}

static void add_frames(Binaries *binaries, Location location, bool is_sampled)
{
    const CodeModule *code = location.module;
    Places *places = &binaries->places;
    Text stand_in = { 0 };

    places->count = 0;
    if (code && code->kind != CODE_GENERATED)
        module_places(&binaries->modules, location, places);
    if (places->count == 0) {
        name_without_symbol(binaries, location, &stand_in);
        array_push(places, (Place){ .symbol = text_string(&stand_in) });
    }

    ModuleId module = add_module(binaries->out, code);
    Language language = code && code->kind == CODE_KERNEL ? LANGUAGE_KERNEL : LANGUAGE_UNKNOWN;

    for (size_t i = 0; i < places->count; i++) {
        const Place *place = &places->items[i];
        Frame frame = { function_of_place(binaries->out, module, place, language),
                        .line = place->line, .inlined = i > 0,
                        .address = i == 0 ? kept_address(location, place, is_sampled) : 0 };

        array_push(&binaries->frames, builder_frame(binaries->out, frame));
    }
    array_push(&binaries->frames, 0);
    array_free(&stand_in);
}

/* Generated code goes by its body, since addresses are used again. */
static uint64_t site_key(Binaries *binaries, Location location, bool is_sampled)
{
    if (!location.module)
        return binaries->shows_addresses ? location.address : 0;
    if (location.module->kind != CODE_GENERATED)
        return location.address << 1 | is_sampled;

    const CodeBody *body = module_body(&binaries->modules, location, binaries->time);

    return body ? (uint64_t)(body - location.module->generated.bodies.items) + 1 : 0;
}

StackId binaries_extend(Binaries *binaries, StackId parent, Location location, bool is_sampled)
{
    size_t number = location.module ? location.module->number + 1 : 0;

    if (number >= binaries->sites.count)
        array_resize(&binaries->sites, number + 1);

    Map *sites = &binaries->sites.items[number];
    uint64_t key = site_key(binaries, location, is_sampled);
    uint32_t site = map_get(sites, key);

    if (!site) {
        map_put(sites, key, site = (uint32_t)binaries->frames.count + 1);
        add_frames(binaries, location, is_sampled);
    }
    for (const FrameId *frame = &binaries->frames.items[site - 1]; *frame; frame++)
        parent = builder_stack(binaries->out, parent, *frame);
    return parent;
}
