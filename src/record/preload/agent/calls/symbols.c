#include "record/preload/agent/calls/symbols.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "record/agent/calls/slow_names.h"
#include "util/region.h"
#include "util/slice.h"

enum { MOST_REMEMBERED = 1024 };

typedef struct {
    unsigned long start, end, offset, inode;
} CodeMapping;

typedef struct {
    char text[4096];
    size_t length;
} Demangled;

static struct {
    CodeMapping mappings[MOST_REMEMBERED];
    size_t count;
    uint32_t wishes;
} searched;

static bool is_new(CodeMapping mapping)
{
    if (searched.wishes != slow_wish_count() || searched.count == MOST_REMEMBERED)
        searched.count = 0;
    searched.wishes = slow_wish_count();
    for (size_t i = 0; i < searched.count; i++)
        if (memcmp(&searched.mappings[i], &mapping, sizeof mapping) == 0)
            return false;
    searched.mappings[searched.count++] = mapping;
    return true;
}

static bool read_at(int fd, void *out, size_t size, uint64_t offset)
{
    return pread(fd, out, size, (off_t)offset) == (ssize_t)size;
}

/* Copied and not mapped, so that a file which shrinks raises no SIGBUS. A NUL follows. */
static bool read_section(int fd, const ElfW(Shdr) * section, Region *out)
{
    return section->sh_size < INT32_MAX && region_reserve(out, section->sh_size + 1) &&
           read_at(fd, out->data, section->sh_size, section->sh_offset);
}

static void add_text(const char *text, size_t length, void *context)
{
    Demangled *name = context;

    length = slice_head((Slice){ text, length }, sizeof name->text - 1 - name->length).length;
    memcpy(name->text + name->length, text, length);
    name->text[name->length += length] = '\0';
}

/* These two demanglers never call malloc. */
static void offer(uintptr_t address, const char *symbol)
{
    Demangled name;

    name.length = 0;
    if (slow_offer(address, symbol) || symbol[0] != '_')
        return;
    if (!rust_demangle_callback(symbol, DMGL_PARAMS | DMGL_ANSI, add_text, &name)) {
        name.length = 0;
        if (!cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI, add_text, &name))
            return;
    }
    if (name.length)
        slow_offer(address, name.text);
}

static void search_table(int fd, const ElfW(Shdr) * table, const ElfW(Shdr) * texts,
                         CodeMapping mapping, uintptr_t bias)
{
    Region symbols = { 0 }, names = { 0 };
    bool is_read = read_section(fd, table, &symbols) && read_section(fd, texts, &names);

    for (size_t i = 0; is_read && i < table->sh_size / sizeof(ElfW(Sym)); i++) {
        const ElfW(Sym) *symbol = (const ElfW(Sym) *)symbols.data + i;
        uintptr_t address = symbol->st_value + bias;

        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
            symbol->st_name < texts->sh_size && address >= mapping.start && address < mapping.end &&
            slow_may_want((const char *)names.data + symbol->st_name))
            offer(address, (const char *)names.data + symbol->st_name);
    }
    region_free(&symbols);
    region_free(&names);
}

/* What loading has added to the addresses of the mapping's code. */
static bool find_bias(int fd, const ElfW(Ehdr) * head, CodeMapping mapping, uintptr_t *bias)
{
    ElfW(Phdr) segment;

    for (size_t i = 0; i < head->e_phnum &&
                       read_at(fd, &segment, sizeof segment, head->e_phoff + i * sizeof segment);
         i++) {
        *bias = mapping.start - mapping.offset + segment.p_offset - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            mapping.offset < segment.p_offset + segment.p_filesz &&
            segment.p_offset < mapping.offset + (mapping.end - mapping.start))
            return true;
    }
    return false;
}

static void search_file(int fd, CodeMapping mapping)
{
    ElfW(Ehdr) head;
    ElfW(Shdr) table, texts;
    uintptr_t bias;

    if (!read_at(fd, &head, sizeof head, 0) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0 ||
        head.e_shentsize != sizeof table || !find_bias(fd, &head, mapping, &bias))
        return;
    for (size_t i = 0;
         i < head.e_shnum && read_at(fd, &table, sizeof table, head.e_shoff + i * sizeof table);
         i++)
        if ((table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM) &&
            read_at(fd, &texts, sizeof texts, head.e_shoff + table.sh_link * sizeof texts))
            search_table(fd, &table, &texts, mapping, bias);
}

void symbols_offer(const char *mapping)
{
    const char *path = strchr(mapping, '/');
    CodeMapping code;
    char *rest;

    if (!slow_wish_count() || !path)
        return;
    code.start = strtoul(mapping, &rest, 16);
    code.end = strtoul(rest + 1, &rest, 16);
    code.offset = strtoul(rest + strlen(" r-xp"), &rest, 16);
    code.inode = strtoul(rest + 1 + strcspn(rest + 1, " "), NULL, 10);

    int fd = is_new(code) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

    if (fd < 0)
        return;
    search_file(fd, code);
    close(fd);
}
