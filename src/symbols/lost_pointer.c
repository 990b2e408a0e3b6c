#include "symbols/lost_pointer.h"

#include "util/cursor.h"

/* These are x86-64's instructions. Elsewhere none is found, and the stack stays incomplete. */
#define SET_POINTER "\x48\x89\xe5"
#define SUBTRACT_BYTE "\x48\x83\xec"
#define SUBTRACT_WORD "\x48\x81\xec"
#define ADD_MINUS_128 "\x48\x83\xc4\x80"

enum {
    WORD = 8,
    PROLOGUE_BYTES = 80,
    SLACK_BYTES = 12 * WORD, /* saved registers, alignment, and arguments that were pushed */
    CALL = 0xe8,
    CALL_BYTES = 5,
    LONGEST_CALL = 7,
};

static size_t find_code(Slice code, const char *instruction)
{
    const char *found = memmem(code.data, code.length, instruction, strlen(instruction));

    return found ? (size_t)(found - code.data) : SLICE_NOT_FOUND;
}

static uint64_t operand_at(Slice code, size_t offset, size_t size)
{
    Cursor cursor = cursor_over(slice_tail(code, offset));

    return cursor_fixed(&cursor, size);
}

/* As alloca does: sub REGISTER, %rsp, or mov REGISTER, %rsp. */
static bool moves_stack_freely(Slice code)
{
    const uint8_t *bytes = (const uint8_t *)code.data;

    for (size_t i = 0; i + 2 < code.length; i++)
        if ((bytes[i] & 0xfb) == 0x48 && (bytes[i + 1] == 0x29 || bytes[i + 1] == 0x89) &&
            (bytes[i + 2] & 0xc7) == 0xc4)
            return true;
    return false;
}

static uint64_t room_made(Slice prologue)
{
    size_t small = find_code(prologue, SUBTRACT_BYTE), large = find_code(prologue, SUBTRACT_WORD);
    size_t added = find_code(prologue, ADD_MINUS_128);

    if (added < MIN(small, large))
        return 128;
    if (small < large)
        return operand_at(prologue, small + strlen(SUBTRACT_BYTE), 1);
    return large < small ? operand_at(prologue, large + strlen(SUBTRACT_WORD), 4) : 0;
}

/* Where the call before a return address leads: 0 if there is none, and 1 if that is not told. */
static uint64_t called_before(Location back)
{
    if (!back.module || !back.module->file)
        return back.module && back.module->kind == CODE_GENERATED;

    Slice code = elf_file_code(back.module->file, back.address - LONGEST_CALL, LONGEST_CALL);
    const uint8_t *bytes = (const uint8_t *)code.data;

    if (code.length < LONGEST_CALL)
        return 0;
    if (bytes[LONGEST_CALL - CALL_BYTES] == CALL)
        return back.address +
               (uint64_t)(int32_t)operand_at(code, LONGEST_CALL - CALL_BYTES + 1, CALL_BYTES - 1);
    for (size_t i = 0; i + 1 < LONGEST_CALL; i++)
        if (bytes[i] == 0xff && (bytes[i + 1] >> 3 & 7) == 2)
            return 1;
    return 0;
}

/* Finds the first frame in that range which returns to just after a call, of `entry` if given. */
static bool search(Unwinding *state, uint64_t least, uint64_t most, const Location *entry)
{
    uint64_t top = state->registers.value[REGISTER_SP];
    Slice stack = slice_tail(state->stack.bytes, top - state->stack.start);

    for (uint64_t offset = least; offset <= most && offset + 2 * WORD <= stack.length;
         offset += WORD) {
        Location back =
            space_locate(state->space, state->modules, operand_at(stack, offset + WORD, WORD));
        uint64_t called = called_before(back);

        if (entry ? back.module == entry->module && called == entry->address : called != 0) {
            state->registers.value[REGISTER_FP] = top + offset;
            state->registers.unknown &= ~REGISTER_BIT(REGISTER_FP);
            return true;
        }
    }
    return false;
}

bool find_pointer_above(Unwinding *state, uint64_t frame_bytes)
{
    return search(state, frame_bytes, frame_bytes + SLACK_BYTES, NULL);
}

bool find_pointer_in_file(Unwinding *state, Location location)
{
    const ElfFile *file = location.module->file;
    Location entry = { location.module, elf_file_function_start(file, location.address) };
    Slice code = elf_file_code(file, entry.address, location.address - entry.address);
    size_t set_at = find_code(code, SET_POINTER);

    if (set_at == SLICE_NOT_FOUND)
        return false;
    code = slice_tail(code, set_at);

    uint64_t room = room_made(slice_head(code, PROLOGUE_BYTES));

    return (!moves_stack_freely(code) && find_pointer_above(state, room)) ||
           search(state, room, UINT64_MAX, &entry);
}
