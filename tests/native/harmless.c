/* The preloaded recorder must not crash, hang or change a program. */
#include "programs.h"

Test(harmless, to_an_awkward_program)
{
    build("g++ -O1 -finstrument-functions", "awkward.cpp");
    build_plugins("");
    cr_expect_str_eq(shell_ok("%s prowl record --mode sample,calls,alloc --rate 1000 -o log.prowl "
                              "-- ./program",
                              deny_perf()),
                     "survived\n");
    expect_answer(ask("log.prowl --metric calls"), "throw_often()", "calls", 1);
}

Test(harmless, to_a_program_with_a_sanitizer)
{
    build("gcc -fsanitize=address", "inlined.c");
    record("--mode alloc -- ./program");
}

Test(harmless, to_a_program_that_enters_a_user_namespace)
{
    if (shell("unshare -U true").status != 0)
        skip_test("user namespaces are not allowed");
    record("--mode alloc -- unshare -U true");
}

Test(harmless, to_a_program_that_keeps_capabilities_as_another_user)
{
    const char *command = "setpriv --reuid=65534 --regid=65534 --clear-groups id -u";

    if (shell("%s", command).status != 0)
        skip_test("changing the user takes root");
    cr_expect_str_eq(shell_ok("prowl record --mode alloc -o log.prowl -- %s", command), "65534\n");
}

Test(harmless, by_taking_no_descriptors)
{
    build("gcc -O1", "descriptors.c");
    cr_expect_str_eq(shell_ok("prowl record --mode alloc -o log.prowl -- ./program"),
                     "0 surprises\n");
}

Test(harmless, to_a_program_that_handles_the_timers_signal)
{
    build("gcc -O1", "urgent.c");
    cr_expect_str_eq(shell_ok("%s prowl record -o log.prowl -- ./program", deny_perf()), "quiet\n");
}

Test(harmless, by_loading_nothing_else)
{
    const char *list = "awk '/\\.so/ { print $6 }' /proc/self/maps";

    cr_expect_str_eq(shell_ok("prowl record --mode alloc -o log.prowl -- %s | "
                              "grep -v libprowl-native | sort -u",
                              list),
                     shell_ok("%s | sort -u", list));
}
