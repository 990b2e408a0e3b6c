#include "import/perf/binaries.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "symbols/runtime_code.h"
#include "util/file.h"

#define KERNEL_NAME "[kernel.kallsyms]"

void binaries_free(Binaries *binaries)
{
    for (size_t i = 0; i < binaries->sites.count; i++)
        map_free(&binaries->sites.items[i]);
    array_free(&binaries->sites);
    array_free(&binaries->frames);
    array_free(&binaries->places);
    modules_free(&binaries->modules);
}

/* The caller frees it. */
static char *cached_path(Slice build_id, const char *name)
{
    const char *folder = getenv("PERF_BUILDID_DIR");
    Text path = { 0 };

    text_format(&path, "%s/.build-id/", folder ? folder : "~/.debug");
    text_add_hex(&path, slice_head(build_id, 1));
    text_add(&path, slice_of("/"));
    text_add_hex(&path, slice_tail(build_id, 1));
    text_format(&path, "/%s", name);

    char *expanded = expand_home(text_string(&path));

    array_free(&path);
    return expanded;
}

/* With no build id, as in a pipe, only the inode tells that it is the same file. */
void binaries_open(Binaries *binaries, CodeModule *module, uint64_t inode)
{
    struct stat status;
    Error ignored;

    if (module->opened || module->kind != CODE_FILE)
        return;
    if (!module->build_id.length && inode && stat(module->path, &status) == 0 &&
        status.st_ino != inode) {
        module_use_file(module, NULL);
    } else if (!module_file(&binaries->modules, module) && module->build_id.length) {
        char *path = cached_path(module->build_id, "elf");

        module_use_file(module, elf_file_open(path, &ignored));
        free(path);
    }
}

/* After a header, each record is its type, its size and a time; a body's has its name after five
 * words. */
void binaries_read_jitdump(Binaries *binaries, CodeModule *generated, const char *path)
{
    enum { HEADER_BYTES = 40, PREFIX_BYTES = 16, RECORD_BODY = 0 };
    Error problem;
    Source *in =
        file_starts_with(path, "DTiJ") ? source_open(path, (Watcher){ 0 }, &problem) : NULL;

    if (!in)
        builder_warn(binaries->file->out, "%s is missing, so compiled code has no names", path);
    for (size_t size = HEADER_BYTES;
         in && size >= PREFIX_BYTES && source_peek(in, size).length >= size;) {
        source_skip(in, size);

        Cursor prefix = cursor_over(source_peek(in, PREFIX_BYTES));
        uint64_t type = cursor_fixed(&prefix, 4);

        size = cursor_fixed(&prefix, 4);

        int64_t time = (int64_t)take_word64(&prefix);
        Cursor record = cursor_over(slice_head(source_peek(in, size), size));

        cursor_bytes(&record, PREFIX_BYTES + 2 * sizeof(uint64_t));

        uint64_t start = take_word64(&record), length = take_word64(&record) & UINT32_MAX;

        take_word64(&record);
        if (type == RECORD_BODY && !record.overrun)
            generated_add(&generated->generated, start, length, time, cursor_string(&record));
    }
    source_free(in);
}

void binaries_warn(const Binaries *binaries)
{
    for (size_t i = 0; i < binaries->sites.count; i++) {
        const CodeModule *module = binaries->modules.all.items[i];

        if (module->kind == CODE_FILE && !module->file && binaries->sites.items[i].count)
            builder_warn(binaries->file->out,
                         "%s is missing or has changed since the recording, so its functions have "
                         "no names; perf archive brings the files along",
                         module->path);
    }
}

static void open_kernel(Binaries *binaries, CodeModule *kernel)
{
    PerfFile *file = binaries->file;
    SymbolTable *table = &kernel->kernel_symbols;
    char *cached = cached_path(perf_file_build_id(file, slice_of(KERNEL_NAME)), "kallsyms");
    struct utsname own;

    kernel->opened = true;
    if (access(cached, R_OK) == 0)
        table_add_kallsyms(table, cached);
    else if (uname(&own) == 0 && slice_is(file->release, own.release))
        table_add_kallsyms(table, "/proc/kallsyms");
    free(cached);
    binaries->kernel_shift = binaries->anchor_address && table->text_start
                                 ? table->text_start - binaries->anchor_address
                                 : 0;
}

