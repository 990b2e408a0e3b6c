/* Allocations, lifetimes, heaps and events of programs that prowl starts. */
#include "checks.h"

Test(memory, allocations_and_lifetimes_are_estimated)
{
    prepare_scenes(10);
    shell_ok("prowl record --mode alloc,lifetime -o x.prowl -- Scenes.dll Lives");
    expect_allocations("x.prowl");
    expect_lives("x.prowl");
    cr_expect_gt(answer(ask("x.prowl --view allocations"), "Shop.Ticket", "margin"), 0);
    cr_expect_str_empty(warnings_of(ask("x.prowl")));
}

Test(memory, the_heap_is_looked_at_when_main_returns)
{
    prepare_scenes(8);
    shell_ok("prowl record --mode heap -o x.prowl -- Scenes.dll Leak");

    Answers classes = ask("x.prowl --view heap --top 0");
    expect_answer(classes, "Shop.Order", "objects", 3000);
    expect_answer(classes, "System.Collections.Generic.Dictionary.Entry<System.Int32,Shop.Order>[]",
                  "objects", 1);
    cr_expect_geq(answer(ask("x.prowl --view retained"), "static Shop.Archive.Leaked", "total"),
                  3000 * (24 + 124));
}

Test(memory, a_program_that_crashes_says_why_it_has_no_snapshot)
{
    prepare_scenes(9);
    expect_contains(
        shell("ulimit -c 0; prowl record --mode heap -o x.prowl -- Scenes.dll Crash").err,
        "ended before its heap could be looked at");
}

Test(memory, events_have_their_stacks_and_times)
{
    prepare_scenes(9);
    shell_ok("prowl record --trace gc,exception,lock,jit,assembly,thread -o x.prowl -- Scenes.dll "
             "Events");
    expect_events("x.prowl");
    expect_row(ask("x.prowl --view events --top 0"), "Assemblies > Scenes");
    expect_row(ask("x.prowl --view events --top 0"), "Threads");
}
