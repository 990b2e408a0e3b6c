#include "symbols/elf_file.h"

#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "symbols/debug_file.h"
#include "symbols/debug_info.h"
#include "symbols/table.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/search.h"
#include "util/text.h"

struct ElfFile {
    Dwfl *session;
    Dwfl_Module *module;
    Elf *elf;
    uint64_t address_mask, entry;
    ARRAY(GElf_Phdr) segments;
    Ranges unindexed; /* the functions of a static program, whose tables have no index */
    bool has_symbols;
    SymbolTable symbols;
    DebugInfo *debug_info;
};

static void read_headers(ElfFile *file)
{
    GElf_Ehdr header = { 0 };
    GElf_Phdr segment;

    gelf_getehdr(file->elf, &header);
    file->address_mask = header.e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    file->entry = header.e_entry;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        array_push(&file->segments, segment);
}

static int hand_over_elf(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                         char **path, Elf **elf)
{
    const ElfFile *file = *user;

    (void)module, (void)base;
    *path = xstrdup(name);
    *elf = file->elf;
    return -1;
}

/* At the addresses that it was linked at. From here on the session owns the Elf. */
static bool start_session(ElfFile *file, const char *path)
{
    static const Dwfl_Callbacks callbacks = { .find_elf = hand_over_elf,
                                              .find_debuginfo = debug_file_find };
    uint64_t start = UINT64_MAX, end = 0;
    void **user;

    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];

        if (segment->p_type == PT_LOAD && start == UINT64_MAX)
            start = segment->p_vaddr & -MAX(segment->p_align, 1);
        if (segment->p_type == PT_LOAD)
            end = MAX(end, segment->p_vaddr + segment->p_memsz);
    }
    if (start == UINT64_MAX || !(file->session = dwfl_begin(&callbacks)) ||
        !(file->module = dwfl_report_module(file->session, path, start, end))) {
        elf_end(file->elf);
        return false;
    }
    dwfl_report_end(file->session, NULL, NULL);
    dwfl_module_info(file->module, &user, NULL, NULL, NULL, NULL, NULL, NULL);
    *user = file;
    return dwfl_module_getelf(file->module, &start) != NULL;
}

/* An entry is a length, the way back to a common one, then a relative start and a size. */
static void list_functions(const ElfSection *tables, Ranges *functions)
{
    Slice bytes = { tables->data->d_buf, tables->data->d_size };

    for (Cursor rest = cursor_over(bytes); cursor_left(&rest);) {
        uint64_t field = tables->header.sh_addr + bytes.length - cursor_left(&rest) + 8;
        Cursor entry = cursor_over(cursor_bytes(&rest, cursor_fixed(&rest, 4)));

        if (cursor_fixed(&entry, 4) == 0)
            continue;

        uint64_t start = field + (uint64_t)(int32_t)cursor_fixed(&entry, 4);

        array_push(functions, (Range){ start, .end = start + cursor_fixed(&entry, 4) });
    }
    ranges_sort(functions);
}

static void list_unindexed(ElfFile *file)
{
    for (size_t i = 0; i < file->segments.count; i++)
        if (file->segments.items[i].p_type == PT_GNU_EH_FRAME)
            return;
    for (ElfSection section = { 0 }; elf_file_next_section(file, &section);)
        if (section.data && slice_is(section.name, ".eh_frame"))
            list_functions(&section, &file->unindexed);
}

/* Closes the descriptor, which libdw would keep: a recording may meet thousands of programs. */
static ElfFile *open_descriptor(int fd, const char *path, Error *err)
{
    ElfFile *file = xcalloc(1, sizeof *file);

    elf_version(EV_CURRENT);
    file->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    elf_cntl(file->elf, ELF_C_FDREAD);
    close(fd);
    read_headers(file);
    if (start_session(file, path)) {
        list_unindexed(file);
        return file;
    }
    fail(err, "%s: cannot read it as an ELF program or library", path);
    elf_file_free(file);
    return NULL;
}

