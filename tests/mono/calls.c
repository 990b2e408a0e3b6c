#include "scenes.h"
#include "util/clock.h"

#define SLEEP "System.Threading.Thread:Sleep (int)"

TestSuite(calls, .init = compile_scenes);

Test(calls, a_library_call_shows_under_each_caller)
{
    record_scene("--mode calls", "Sleep");

    Answers tree = ask("x.prowl --view tree");
    expect_answer(tree, "Scenes:Nap () > " SLEEP, "calls", 1);
    expect_answer(tree, "Scenes:Doze () > " SLEEP, "calls", 2);
    cr_expect_geq(answer(tree, "Scenes:Nap () > " SLEEP, "total"), 19 * MILLISECOND);
    cr_expect_geq(answer(tree, "Scenes:Doze () > " SLEEP, "min"), 9 * MILLISECOND);
    cr_expect_geq(answer(tree, "Scenes:Doze () > " SLEEP, "max"), 29 * MILLISECOND);
    expect_answer(tree, "Scenes:Nap ()", "line",
                  atoi(shell_ok("grep -n 'void Nap' " PROGRAMS "/Scenes.cs")));
}

Test(calls, tiny_methods_are_counted_and_their_time_is_estimated)
{
    record_scene("--mode calls", "Chatter");

    Answers stats = ask("x.prowl --view stats");

    expect_answer(stats, "Scenes:Leaf ()", "calls", 3000000);
    cr_expect_gt(answer(stats, "Scenes:Leaf ()", "margin"), 0);
}

Test(calls, private_library_methods_are_timed_on_request)
{
    const char *report = "prowl report x.prowl --system --format csv";
    const char *helper = "System.RuntimeType:GetMethodCandidates";

    record_scene("--mode calls", "Leaf");
    expect_lacks(shell_ok("%s", report), helper);
    record_scene("--mode calls --exact", "Leaf");
    expect_contains(shell_ok("%s", report), helper);
}

Test(calls, only_instruments_one_assembly)
{
    record_scene("--mode calls --only Other --only scenes.exe", "Sleep");

    Answers tree = ask("x.prowl --view tree --system");
    expect_answer(tree, "Scenes:Main (string[]) > Scenes:Sleep () > Scenes:Nap ()", "calls", 1);
    cr_expect_not(has_row(tree, SLEEP));

    record_scene("--mode calls --only Scene", "Sleep");
    expect_contains(warnings_of(ask("x.prowl")), "no code of an assembly named Scene,");
}

Test(calls, exceptions_end_the_calls_that_they_pass)
{
    record_scene("--mode calls", "Throw");

    Answers tree = ask("x.prowl --view tree");
    expect_answer(tree, "Scenes:Throw () > Scenes:Middle () > Scenes:Thrower ()", "calls", 50);
    expect_answer(tree, "Scenes:Throw () > Scenes:Middle () > Scenes:Leaf ()", "calls", 50);
    expect_answer(tree, "Scenes:Throw () > Scenes:After ()", "calls", 50);
}

Test(calls, threads_that_have_ended_keep_their_names_and_calls)
{
    record_scene("--mode calls", "Threads");
    expect_answer(ask("x.prowl"), "Scenes:Leaf ()", "calls", 300);
    expect_answer(ask("x.prowl --thread 'the very first of the threads'"), "Scenes:Leaf ()",
                  "calls", 1);
}

Test(calls, dynamic_methods_are_named_after_they_are_freed)
{
    record_scene("--mode calls,alloc,sample", "Generate");

    Answers tree = ask("x.prowl --view tree");
    expect_answer(tree, "Scenes:Leaf ()", "calls", 200);
    expect_answer(tree, "(wrapper dynamic-method) Scenes:Made7 () > Scenes:Leaf ()", "calls", 1);
}

Test(calls, unloaded_domains_keep_their_names)
{
    compile_plugins();
    record_scene("--mode sample,calls,heap,lifetime --trace jit,assembly", "Unload");

    Answers tree = ask("x.prowl --view tree"), classes = ask("x.prowl --view allocations");
    expect_answer(tree, "Even.Plugin:Main () > Even.Plugin:Step ()", "calls", 15000);
    expect_answer(tree, "Odd.Plugin:Main () > Odd.Plugin:Step ()", "calls", 15000);
    expect_answer(classes, "Even.Part > Even.Plugin:Step ()", "objects", 15000);
    expect_answer(classes, "Odd.Part > Odd.Plugin:Step ()", "objects", 15000);
    expect_answer(ask("x.prowl --view lifetime"), "Odd.Part", "alive", 0);
}
