#include "scenes.h"

Test(unwind, agrees_with_the_c_library_and_stops_at_a_bad_stack)
{
#ifndef __x86_64__
    skip_test("the unwinder knows only x86-64");
#endif
    need_program("cc");
    cr_expect_str_eq(shell_ok("cc -O2 -D_GNU_SOURCE -I\"$SOURCE/src\" " PROGRAMS "/unwinding.c "
                              "\"$SOURCE\"/src/record/agent/unwind/{cfi,unwind}.c && ./a.out"),
                     "agreed, signal 10\nstopped\n");
}
