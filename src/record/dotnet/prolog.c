#include "record/dotnet/prolog.h"

#include "util/cursor.h"

#ifdef __x86_64__

enum { WORD = 8, PUSH = 0x50, POP = 0x58, REGISTER_BITS = 7, RBP = 5 };

/* Of any register. */
static bool take_stack_operation(Slice *code, uint8_t operation)
{
    Slice rest = *code;

    take_prefix(&rest, "\x41"); /* r8 and above */
    if (!rest.length || ((uint8_t)rest.data[0] & ~REGISTER_BITS) != operation)
        return false;
    *code = slice_tail(rest, 1);
    return true;
}

static bool take_operand(Slice *code, const char *opcode, size_t size, uint32_t *sum)
{
    if (!take_prefix(code, opcode))
        return false;

    Cursor operand = cursor_over(*code);
    *sum += (uint32_t)cursor_fixed(&operand, size);
    *code = slice_tail(*code, size);
    return true;
}

static bool take_prolog_instruction(Slice *code, uint32_t *pushed)
{
    if (take_stack_operation(code, PUSH)) {
        *pushed += WORD;
        return true;
    }
    return take_operand(code, "\x48\x83\xec", 1, pushed) || /* sub rsp */
           take_operand(code, "\x48\x81\xec", 4, pushed) ||
           take_prefix(code, "\xc5\xf8\x77"); /* vzeroupper */
}

FrameShape shape_after_prolog(Slice start, uint64_t offset)
{
    FrameShape shape = { .kind = SHAPE_FIXED };
    Slice rest = start;

    while (start.length - rest.length < offset && take_prolog_instruction(&rest, &shape.size))
        continue;

    /* The first instruction that is none of those sets the frame pointer. */
    bool keeps_pointer = start.length == 0 || ((uint8_t)start.data[0] == PUSH + RBP &&
                                               start.length - rest.length < offset);
    return keeps_pointer ? (FrameShape){ SHAPE_POINTER, .size = shape.size ? shape.size - WORD : 0 }
                         : shape;
}

FrameShape shape_in_epilog(Slice next)
{
    FrameShape shape = { .kind = SHAPE_FIXED };

    /* Until the frame pointer is popped, it is the way to the caller. */
    while (next.length && (uint8_t)next.data[0] != POP + RBP && take_stack_operation(&next, POP))
        shape.size += WORD;
    return slice_starts(next, "\xc3") ? shape : (FrameShape){ .kind = SHAPE_UNKNOWN };
}

bool passes_lock_flag(Slice before)
{
    enum { ARGUMENT_BYTES = 20 };
    Slice arguments = slice_tail(before, before.length - MIN(before.length, ARGUMENT_BYTES));

    /* lea rsi, [rbp - N] */
    return slice_contains(arguments, "\x48\x8d\x75") || slice_contains(arguments, "\x48\x8d\xb5");
}

#else

bool passes_lock_flag(Slice before)
{
    (void)before;
    return false;
}

FrameShape shape_after_prolog(Slice start, uint64_t offset)
{
    (void)start, (void)offset;
    return (FrameShape){ .kind = SHAPE_POINTER };
}

FrameShape shape_in_epilog(Slice next)
{
    (void)next;
    return (FrameShape){ .kind = SHAPE_UNKNOWN };
}

#endif