Location binaries_in_kernel(Binaries *binaries, uint64_t address)
{
    CodeModule *kernel = modules_kernel(&binaries->modules);

    if (!kernel->opened)
        open_kernel(binaries, kernel);
    return (Location){ kernel, address + binaries->kernel_shift };
}

static void add_frame(Binaries *binaries, const CodeModule *module, const Place *place, Frame frame)
{
    Builder *out = binaries->file->out;
    FunctionInfo info = {
        .symbol = slice_of(place->symbol),
        .module =
            builder_module(out, slice_of(module->kind == CODE_KERNEL ? KERNEL_NAME : module->path)),
        .file = slice_of(place->file),
        .line = place->function_line,
        .language = module->kind == CODE_KERNEL ? LANGUAGE_KERNEL : LANGUAGE_UNKNOWN,
        .owner = owner_of_place(place, OWNER_UNKNOWN),
    };

    frame.function = builder_function(out, info);
    frame.line = place->line;

    FrameId id = builder_frame(out, frame);

    array_push(&binaries->frames, id);
}

static uint32_t add_site(Binaries *binaries, Location location, bool is_sampled)
{
    CodeModule *module = location.module;
    uint32_t site = (uint32_t)binaries->frames.count;
    const CodeBody *body = module->kind == CODE_GENERATED
                               ? module_body(&binaries->modules, location, binaries->time)
                               : NULL;
    Places *places = &binaries->places;
    Text name = { 0 };

    places->count = 0;
    if (module->kind != CODE_GENERATED)
        module_places(&binaries->modules, location, places);
    if (module->file) {
        Builder *out = binaries->file->out;

        text_add_hex(&name, elf_file_build_id(module->file));
        builder_set_build_id(out, builder_module(out, slice_of(module->path)), text_slice(&name));
        name.count = 0;
        text_format(&name, "%s+0x%" PRIx64, basename(module->path),
                    elf_file_function_start(module->file, location.address));
    }
    if (places->count == 0)
        array_push(places, (Place){ .symbol = body         ? body->symbol
                                              : name.count ? text_string(&name)
                                                           : "[unknown]" });
    for (size_t i = 0; i < places->count; i++)
        add_frame(binaries, module, &places->items[i],
                  (Frame){ .inlined = i > 0,
                           .address = i == 0 && is_sampled ? instruction_at(location) : 0 });
    array_push(&binaries->frames, 0);
    array_free(&name);
    return site;
}

/* Generated code goes by its body, since addresses are used again. */
static uint64_t site_key(Binaries *binaries, Location location, bool is_sampled)
{
    if (location.module->kind != CODE_GENERATED)
        return location.address << 1 | is_sampled;

    const CodeBody *body = module_body(&binaries->modules, location, binaries->time);

    return body ? (uint64_t)(body - location.module->generated.bodies.items) + 1 : 0;
}

StackId binaries_extend(Binaries *binaries, StackId parent, Location location, bool is_sampled)
{
    Builder *out = binaries->file->out;

    if (!location.module)
        return builder_call(
            out, parent, builder_function(out, (FunctionInfo){ .symbol = slice_of("[unknown]") }));
    if (location.module->number >= binaries->sites.count)
        array_resize(&binaries->sites, location.module->number + 1);
    if (binaries->frames.count == 0)
        array_push(&binaries->frames, 0);

    Map *sites = &binaries->sites.items[location.module->number];
    uint64_t key = site_key(binaries, location, is_sampled);
    uint32_t site = map_get(sites, key);

    if (!site)
        map_put(sites, key, site = add_site(binaries, location, is_sampled));
    for (; binaries->frames.items[site]; site++)
        parent = builder_stack(out, parent, binaries->frames.items[site]);
    return parent;
}
