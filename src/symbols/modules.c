#include "symbols/modules.h"

#include <inttypes.h>

#include "record/preload/spool_format.h"
#include "util/text.h"

/* A configure script runs and removes hundreds. */
enum { MOST_FILES_WARNED_OF = 5 };

/* The kernel's mark on the path of a file that has been removed or replaced. */
static const char deleted[] = " (deleted)";

void modules_free(Modules *modules)
{
    for (size_t i = 0; i < modules->all.count; i++) {
        CodeModule *module = modules->all.items[i];

        free(module->path);
        elf_file_free(module->file);
        frame_rules_free(&module->rules);
        table_free(&module->symbols);
        map_free(&module->sites);
        free(module);
    }
    array_free(&modules->all);
    dictionary_free(&modules->by_identity);
}

static CodeModule *add_module(Modules *modules, CodeModule fields)
{
    CodeModule *module = xcalloc(1, sizeof *module);

    *module = fields;
    array_push(&modules->all, module);
    return module;
}

bool is_mono_runtime(Slice path)
{
    Slice name = slice_basename(path);

    return slice_is(name, "mono") || slice_starts(name, "mono-sgen") ||
           slice_starts(name, "mono-boehm") || slice_starts(name, "libmonosgen-");
}

static Owner owner_of(MappedFile file)
{
    if (slice_is(slice_basename(file.path), NATIVE_RECORDER_FILE))
        return OWNER_PLUMBING;
    if (is_mono_runtime(file.path))
        return OWNER_SYSTEM;
    return file.is_program ? OWNER_USER : OWNER_UNKNOWN;
}

CodeModule *modules_file(Modules *modules, MappedFile file)
{
    Text identity = { 0 };

    text_format(&identity, "%d %" PRIu64 " ", file.is_program, file.inode);
    text_add(&identity, file.path);
    text_add(&identity, file.build_id);

    uint32_t *number = dictionary_at(&modules->by_identity, text_slice(&identity));

    array_free(&identity);
    if (*number == 0) {
        CodeModule module = {
            .kind = CODE_FILE,
            .path = xstrndup(file.path.data, file.path.length),
            .build_id = { arena_copy(&modules->by_identity.keys, file.build_id),
                          file.build_id.length },
            .pid = file.pid,
            .is_program = file.is_program,
            .language = LANGUAGE_NATIVE,
            .owner = owner_of(file),
        };

        add_module(modules, module);
        *number = (uint32_t)modules->all.count;
    }
    return modules->all.items[*number - 1];
}

CodeModule *modules_kernel(Modules *modules)
{
    if (!modules->kernel) {
        CodeModule module = { .kind = CODE_KERNEL,
                              .path = xstrdup("[kernel]"),
                              .language = LANGUAGE_KERNEL };

        modules->kernel = add_module(modules, module);
    }
    return modules->kernel;
}

CodeModule *modules_jit(Modules *modules, pid_t pid, bool is_mono)
{
    CodeModule module = { .kind = CODE_JIT,
                          .path = xformat("/tmp/perf-%d.map", pid),
                          .pid = pid,
                          .language = is_mono ? LANGUAGE_MONO : LANGUAGE_UNKNOWN };

    return add_module(modules, module);
}

/* Frees `path`. */
static ElfFile *open_if_same(const CodeModule *module, char *path)
{
    Error ignored;
    ElfFile *file = elf_file_open(path, &ignored);

    free(path);
    if (!file || module->build_id.length == 0 ||
        slice_equal(elf_file_build_id(file), module->build_id))
        return file;
    elf_file_free(file);
    return NULL;
}

static ElfFile *find_file(const CodeModule *module)
{
    /* By now the process may run another program, which only a build id would reveal. */
    bool trust_exe = module->build_id.length > 0 || slice_ends(slice_of(module->path), deleted);
    ElfFile *file = open_if_same(module, xformat("/proc/%d/root%s", module->pid, module->path));

    if (!file)
        file = open_if_same(module, xstrdup(module->path));
    if (!file && module->is_program && trust_exe)
        file = open_if_same(module, xformat("/proc/%d/exe", module->pid));
    return file;
}

ElfFile *module_file(Modules *modules, CodeModule *module)
{
    if (module->opened || module->kind != CODE_FILE)
        return module->file;
    module->opened = true;
    module->file = strcmp(module->path, "[vdso]") == 0 ? elf_file_open_vdso() : find_file(module);
    if (!module->file && ++modules->missing <= MOST_FILES_WARNED_OF)
        journal_warn(modules->journal,
                     "%s was removed or replaced while it ran, or cannot be read, so its "
                     "functions have no names",
                     module->path);
    return module->file;
}

static const char *kernel_symbol(CodeModule *module, uint64_t address)
{
    if (!module->opened)
        table_add_kallsyms(&module->symbols, "/proc/kallsyms");
    module->opened = true;
    return table_find(&module->symbols, address);
}

static const char *compiled_symbol(CodeModule *module, uint64_t address)
{
    if (!table_find(&module->symbols, address))
        table_add_perf_map(&module->symbols, module->path, &module->map_bytes_read);
    return table_find(&module->symbols, address);
}

void module_places(Modules *modules, Location location, Places *places)
{
    CodeModule *module = location.module;
    const char *symbol = NULL;

    places->count = 0;
    if (module->kind == CODE_KERNEL)
        symbol = kernel_symbol(module, location.address);
    else if (module->kind == CODE_JIT)
        symbol = compiled_symbol(module, location.address);
    else if (module_file(modules, module))
        elf_file_places(module->file, location.address, places);
    if (symbol)
        array_push(places, (Place){ .symbol = symbol });
}
