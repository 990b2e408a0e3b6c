#include "record/preload/patch/bodies.h"

#include <dwarf.h>
#include <gelf.h>

#include "util/cursor.h"

/* A cursor that knows where its bytes are loaded. */
typedef struct {
    Cursor cursor;
    uint64_t end_address;
} TableReader;

typedef struct {
    uint8_t address_encoding, actions_encoding;
    bool has_data, is_signal_frame;
} Augmentation;

static uint64_t read_number(Cursor *cursor, uint8_t encoding)
{
    switch (encoding & 0x0f) {
    case DW_EH_PE_uleb128:
        return cursor_varint(cursor);
    case DW_EH_PE_udata4:
        return cursor_fixed(cursor, 4);
    case DW_EH_PE_sdata4:
        return (uint64_t)(int32_t)cursor_fixed(cursor, 4);
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return cursor_fixed(cursor, 8);
    default:
        cursor->overrun = true;
        return 0;
    }
}

static uint64_t read_pointer(TableReader *reader, uint8_t encoding)
{
    uint64_t here = reader->end_address - cursor_left(&reader->cursor);
    uint64_t number = read_number(&reader->cursor, encoding);

    return number && (encoding & 0x70) == DW_EH_PE_pcrel ? here + number : number;
}

static Augmentation read_augmentation(const Dwarf_CIE *cie)
{
    Augmentation found = { DW_EH_PE_absptr, DW_EH_PE_omit, cie->augmentation[0] == 'z', false };
    Cursor data = { cie->augmentation_data, cie->augmentation_data, false };

    if (found.has_data)
        data.end += cie->augmentation_data_size;
    for (const char *letter = cie->augmentation; *letter; letter++) {
        if (*letter == 'R')
            found.address_encoding = cursor_byte(&data);
        else if (*letter == 'L')
            found.actions_encoding = cursor_byte(&data);
        else if (*letter == 'P')
            read_number(&data, cursor_byte(&data));
        found.is_signal_frame |= *letter == 'S';
    }
    return found;
}

/* False if the table is not understood. */
static bool mark_landing_pads(Survey *survey, uint64_t function, uint64_t table)
{
    Slice bytes = elf_file_code(survey->file, table, SIZE_MAX);
    TableReader reader = { cursor_over(bytes), table + bytes.length };
    uint8_t encoding = cursor_byte(&reader.cursor);
    uint64_t base = encoding == DW_EH_PE_omit ? function : read_pointer(&reader, encoding);

    if (cursor_byte(&reader.cursor) != DW_EH_PE_omit)
        cursor_varint(&reader.cursor);
    encoding = cursor_byte(&reader.cursor);

    Cursor sites = cursor_over(cursor_bytes(&reader.cursor, cursor_varint(&reader.cursor)));

    while (cursor_left(&sites) && !sites.overrun) {
        read_number(&sites, encoding);
        read_number(&sites, encoding);

        uint64_t pad = read_number(&sites, encoding);

        cursor_varint(&sites);
        if (pad)
            survey_mark(survey, base + pad, MARK_TARGET | MARK_LANDING_PAD);
    }
    return !sites.overrun && !reader.cursor.overrun;
}

/* A function is entered with nothing but its return address, so its rules begin by moving on. */
static bool begins_within_frame(Cursor rules)
{
    uint8_t first = cursor_byte(&rules);

    return first > DW_CFA_advance_loc4 && (first & 0xc0) != DW_CFA_advance_loc;
}

static void add_described(Survey *survey, TableReader reader, Augmentation augmentation)
{
    Body body = { .start = read_pointer(&reader, augmentation.address_encoding) };
    uint64_t actions = 0;

    body.end = body.start + read_number(&reader.cursor, augmentation.address_encoding);
    if (augmentation.has_data) {
        uint64_t size = cursor_varint(&reader.cursor);
        TableReader data = reader;

        cursor_bytes(&reader.cursor, size);
        if (size && augmentation.actions_encoding != DW_EH_PE_omit)
            actions = read_pointer(&data, augmentation.actions_encoding);
    }
    if (begins_within_frame(reader.cursor))
        body.kind = BODY_PART;
    if (reader.cursor.overrun || augmentation.is_signal_frame ||
        (actions && !mark_landing_pads(survey, body.start, actions)))
        body.doubt = "its unwind tables are unusual";
    array_push(&survey->bodies, body);
}

static void read_unwind_tables(Survey *survey, Elf_Data *data, uint64_t address)
{
    const unsigned char *identity = (unsigned char *)elf_getident(elf_file_elf(survey->file), NULL);
    Dwarf_CFI_Entry entry, common;
    Dwarf_Off next, unused;

    for (Dwarf_Off at = 0; dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0;
         at = next) {
        if (dwarf_cfi_cie_p(&entry) ||
            dwarf_next_cfi(identity, data, true, entry.fde.CIE_pointer, &unused, &common) != 0 ||
            !dwarf_cfi_cie_p(&common))
            continue;

        TableReader reader = { { entry.fde.start, entry.fde.end, false },
                               address + (uint64_t)(entry.fde.end - (uint8_t *)data->d_buf) };

        add_described(survey, reader, read_augmentation(&common.cie));
    }
}

static void read_symbols(Survey *survey, Elf_Data *data, size_t names)
{
    GElf_Sym symbol;

    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) == STT_TLS)
            continue;
        survey_mark(survey, symbol.st_value, MARK_TARGET);
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;

        Slice name = slice_of(elf_strptr(elf_file_elf(survey->file), names, symbol.st_name));
        Body body = { symbol.st_value, symbol.st_value + symbol.st_size,
                      .kind = slice_contains(name, ".cold") ? BODY_PART : BODY_FUNCTION };

        survey_mark(survey, body.start, MARK_CALLABLE);
        array_push(&survey->bodies, body);
    }
}

static int compare_bodies(const void *left, const void *right)
{
    const Body *a = left, *b = right;

    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(b->end, a->end);
}

/* Most are told of twice. Where two really overlap, neither can be trusted. */
static void merge_bodies(Survey *survey)
{
    size_t count = 0;

    array_sort(&survey->bodies, compare_bodies);
    for (size_t i = 0; i < survey->bodies.count; i++) {
        Body body = survey->bodies.items[i];
        Body *last = count ? &survey->bodies.items[count - 1] : NULL;

        if (body.start < survey->start || body.end > survey->end || body.end <= body.start)
            continue;
        survey_mark(survey, body.start, MARK_TARGET);
        if (!last || body.start >= last->end) {
            survey->bodies.items[count++] = body;
        } else if (body.start == last->start) {
            last->kind = MAX(last->kind, body.kind);
            last->doubt = last->doubt ? last->doubt : body.doubt;
        } else if (last->kind != BODY_PLT) {
            last->doubt = "it overlaps another";
            last->end = MAX(last->end, body.end);
        }
    }
    survey->bodies.count = count;
}

void bodies_find(Survey *survey)
{
    ElfSection section = { 0 };

    while (elf_file_next_section(survey->file, &section)) {
        const GElf_Shdr *header = &section.header;

        if (slice_is(section.name, ".eh_frame") && section.data)
            read_unwind_tables(survey, section.data, header->sh_addr);
        else if (header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM)
            read_symbols(survey, section.data, header->sh_link);
        else if (slice_starts(section.name, ".plt"))
            array_push(&survey->bodies, (Body){ header->sh_addr, header->sh_addr + header->sh_size,
                                                .kind = BODY_PLT });
    }
    merge_bodies(survey);
}