ElfFile *elf_file_open(const char *path, Error *err)
{
    struct stat status;

    /* A process can map a device, and merely opening one may have effects. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        fail(err, "%s: not a regular file", path);
        return NULL;
    }

    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        fail_errno(err, "%s", path);
        return NULL;
    }
    return open_descriptor(fd, path, err);
}

ElfFile *elf_file_open_vdso(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const ElfW(Ehdr) *image = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    Error ignored;

    if (fd < 0)
        return NULL;

    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;

    if (write_all(fd, (Slice){ (const char *)image, size }))
        return open_descriptor(fd, "[vdso]", &ignored);
    close(fd);
    return NULL;
}

void elf_file_free(ElfFile *file)
{
    if (!file)
        return;
    debug_info_free(file->debug_info);
    table_free(&file->symbols);
    array_free(&file->segments);
    array_free(&file->unindexed);
    dwfl_end(file->session);
    free(file);
}

Slice elf_file_build_id(const ElfFile *file)
{
    const unsigned char *bytes;
    GElf_Addr where;
    int length = dwfl_module_build_id(file->module, &bytes, &where);

    return length > 0 ? (Slice){ (const char *)bytes, (size_t)length } : slice_of("");
}

bool elf_file_is_build(const ElfFile *file, const char *hex_id)
{
    Text own = { 0 };

    text_add_hex(&own, elf_file_build_id(file));

    bool is_same = own.count && slice_is(text_slice(&own), hex_id);

    array_free(&own);
    return is_same;
}

bool elf_file_address_at(const ElfFile *file, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];

        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

Range elf_file_code_extent(const ElfFile *file)
{
    Range extent = { .start = UINT64_MAX };

    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];

        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            extent.start = MIN(extent.start, segment->p_offset);
            extent.end = MAX(extent.end, segment->p_offset + segment->p_filesz);
        }
    }
    return extent;
}

/* The sorted pairs of function and unwind entry in .eh_frame_hdr, as every linker encodes them. */
static Slice function_index(const ElfFile *file, const GElf_Phdr *segment)
{
    static const char usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                  DW_EH_PE_datarel | DW_EH_PE_sdata4, 0 };
    enum { HEADER_BYTES = 12 };
    Slice image;

    image.data = elf_rawfile(file->elf, &image.length);

    Slice index = slice_head(slice_tail(image, segment->p_offset), segment->p_filesz);

    return slice_starts(index, usual) ? slice_tail(index, HEADER_BYTES) : slice_of("");
}

enum { PAIR_BYTES = 8 };

static int64_t offset_at(const char *field)
{
    Cursor cursor = cursor_over((Slice){ field, 4 });

    return (int32_t)cursor_fixed(&cursor, 4);
}

static bool starts_by(const void *pair, const void *offset)
{
    return offset_at(pair) <= *(const int64_t *)offset;
}

/* Of the functions in the unwind tables, the last to start by `address`; or all zeros. */
static Range last_described(const ElfFile *file, uint64_t address)
{
    enum { SIZE_IN_ENTRY = 12 };
    const Range *listed = ranges_last_by(&file->unindexed, address);

    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];

        if (segment->p_type != PT_GNU_EH_FRAME)
            continue;

        Slice index = function_index(file, segment);
        int64_t offset = (int64_t)(address - segment->p_vaddr);
        size_t count =
            count_before(&offset, index.data, index.length / PAIR_BYTES, PAIR_BYTES, starts_by);

        if (count == 0)
            continue;

        const char *pair = index.data + (count - 1) * PAIR_BYTES;
        uint64_t start = segment->p_vaddr + (uint64_t)offset_at(pair);
        uint64_t entry = segment->p_vaddr + (uint64_t)offset_at(pair + 4);
        Cursor size = cursor_over(elf_file_code(file, entry + SIZE_IN_ENTRY, 4));

        return (Range){ start, .end = start + cursor_fixed(&size, 4) };
    }
    return listed ? *listed : (Range){ 0 };
}

/* The last place up to `address` where a function evidently starts or ends, or 0. */
static uint64_t last_boundary(const ElfFile *file, uint64_t address)
{
    Range function = last_described(file, address);
    uint64_t boundary = address < function.end ? function.start : function.end;

    /* The dynamic loader's entry has no tables. */
    return boundary && boundary < file->entry && file->entry <= address ? file->entry : boundary;
}

