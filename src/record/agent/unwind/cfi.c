/* The layout is that of the Linux Standard Base, and the instructions those of DWARF 4, 6.4.2. */
#include "record/agent/unwind/cfi.h"

#include <dlfcn.h>
#include <dwarf.h>

#include "util/cursor.h"
#include "util/search.h"

enum { MOST_REMEMBERED = 8, OPERAND_BITS = 0x3f };

/* What .eh_frame_hdr holds, in the one form that linkers write. */
typedef struct {
    uint8_t version, frames_encoding, count_encoding, entry_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, description;
    } entries[];
} SearchTable;

/* A function's entry, with what it shares with others. */
typedef struct {
    uintptr_t start, length;
    uint64_t code_factor;
    int64_t data_factor;
    uint8_t pointer_encoding;
    bool is_signal_frame;
    Cursor common_program, program;
} Description;

typedef struct {
    CfiRule rule;
    bool outermost, returns_elsewhere;
} CfiRow;

typedef struct {
    const Description *description;
    uintptr_t address, location; /* the one asked about, and the one that `row` begins at */
    CfiRow row, initial, remembered[MOST_REMEMBERED];
    size_t remembered_count;
} CfiMachine;

static int64_t take_signed(Cursor *cursor)
{
    size_t before = cursor_left(cursor);
    uint64_t value = cursor_varint(cursor);
    size_t bits = 7 * (before - cursor_left(cursor));

    if (bits && bits < 64 && value >> (bits - 1))
        value |= UINT64_MAX << bits;
    return (int64_t)value;
}

static uintptr_t take_pointer(Cursor *cursor, uint8_t encoding)
{
    uintptr_t origin = (encoding & 0x70) == DW_EH_PE_pcrel ? (uintptr_t)cursor->at : 0;

    switch (encoding & 0x0f) {
    case DW_EH_PE_sdata4:
        return origin + (uintptr_t)(int32_t)cursor_fixed(cursor, 4);
    case DW_EH_PE_udata4:
        return origin + cursor_fixed(cursor, 4);
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return origin + cursor_fixed(cursor, 8);
    default:
        cursor->overrun = true;
        return 0;
    }
}

static Cursor take_block(Cursor *cursor)
{
    return cursor_over(cursor_bytes(cursor, cursor_varint(cursor)));
}

static Cursor open_record(const void *record)
{
    uint32_t length;

    memcpy(&length, record, sizeof length);
    return cursor_over(
        (Slice){ (const char *)record + sizeof length, length == UINT32_MAX ? 0 : length });
}

static bool read_common_part(const void *record, Description *description)
{
    Cursor cursor = open_record(record);

    cursor_bytes(&cursor, 5); /* the id and the version */

    Slice augmentation = cursor_string(&cursor);
    description->code_factor = cursor_varint(&cursor);
    description->data_factor = take_signed(&cursor);
    if (cursor_varint(&cursor) != REGISTER_IP || !slice_starts(augmentation, "z"))
        return false;

    Cursor data = take_block(&cursor);
    for (size_t i = 1; i < augmentation.length; i++) {
        if (augmentation.data[i] == 'R')
            description->pointer_encoding = cursor_byte(&data);
        else if (augmentation.data[i] == 'P')
            take_pointer(&data, cursor_byte(&data));
        else if (augmentation.data[i] == 'L')
            cursor_byte(&data);
        else if (augmentation.data[i] == 'S')
            description->is_signal_frame = true;
    }
    description->common_program = cursor;
    return !cursor.overrun && !data.overrun;
}

const void *cfi_module(uintptr_t address)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object object;

    if (_dl_find_object((void *)address, &object) == 0)
        return object.dlfo_eh_frame;
#endif
    return NULL;
}

/* An entry begins with its function. */
static bool starts_by(const void *entry, const void *offset)
{
    return *(const int32_t *)entry <= *(const intptr_t *)offset;
}

