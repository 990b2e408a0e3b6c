#include "import/gperftools/mapped.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "import/formats.h"
#include "util/clock.h"

static void read_maps(Mapped *mapped, Slice maps)
{
    for (Slice line; take_line(&maps, &line);) {
        Mapping mapping;
        MappedFile file = { 0 };

        if (parse_mapping(line, slice_of(""), &mapping, &file) && !is_generated_code(file.path)) {
            mapping.module = modules_file(&mapped->modules, file);
            space_map(&mapped->space, mapping);
        }
    }
}

static bool use_given_file(Mapped *mapped, const char *path, Error *err)
{
    CodeModule *chosen = mapped->modules.all.items[0];

    for (size_t i = 0; i < mapped->modules.all.count; i++) {
        CodeModule *module = mapped->modules.all.items[i];

        if (slice_equal(slice_basename(slice_of(module->path)), slice_basename(slice_of(path))))
            chosen = module;
    }
    module_use_file(chosen, elf_file_open(path, err));
    return chosen->file || fail_within(err, "--elf");
}

/* These profiles have no build ids, so only a file's time tells that it has been built again. */
static void pass_over_changed_files(Mapped *mapped, const char *profile_path)
{
    struct stat profile, file;
    bool is_dated = profile_path && stat(profile_path, &profile) == 0;

    for (size_t i = 0; i < mapped->modules.all.count; i++) {
        CodeModule *module = mapped->modules.all.items[i];

        if (module->path[0] == '/' && (stat(module->path, &file) != 0 || !S_ISREG(file.st_mode) ||
                                       (is_dated && timespec_nanoseconds(file.st_mtim) >
                                                        timespec_nanoseconds(profile.st_mtim))))
            module->opened = true;
    }
}

bool mapped_open(Mapped *mapped, Slice maps, const Source *in, Builder *out,
                 const ImportOptions *options, Error *err)
{
    *mapped = (Mapped){ .out = out };
    read_maps(mapped, maps);
    if (mapped->modules.all.count == 0) {
        builder_warn_of_damage(out, "the list of binaries is missing from the file's end, so "
                                    "functions are only addresses" COPY_AGAIN);
        return true;
    }
    pass_over_changed_files(mapped, source_path(in));
    return !options->elf || use_given_file(mapped, options->elf, err);
}

void mapped_close(Mapped *mapped)
{
    modules_free(&mapped->modules);
    array_free(&mapped->space);
    array_free(&mapped->places);
    array_free(&mapped->frames);
    map_free(&mapped->by_address);
}

static void add_frame(Mapped *mapped, ModuleId module, Place place, bool inlined)
{
    FunctionInfo info = { slice_of(place.symbol), module, slice_of(place.file), place.function_line,
                          .language = LANGUAGE_NATIVE };
    Frame frame = { builder_function(mapped->out, info), .line = place.line, .inlined = inlined };

    array_push(&mapped->frames, builder_frame(mapped->out, frame));
}

static char *stand_in_name(Location location)
{
    const CodeModule *code = location.module;

    if (!code || !code->file)
        return xformat("0x%" PRIx64, location.address);
    return xformat("%s+0x%" PRIx64, slice_basename(slice_of(code->path)).data,
                   elf_file_function_start(code->file, location.address));
}

static void add_frames(Mapped *mapped, uint64_t address)
{
    Location location = space_locate(&mapped->space, &mapped->modules, address);
    const CodeModule *code = location.module;
    ModuleId module = code ? builder_module(mapped->out, slice_of(code->path)) : 0;

    mapped->places.count = 0;
    if (code && code->file)
        module_places(&mapped->modules, location, &mapped->places);
    else if (code)
        builder_warn(mapped->out,
                     "%s is gone or is newer than the profile, so its functions are only "
                     "addresses; give the build that ran with --elf FILE",
                     code->path);
    for (size_t i = 0; i < mapped->places.count; i++)
        add_frame(mapped, module, mapped->places.items[i], i > 0);
    if (mapped->places.count == 0) {
        char *name = stand_in_name(location);

        add_frame(mapped, module, (Place){ .symbol = name }, false);
        free(name);
    }
    array_push(&mapped->frames, 0);
}

StackId mapped_call(Mapped *mapped, StackId parent, uint64_t address)
{
    uint32_t first = map_get(&mapped->by_address, address);

    if (!first) {
        first = (uint32_t)mapped->frames.count + 1;
        map_put(&mapped->by_address, address, first);
        add_frames(mapped, address);
    }
    for (const FrameId *frame = &mapped->frames.items[first - 1]; *frame; frame++)
        parent = builder_stack(mapped->out, parent, *frame);
    return parent;
}