uint64_t elf_file_function_start(const ElfFile *file, uint64_t address)
{
    uint64_t boundary = last_boundary(file, address);

    return boundary ? boundary : address;
}

const char *elf_file_symbol(ElfFile *file, uint64_t address)
{
    if (!file->has_symbols)
        table_add_elf(&file->symbols, file->module, file->address_mask);
    file->has_symbols = true;
    address &= file->address_mask;

    const char *name = table_find(&file->symbols, address);

    return name ? name : table_find_label(&file->symbols, last_boundary(file, address), address);
}

bool elf_file_starts_part(const ElfFile *file, uint64_t address)
{
    return map_get(&file->symbols.parts, address);
}

Elf *elf_file_elf(const ElfFile *file)
{
    return file->elf;
}

bool elf_file_next_section(const ElfFile *file, ElfSection *section)
{
    size_t names = 0;

    section->handle = elf_nextscn(file->elf, section->handle);
    if (!section->handle || !gelf_getshdr(section->handle, &section->header))
        return false;
    elf_getshdrstrndx(file->elf, &names);
    section->name = slice_of(elf_strptr(file->elf, names, section->header.sh_name));
    section->data = elf_getdata(section->handle, NULL);
    if (section->data && !section->data->d_buf)
        section->data = NULL;
    return true;
}

ElfContent elf_file_content(const ElfFile *file)
{
    ElfContent content = ELF_HAS_CODE;

    for (ElfSection section = { 0 }; elf_file_next_section(file, &section);) {
        if (section.header.sh_type == SHT_NOBITS && section.header.sh_flags & SHF_EXECINSTR)
            return ELF_LACKS_CODE;
        if (slice_is(section.name, ".debug_line"))
            content = ELF_HAS_CODE_AND_LINES;
    }
    return content;
}

static bool find_dynamic_symbol(const ElfFile *file, const char *name, GElf_Sym *symbol)
{
    for (ElfSection section = { 0 }; elf_file_next_section(file, &section);)
        for (int i = 0;
             section.header.sh_type == SHT_DYNSYM && gelf_getsym(section.data, i, symbol); i++)
            if (slice_is(slice_of(elf_strptr(file->elf, section.header.sh_link, symbol->st_name)),
                         name))
                return true;
    return false;
}

bool elf_file_links_to(const ElfFile *file, const char *name)
{
    GElf_Sym symbol;

    return find_dynamic_symbol(file, name, &symbol);
}

uint64_t elf_file_export(const ElfFile *file, const char *name)
{
    GElf_Sym symbol;

    return find_dynamic_symbol(file, name, &symbol) && symbol.st_shndx != SHN_UNDEF
               ? symbol.st_value
               : 0;
}

void elf_file_places(ElfFile *file, uint64_t address, Places *places)
{
    const char *symbol = elf_file_symbol(file, address);
    Dwarf_Addr bias;

    if (!file->debug_info)
        file->debug_info = debug_info_new(dwfl_module_getdwarf(file->module, &bias));
    places->count = 0;
    debug_info_find(file->debug_info, address & file->address_mask, places);
    if (!symbol)
        return;
    /* The symbol table has the better name: DWARF calls malloc __GI___libc_malloc. */
    if (places->count == 0)
        array_push(places, (Place){ 0 });
    places->items[0].symbol = symbol;
}

Slice elf_file_code(const ElfFile *file, uint64_t address, size_t length)
{
    Slice image;

    image.data = elf_rawfile(file->elf, &image.length);
    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];
        uint64_t offset = address - segment->p_vaddr;

        if (segment->p_type == PT_LOAD && offset < segment->p_filesz)
            return slice_head(slice_tail(image, segment->p_offset + offset), length);
    }
    return slice_of("");
}

uint64_t elf_file_entry(const ElfFile *file)
{
    return file->entry;
}

Dwarf_Frame *elf_file_frame(ElfFile *file, uint64_t address)
{
    Dwarf_Frame *frame;
    Dwarf_Addr bias;

    if (dwarf_cfi_addrframe(dwfl_module_eh_cfi(file->module, &bias), address, &frame) == 0 ||
        dwarf_cfi_addrframe(dwfl_module_dwarf_cfi(file->module, &bias), address, &frame) == 0)
        return frame;
    return NULL;
}