/* The record of the last function that starts at or before the address, or NULL. */
static const void *find_record(uintptr_t address)
{
    const SearchTable *table = cfi_module(address);

    if (!table || table->version != 1 || (table->frames_encoding & 0x07) != DW_EH_PE_udata4 ||
        table->count_encoding != DW_EH_PE_udata4 ||
        table->entry_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return NULL;

    intptr_t wanted = (intptr_t)(address - (uintptr_t)table);
    size_t count =
        count_before(&wanted, table->entries, table->count, sizeof *table->entries, starts_by);

    return count ? (const char *)table + table->entries[count - 1].description : NULL;
}

static bool describe(uintptr_t address, Description *description)
{
    const void *record = find_record(address);

    if (!record)
        return false;

    Cursor cursor = open_record(record);
    const uint8_t *body = cursor.at;
    uint64_t distance = cursor_fixed(&cursor, 4);
    *description = (Description){ 0 };
    if (!distance || !read_common_part(body - distance, description))
        return false;
    description->start = take_pointer(&cursor, description->pointer_encoding);
    description->length = take_pointer(&cursor, description->pointer_encoding & 0x0f);
    take_block(&cursor);
    description->program = cursor;
    return !cursor.overrun && address - description->start < description->length;
}

static void set_base(CfiRule *rule, uint64_t number, int64_t offset)
{
    rule->base = BASE_OFFSET;
    rule->base_register = (uint8_t)number;
    rule->base_offset = (int32_t)offset;
}

/*
 * Compilers write two expressions for the base: a word on a realigned stack, and in the table of
 * imported functions an offset that grows by one push partway through each 16-byte entry.
 */
static void set_base_from_expression(CfiMachine *machine, Cursor code)
{
    static const char entry_test[] = { (char)DW_OP_breg16, 0, DW_OP_lit15, DW_OP_and };
    CfiRule *rule = &machine->row.rule;
    uint8_t number = (uint8_t)(cursor_byte(&code) - DW_OP_breg0);

    set_base(rule, number, take_signed(&code));
    if (cursor_left(&code) && *code.at == DW_OP_deref) {
        cursor_byte(&code);
        rule->base = BASE_STORED;
        rule->addend = cursor_byte(&code) == DW_OP_plus_uconst ? (int32_t)cursor_varint(&code) : 0;
    } else if (slice_equal(cursor_bytes(&code, sizeof entry_test),
                           (Slice){ entry_test, sizeof entry_test })) {
        if (machine->address % 16 >= (uint8_t)(cursor_byte(&code) - DW_OP_lit0))
            rule->base_offset += 8;
    } else {
        rule->base = BASE_UNKNOWN;
    }
}

/* Only the frame pointer and the return address matter. */
static void save_register(CfiMachine *machine, uint64_t number, FpRule place, int64_t offset)
{
    CfiRow *row = &machine->row;

    if (number == REGISTER_FP) {
        row->rule.fp = (uint8_t)place;
        row->rule.fp_offset = (int32_t)offset;
    } else if (number == REGISTER_IP) {
        row->returns_elsewhere = place != FP_FROM_BASE || offset != -8;
    }
}

static void restore_register(CfiMachine *machine, uint64_t number)
{
    if (number == REGISTER_IP)
        machine->row.returns_elsewhere = machine->initial.returns_elsewhere;
    else
        save_register(machine, number, machine->initial.rule.fp, machine->initial.rule.fp_offset);
}

static void save_by_expression(CfiMachine *machine, uint64_t number, Cursor code)
{
    bool from_fp = cursor_byte(&code) == DW_OP_breg0 + REGISTER_FP;

    save_register(machine, number, from_fp ? FP_FROM_FP : FP_UNCHANGED, take_signed(&code));
}

/* The instructions whose first operand is a register. False for any other. */
static bool run_register_instruction(CfiMachine *machine, uint8_t code, Cursor *program)
{
    int64_t factor = machine->description->data_factor;
    CfiRule *rule = &machine->row.rule;
    uint64_t number = cursor_varint(program);

    switch (code) {
    case DW_CFA_def_cfa:
        set_base(rule, number, (int64_t)cursor_varint(program));
        return true;
    case DW_CFA_def_cfa_sf:
        set_base(rule, number, take_signed(program) * factor);
        return true;
    case DW_CFA_def_cfa_register:
        set_base(rule, number, rule->base_offset);
        return true;
    case DW_CFA_offset_extended:
        save_register(machine, number, FP_FROM_BASE, (int64_t)cursor_varint(program) * factor);
        return true;
    case DW_CFA_offset_extended_sf:
        save_register(machine, number, FP_FROM_BASE, take_signed(program) * factor);
        return true;
    case DW_CFA_expression:
        save_by_expression(machine, number, take_block(program));
        return true;
    case DW_CFA_register:
        save_register(machine, number, FP_UNCHANGED, (int64_t)cursor_varint(program));
        return true;
    case DW_CFA_undefined:
        machine->row.outermost |= number == REGISTER_IP;
        return true;
    case DW_CFA_same_value:
    case DW_CFA_restore_extended:
        restore_register(machine, number);
        return true;
    default:
        return false;
    }
}

static void advance(CfiMachine *machine, uint64_t steps)
{
    machine->location += steps * machine->description->code_factor;
}

static bool run_long_instruction(CfiMachine *machine, uint8_t code, Cursor *program)
{
    CfiRule *rule = &machine->row.rule;

    switch (code) {
    case DW_CFA_nop:
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        advance(machine, cursor_fixed(program, (size_t)1 << (code - DW_CFA_advance_loc1)));
        return true;
    case DW_CFA_def_cfa_offset:
        rule->base_offset = (int32_t)cursor_varint(program);
        return true;
    case DW_CFA_def_cfa_offset_sf:
        rule->base_offset = (int32_t)(take_signed(program) * machine->description->data_factor);
        return true;
    case DW_CFA_def_cfa_expression:
        set_base_from_expression(machine, take_block(program));
        return true;
    case DW_CFA_remember_state:
        if (machine->remembered_count == MOST_REMEMBERED)
            return false;
        machine->remembered[machine->remembered_count++] = machine->row;
        return true;
    case DW_CFA_restore_state:
        if (machine->remembered_count == 0)
            return false;
        machine->row = machine->remembered[--machine->remembered_count];
        return true;
    case DW_CFA_GNU_args_size:
        cursor_varint(program);
        return true;
    default:
        return run_register_instruction(machine, code, program);
    }
}

/* Stops at the row that holds the machine's address. */
static bool run_program(CfiMachine *machine, Cursor program)
{
    while (cursor_left(&program) && machine->location <= machine->address) {
        uint8_t code = cursor_byte(&program), operand = code & OPERAND_BITS;

        if (code - operand == DW_CFA_advance_loc)
            advance(machine, operand);
        else if (code - operand == DW_CFA_offset)
            save_register(machine, operand, FP_FROM_BASE,
                          (int64_t)cursor_varint(&program) * machine->description->data_factor);
        else if (code - operand == DW_CFA_restore)
            restore_register(machine, operand);
        else if (!run_long_instruction(machine, code, &program))
            return false;
    }
    return !program.overrun;
}

CfiRule cfi_rule(uintptr_t address)
{
    static const CfiRule unknown = { .base = BASE_UNKNOWN };
    Description description;

    if (!describe(address, &description))
        return unknown;
    if (description.is_signal_frame)
        return (CfiRule){ .base = BASE_SIGNAL };

    CfiMachine machine = { .description = &description,
                           .address = address,
                           .location = description.start };
    if (!run_program(&machine, description.common_program))
        return unknown;
    machine.initial = machine.row;
    if (!run_program(&machine, description.program))
        return unknown;
    if (machine.row.outermost)
        return (CfiRule){ .base = BASE_OUTERMOST };
    return machine.row.returns_elsewhere ? unknown : machine.row.rule;
}

uintptr_t cfi_function_start(uintptr_t address)
{
    Description description;

    return describe(address, &description) ? description.start : address;
}
