/* This reads symbol tables itself because src/symbols ends the process when memory runs out. */
#include "record/mono/agent/names/native_names.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>

#include "record/mono/agent/names/remembered.h"
#include "record/mono/agent/state.h"

static HashTable functions = NAME_TABLE;

/* Empty if it cannot be read. Free it with region_free. */
static Region map_file(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    void *data = MAP_FAILED;

    if (fd < 0)
        return (Region){ 0 };
    if (fstat(fd, &status) == 0)
        data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (data == MAP_FAILED)
        return (Region){ 0 };
    return (Region){ data, (size_t)status.st_size };
}

/* NULL unless the file holds all of it. */
static const void *part_of(Region file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset ? (char *)file.data + offset : NULL;
}

static Slice find_in_table(Region file, const ElfW(Shdr) * table, const ElfW(Shdr) * strings,
                           uintptr_t address)
{
    const ElfW(Sym) *symbols = part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, strings->sh_offset, strings->sh_size);

    for (size_t i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++) {
        const ElfW(Sym) *symbol = &symbols[i];

        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
            address - symbol->st_value < symbol->st_size && symbol->st_name < strings->sh_size) {
            const char *name = names + symbol->st_name;

            return (Slice){ name, strnlen(name, strings->sh_size - symbol->st_name) };
        }
    }
    return slice_of("");
}

/* The full table, which a stripped library lacks, also has the functions that are not exported. */
static Slice find_symbol(Region file, uintptr_t address)
{
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    const ElfW(Shdr) *sections =
        header ? part_of(file, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;

    for (size_t i = 0; sections && i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < header->e_shnum)
            return find_in_table(file, &sections[i], &sections[sections[i].sh_link], address);
    return slice_of("");
}

static LogId define_function(uintptr_t start)
{
    LogFunction function = { .symbol = slice_of("[unknown]"), .language = LANGUAGE_NATIVE };
    struct link_map *library;
    char unnamed[NAME_MAX + 32];
    Dl_info exported;

    if (!dladdr1((void *)start, &exported, (void **)&library, RTLD_DL_LINKMAP))
        return log_function(stream, function);

    Region file = map_file(exported.dli_fname);
    uintptr_t address = start - library->l_addr;
    function.module = log_module(stream, slice_of(exported.dli_fname), slice_of(""));
    function.symbol =
        exported.dli_sname ? slice_of(exported.dli_sname) : find_symbol(file, address);
    if (function.symbol.length == 0) {
        snprintf(unnamed, sizeof unnamed, "%s+0x%" PRIxPTR, basename(exported.dli_fname), address);
        function.symbol = slice_of(unnamed);
    }

    LogId id = log_function(stream, function);
    region_free(&file);
    return id;
}

LogId native_function(uintptr_t address)
{
    uintptr_t start = cfi_function_start(address);
    Name *name = remembered(&functions, (TableKey){ .first = start });

    if (!name->id)
        name->id = define_function(start);
    return name->id;
}
