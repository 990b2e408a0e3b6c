#include "symbols/table.h"

#include <gelf.h>
#include <stdio.h>

void table_free(SymbolTable *table)
{
    array_free(&table->ranges);
    array_free(&table->labels);
    array_free(&table->names);
    arena_free(&table->text);
    map_free(&table->parts);
}

const char *table_find(const SymbolTable *table, uint64_t address)
{
    const Range *range = ranges_find(&table->ranges, address);

    return range ? table->names.items[range->item] : NULL;
}

const char *table_find_label(const SymbolTable *table, uint64_t from, uint64_t address)
{
    const Range *label = ranges_find(&table->labels, address);
    const Range *function = ranges_last_by(&table->ranges, address);

    if (!label || label->start < from || (function && label->start < function->end))
        return NULL;
    return table->names.items[label->item];
}

static Range named_range(SymbolTable *table, uint64_t start, uint64_t end, Slice name,
                         uint32_t rank)
{
    array_push(&table->names, arena_copy(&table->text, name));
    return (Range){ start, end, table->names.count - 1, rank };
}

static void add(SymbolTable *table, uint64_t start, uint64_t end, Slice name, uint32_t rank)
{
    array_push(&table->ranges, named_range(table, start, end, name, rank));
}

/* Among aliases, the one that a programmer would write: free, not cfree or __GI___libc_free. */
static uint32_t rank_alias(Slice name, bool exported)
{
    size_t underscores = 0;

    while (underscores < MIN(name.length, 7) && name.data[underscores] == '_')
        underscores++;
    return (uint32_t)((size_t)exported << 20 | (7 - underscores) << 16 |
                      (UINT16_MAX - MIN(name.length, UINT16_MAX)));
}

static Slice without_suffixes(Slice name)
{
    static const char *const marks[] = {
        "@", ".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".localalias", ".llvm.",
    };

    if (!memchr(name.data, '.', name.length) && !memchr(name.data, '@', name.length))
        return name;
    for (size_t i = 0; i < LENGTH(marks); i++) {
        size_t at = slice_find(name, marks[i]);

        if (at == 0 || at == SLICE_NOT_FOUND)
            continue;

        /* In Go's main.coldStart the dot begins no suffix. */
        Slice rest = slice_tail(name, at + strlen(marks[i]));

        if (i == 0 || rest.length == 0 || rest.data[0] == '.' || is_digit(rest.data[0]))
            name.length = at;
    }
    return name;
}

/* The stubs through which calls leave a module have no symbols. */
static void add_linkage_tables(SymbolTable *table, Dwfl_Module *module)
{
    GElf_Addr bias;
    Elf *elf = dwfl_module_getelf(module, &bias);
    size_t names;

    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;

        if (gelf_getshdr(section, &header) &&
            slice_starts(slice_of(elf_strptr(elf, names, header.sh_name)), ".plt"))
            add(table, header.sh_addr, header.sh_addr + header.sh_size, slice_of("[plt]"), 0);
    }
}

static bool is_code_at(Elf_Scn *section, uint64_t address, uint64_t *section_end)
{
    GElf_Shdr header;

    if (!gelf_getshdr(section, &header))
        return false;
    *section_end = header.sh_addr + header.sh_size;
    return header.sh_flags & SHF_EXECINSTR && address - header.sh_addr < header.sh_size;
}

/*
 * Assembly often gives its functions no type. A local symbol without one is more likely a loop's
 * label, and __start_SECTION is the linker's.
 */
static bool may_be_function(const GElf_Sym *symbol, Slice name)
{
    int type = GELF_ST_TYPE(symbol->st_info);

    if (type == STT_NOTYPE)
        return GELF_ST_BIND(symbol->st_info) != STB_LOCAL && !slice_starts(name, "__start_");
    return type == STT_FUNC || type == STT_GNU_IFUNC;
}

void table_add_elf(SymbolTable *table, Dwfl_Module *module, uint64_t address_mask)
{
    int count = dwfl_module_getsymtab(module);

    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start, end;
        GElf_Word section;
        Elf *elf;
        const char *raw = dwfl_module_getsym_info(module, i, &symbol, &start, &section, &elf, NULL);

        if (!raw || !*raw || symbol.st_shndx == SHN_UNDEF)
            continue;

        Slice name = without_suffixes(slice_of(raw));
        uint32_t rank = rank_alias(name, GELF_ST_BIND(symbol.st_info) != STB_LOCAL);

        if (!may_be_function(&symbol, name))
            continue;
        start &= address_mask;
        if (slice_starts(slice_tail(slice_of(raw), name.length), ".part."))
            map_put(&table->parts, start, 1);
        if (symbol.st_size > 0 && GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE)
            add(table, start, start + symbol.st_size, name, rank);
        else if (is_code_at(elf_getscn(elf, section), start, &end))
            array_push(&table->labels,
                       named_range(table, start, symbol.st_size ? start + symbol.st_size : end,
                                   name, rank));
    }
    add_linkage_tables(table, module);
    ranges_sort(&table->labels);
    ranges_sort(&table->ranges);
}

static void take_kernel_symbol(SymbolTable *table, Slice line)
{
    uint64_t start;

    if (!take_digits(&line, 16, &start) || start == 0)
        return;

    Slice type = take_word(&line);
    Slice name = without_suffixes(take_word(&line));

    if (slice_is(name, "_text"))
        table->text_start = start;
    /* No sizes are given, so each reaches to the next. */
    if (slice_is_nocase(type, "t") || slice_is_nocase(type, "w"))
        add(table, start, UINT64_MAX, name, rank_alias(name, !slice_is(type, "t")));
}

void table_add_kallsyms(SymbolTable *table, const char *path)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t room = 0;

    if (!file)
        return;
    while (getline(&line, &room, file) > 0)
        take_kernel_symbol(table, slice_of(line));
    free(line);
    fclose(file);
    ranges_sort(&table->ranges);
}
