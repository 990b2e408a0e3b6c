#include "import/perf/cache.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "import/common/shelf.h"
#include "util/file.h"

#define KERNEL_NAME "[kernel.kallsyms]"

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

/* What goes wrong here does so again once the file is read, and is told then. */
static const char *offered_path(const ImportOptions *options, Slice build_id)
{
    const ShelvedFile *found = NULL;
    Text id = { 0 };
    Error ignored;

    text_add_hex(&id, build_id);
    for (size_t i = 0; !found && i < MOST_SYMBOL_PLACES && options->symbols[i]; i++) {
        if (strcmp(options->symbols[i], DEBUGINFOD) == 0)
            shelf_fetch(options->shelf, FETCH_PROGRAM, text_string(&id), &ignored);
        else
            shelf_add_folder(options->shelf, options->symbols[i], &ignored);
        found = shelf_program(options->shelf, text_string(&id));
    }
    array_free(&id);
    return found ? found->path : NULL;
}

static bool use_copy(CodeModule *module, const char *path)
{
    Error ignored;

    module_use_file(module, path ? elf_file_open(path, &ignored) : NULL);
    module->copy = module->file ? xstrdup(path) : NULL;
    return module->file;
}

/* With no build id, as in a pipe, only the inode tells that it is the same file. */
void cache_open_file(Modules *modules, CodeModule *module, uint64_t inode,
                     const ImportOptions *options)
{
    struct stat status;

    if (module->opened || module->kind != CODE_FILE)
        return;
    if (!module->build_id.length && inode && stat(module->path, &status) == 0 &&
        status.st_ino != inode) {
        module_use_file(module, NULL);
    } else if (!module_file(modules, module) && module->build_id.length) {
        char *path = cached_path(module->build_id, "elf");

        if (!use_copy(module, path))
            use_copy(module, offered_path(options, module->build_id));
        free(path);
    }
}

void cache_open_kernel(PerfFile *file, CodeModule *kernel)
{
    char *cached = cached_path(perf_file_build_id(file, slice_of(KERNEL_NAME)), "kallsyms");
    struct utsname own;

    kernel->opened = true;
    free(kernel->path);
    kernel->path = xstrdup(KERNEL_NAME); /* as in perf's text */
    if (access(cached, R_OK) == 0)
        table_add_kallsyms(&kernel->kernel_symbols, cached);
    else if (uname(&own) == 0 && slice_is(file->release, own.release))
        table_add_kallsyms(&kernel->kernel_symbols, "/proc/kallsyms");
    free(cached);
}
