#include "record/mono/prologue.h"

#include "util/cursor.h"

/* These are x86-64's instructions. Elsewhere Mono always keeps a frame pointer. */
#define PUSH_POINTER "\x55"
#define SET_POINTER "\x48\x8b\xec"
#define PROBE_PAGE "\x48\x85\x24\x24"

static uint32_t take_operand(Slice *code, size_t size)
{
    Cursor operand = cursor_over(*code);

    *code = slice_tail(*code, size);
    return (uint32_t)cursor_fixed(&operand, size);
}

static uint32_t take_room(Slice *code)
{
    uint32_t room = 0;

    for (;; take_prefix(code, PROBE_PAGE)) {
        if (take_prefix(code, "\x48\x83\xec"))
            room += take_operand(code, 1);
        else if (take_prefix(code, "\x48\x81\xec"))
            room += take_operand(code, 4);
        else
            return room;
    }
}

/* mov %REGISTER, OFFSET(%rsp), for one that the caller keeps. */
static bool take_save(Slice *code, FrameShape *shape)
{
    enum { RBP = 5, ON_STACK = 4, BARE_INDEX = 0x24 };
    static const size_t operand_sizes[] = { 0, 1, 4 };
    Slice rest = *code;
    bool is_low = take_prefix(&rest, "\x48\x89");

    if (!is_low && !take_prefix(&rest, "\x4c\x89"))
        return false;

    uint32_t form = take_operand(&rest, 1);

    if (form >> 6 == 3 || (form & 7) != ON_STACK || take_operand(&rest, 1) != BARE_INDEX)
        return false;

    uint32_t offset = take_operand(&rest, operand_sizes[form >> 6]);

    if (is_low && (form >> 3 & 7) == RBP && !shape->saves_pointer)
        *shape = (FrameShape){ SHAPE_FIXED, shape->size, true, offset };
    *code = rest;
    return true;
}

FrameShape mono_frame_shape(Slice prologue, uint64_t offset)
{
    Slice done = slice_head(prologue, offset);

    if (slice_starts(prologue, PUSH_POINTER SET_POINTER)) {
        if (take_prefix(&done, PUSH_POINTER SET_POINTER))
            return (FrameShape){ SHAPE_POINTER, .size = take_room(&done) };
        return (FrameShape){ SHAPE_FIXED, .size = offset ? sizeof(uint64_t) : 0 };
    }
    if (take_room(&prologue) == 0)
        return (FrameShape){ .kind = SHAPE_UNKNOWN };

    FrameShape shape = { SHAPE_FIXED, .size = take_room(&done) };

    while (take_save(&done, &shape))
        continue;
    return shape;
}
