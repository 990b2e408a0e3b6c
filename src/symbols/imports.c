#include "symbols/imports.h"

#include <gelf.h>

#include "util/cursor.h"

typedef struct {
    const ElfFile *file;
    ElfSection section;
    int index;
    uint64_t slot;
    const char *name;
} ImportWalk;

static bool take_import(ImportWalk *walk, const GElf_Rela *relocation)
{
    Elf *elf = elf_file_elf(walk->file);
    Elf_Scn *symbols = elf_getscn(elf, walk->section.header.sh_link);
    uint64_t type = GELF_R_TYPE(relocation->r_info);
    GElf_Shdr header;
    GElf_Sym symbol;

    if ((type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) ||
        !gelf_getshdr(symbols, &header) ||
        !gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol) ||
        symbol.st_shndx != SHN_UNDEF)
        return false;
    walk->slot = relocation->r_offset;
    walk->name = elf_strptr(elf, header.sh_link, symbol.st_name);
    return walk->name;
}

static bool next_import(ImportWalk *walk)
{
    GElf_Rela relocation;

    do {
        while (walk->section.header.sh_type == SHT_RELA &&
               gelf_getrela(walk->section.data, walk->index++, &relocation))
            if (take_import(walk, &relocation))
                return true;
        walk->index = 0;
    } while (elf_file_next_section(walk->file, &walk->section));
    return false;
}

/* Calls that the compiler adds, and the programmer never wrote. */
static bool is_plumbing(const char *name)
{
    static const char *const prefixes[] = { "__libc_start_main", "__cxa_finalize", "__tls_get_addr",
                                            "__cyg_profile_",    "__fentry__",     "mcount" };

    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (slice_starts(slice_of(name), prefixes[i]))
            return true;
    return false;
}

void imports_find(const ElfFile *file, Map *slots)
{
    for (ImportWalk walk = { .file = file }; next_import(&walk);)
        if (!is_plumbing(walk.name))
            map_put(slots, walk.slot, 1);
}

static const char *name_at(const ElfFile *file, uint64_t site)
{
    enum { BND_PREFIX = 0xf2, BYTES = 6 };
    Cursor code = cursor_over(elf_file_code(file, site, BYTES + 1));
    size_t length = cursor_byte(&code) == BND_PREFIX ? BYTES + 1 : BYTES;

    cursor_bytes(&code, length - 5);

    uint64_t slot = site + length + (uint64_t)(int32_t)cursor_fixed(&code, 4);

    for (ImportWalk walk = { .file = file }; next_import(&walk);)
        if (walk.slot == slot)
            return walk.name;
    return NULL;
}

/*
 * By name, since what the slot holds may be prowl's own wrapper, or one of the C library's nameless
 * variants for this processor. An allocator that is linked or preloaded comes before that library.
 */
Import imports_resolve(Modules *modules, const AddressSpace *space, Location site)
{
    const ElfFile *caller = site.module ? module_file(modules, site.module) : NULL;
    const char *name = caller ? name_at(caller, site.address) : NULL;
    Location found = site;

    for (size_t i = 0; name && i < space->count; i++) {
        CodeModule *module = space->items[i].module;
        const ElfFile *file = module->kind == CODE_FILE && module->owner != OWNER_PLUMBING
                                  ? module_file(modules, module)
                                  : NULL;
        uint64_t address = file && module->path[0] == '/' ? elf_file_export(file, name) : 0;

        if (!address)
            continue;
        found = (Location){ module, address };
        if (!slice_starts(slice_basename(slice_of(module->path)), "libc.so"))
            break;
    }
    return (Import){ found, name };
}
