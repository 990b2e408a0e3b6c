#include "symbols/modules.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

#include "util/process.h"

/* The kernel's mark on the path of a file that has been removed or replaced. */
static const char deleted[] = " (deleted)";

void trace_copy(Backtrace *to, const Backtrace *from)
{
    array_reserve(to, from->count);
    to->count = from->count;
    if (from->count > 0)
        memcpy(to->items, from->items, from->count * sizeof *from->items);
}

void modules_free(Modules *modules)
{
    for (size_t i = 0; i < modules->all.count; i++) {
        CodeModule *module = modules->all.items[i];

        free(module->path);
        free(module->copy);
        free(module->root);
        elf_file_free(module->file);
        frame_rules_free(&module->rules);
        table_free(&module->kernel_symbols);
        generated_free(&module->generated);
        perf_map_close(&module->perf_map);
        free(module);
    }
    array_free(&modules->all);
    dictionary_free(&modules->by_identity);
    map_free(&modules->generated_by_pid);
    array_free(&modules->followed);
    array_free(&modules->not_found);
}

static CodeModule *add_module(Modules *modules, CodeModule fields)
{
    CodeModule *module = xcalloc(1, sizeof *module);

    *module = fields;
    module->number = (uint32_t)modules->all.count;
    array_push(&modules->all, module);
    return module;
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
            .root = xformat("%.*s", (int)file.root.length, file.root.length ? file.root.data : ""),
            .build_id = { arena_copy(&modules->by_identity.keys, file.build_id),
                          file.build_id.length },
            .pid = file.pid,
            .is_program = file.is_program,
            .language = LANGUAGE_NATIVE,
            .owner = file.owner,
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

CodeModule *modules_generated(Modules *modules, pid_t pid)
{
    if (!map_get(&modules->generated_by_pid, (uint64_t)pid)) {
        add_module(modules,
                   (CodeModule){ .kind = CODE_GENERATED, .pid = pid, .perf_map.pid = pid });
        map_put(&modules->generated_by_pid, (uint64_t)pid, (uint32_t)modules->all.count);
    }
    return modules->all.items[map_get(&modules->generated_by_pid, (uint64_t)pid) - 1];
}

CodeModule *modules_interpreted(Modules *modules, const struct CodeNamer *namer)
{
    return add_module(modules, (CodeModule){ .kind = CODE_GENERATED, .namer = namer });
}

const struct CodeNamer *modules_namer(const Modules *modules, pid_t pid)
{
    uint32_t number = map_get(&modules->generated_by_pid, (uint64_t)pid);

    return number ? modules->all.items[number - 1]->namer : NULL;
}

void modules_forget_process(Modules *modules, const CodeModule *generated)
{
    if (map_get(&modules->generated_by_pid, (uint64_t)generated->pid) == generated->number + 1)
        map_put(&modules->generated_by_pid, (uint64_t)generated->pid, 0);
}

void modules_read_maps(Modules *modules)
{
    for (size_t i = modules->followed.count; i-- > 0;) {
        CodeModule *module = modules->followed.items[i];
        bool has_gone = kill(module->pid, 0) != 0 && errno == ESRCH;

        perf_map_read(&module->perf_map, &module->generated);
        if (has_gone) {
            perf_map_close(&module->perf_map);
            modules_forget_process(modules, module);
            array_remove(&modules->followed, i);
        }
    }
}

const CodeBody *module_body(Modules *modules, Location location, int64_t time)
{
    CodeModule *module = location.module;

    if (!module->opened) {
        module->opened = true;
        array_push(&modules->followed, module);
        perf_map_read(&module->perf_map, &module->generated);
    }
    return generated_find(&module->generated, location.address, time);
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
    pid_t tid = process_live_thread(module->pid);
    ElfFile *file = open_if_same(module, xformat("/proc/%d/root%s", tid, module->path));

    if (!file)
        file = open_if_same(module, xformat("%s%s", module->root, module->path));
    if (!file && module->is_program && trust_exe)
        file = open_if_same(module, xformat("/proc/%d/exe", tid));
    return file;
}

void module_use_file(CodeModule *module, ElfFile *file)
{
    module->opened = true;
    module->file = file;
    module->go = file ? go_table_find(file) : (GoTable){ 0 };
}

ElfFile *module_file(Modules *modules, CodeModule *module)
{
    if (module->opened || module->kind != CODE_FILE)
        return module->file;
    module_use_file(module,
                    strcmp(module->path, "[vdso]") == 0 ? elf_file_open_vdso() : find_file(module));
    if (!module->file)
        array_push(&modules->not_found, module->path);
    return module->file;
}

static const char *kernel_symbol(CodeModule *module, uint64_t address)
{
    if (!module->opened)
        table_add_kallsyms(&module->kernel_symbols, "/proc/kallsyms");
    module->opened = true;
    return table_find(&module->kernel_symbols, address);
}

const char *module_symbol(Location location)
{
    const CodeModule *module = location.module;
    const char *symbol = go_table_symbol(&module->go, location.address);

    return symbol || !module->file ? symbol : elf_file_symbol(module->file, location.address);
}

void module_invent_name(Location location, Text *name)
{
    const CodeModule *module = location.module;
    uint64_t start = elf_file_function_start(module->file, location.address);

    name->count = 0;
    if (start == elf_file_entry(module->file))
        text_add(name, slice_of("_start"));
    else
        text_format(name, "%s+0x%" PRIx64, slice_basename(slice_of(module->path)).data, start);
}

void module_places(Modules *modules, Location location, Places *places)
{
    CodeModule *module = location.module;
    const char *symbol = NULL;

    places->count = 0;
    if (module->kind == CODE_KERNEL)
        symbol = kernel_symbol(module, location.address);
    else if (module_file(modules, module))
        elf_file_places(module->file, location.address, places);
    if (!places->count || !places->items[0].file)
        go_table_places(&module->go, location.address, places);
    if (symbol)
        array_push(places, (Place){ .symbol = symbol });
}
