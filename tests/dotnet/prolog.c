#include "record/dotnet/prolog.h"

#include <criterion/criterion.h>

#ifdef __x86_64__

static void expect_fixed(FrameShape shape, uint32_t size)
{
    cr_expect_eq(shape.kind, SHAPE_FIXED);
    cr_expect_eq(shape.size, size);
}

Test(prolog, a_method_without_a_frame_pointer_is_unwound_by_what_it_pushed)
{
    /* push r15; push rbx; sub rsp, 24; mov rbx, rdi */
    Slice code = slice_of("\x41\x57\x53\x48\x83\xec\x18\x48\x8b\xdf");

    expect_fixed(shape_after_prolog(code, 0), 0);
    expect_fixed(shape_after_prolog(code, 3), 16);
    expect_fixed(shape_after_prolog(code, 90), 40);
}

Test(prolog, a_frame_pointer_counts_only_while_it_is_set)
{
    /* push rbp; sub rsp, 16; lea rbp, [rsp + 16] */
    Slice code = slice_of("\x55\x48\x83\xec\x10\x48\x8d\x6c\x24\x10");

    expect_fixed(shape_after_prolog(code, 5), 24);
    cr_expect_eq(shape_after_prolog(code, 10).kind, SHAPE_POINTER);
    cr_expect_eq(shape_in_epilog(slice_of("\x5b\x5d\xc3")).kind, SHAPE_UNKNOWN);
    expect_fixed(shape_in_epilog(slice_of("\x5b\xc3")), 8);
}

#endif
