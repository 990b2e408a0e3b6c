/* Samples of programs that prowl starts. */
#include "checks.h"

static void record(const char *options, const char *scenes)
{
    shell_ok("prowl record %s -o x.prowl -- Scenes.dll %s", options, scenes);
}

static const char *without_perf(void)
{
    shell_ok("cc -o deny_perf \"$SOURCE/tests/native/programs/deny_perf.c\"");
    return "./deny_perf";
}

static void expect_only_the_second_phase(const char *wrapper)
{
    converse(formatted("%s prowl record --paused -o x.prowl -- Scenes.dll Phases", wrapper),
             "await grep first out; kill -USR1 $prowl; await grep 'period 1' err; echo >&3\n"
             "await grep second out; kill -USR2 $prowl; await paused_after 1; echo >&3");

    Answers tree = ask("x.prowl --view tree --top 0");
    expect_near(tree, MAIN " > Shop.Scenes.Phases() > Shop.Scenes.Second()", "total", 4e8, 0.25);
    cr_expect_not(has_row(tree, "Shop.Scenes.First()") || has_row(tree, "Shop.Scenes.Third()"));
    expect_line("x.prowl", "the hot line");
}

Test(sampling, only_the_logged_phase_shows_under_main)
{
    need_perf_events();
    prepare_scenes(8);
    expect_only_the_second_phase("");
    cr_expect_str_empty(warnings_of(ask("x.prowl")));
}

Test(sampling, so_it_does_with_the_timer)
{
    prepare_scenes(10);
    expect_only_the_second_phase(without_perf());
    expect_contains(warnings_of(ask("x.prowl")), "using a timer");
}

Test(sampling, a_method_with_no_loop_gets_its_share)
{
    need_perf_events();
    prepare_scenes(10);
    record("", "NoLoop");

    Answers tree = ask("x.prowl --view tree --top 0");
    double share =
        (double)answer(tree, "Shop.Scenes.Looping(int64,int32) > Shop.Scenes.Straight(int64)",
                       "total") /
        (double)answer(tree, MAIN " > Shop.Scenes.NoLoop()", "total");
    cr_expect(fabs(share - 0.75) < 0.05, "Straight has %.3f", share);
}

static void expect_long_loop_once_under_main(void)
{
    Answers tree = ask("x.prowl --view tree --top 0");

    expect_near(tree, MAIN " > Shop.Scenes.LongLoop()", "self",
                (double)answer(tree, "Shop.Scenes.LongLoop()", "total"), 0.3);
    cr_expect_not(has_row(tree, "Shop.Scenes.LongLoop() > Shop.Scenes.LongLoop()"));
}

Test(sampling, names_and_callers_are_those_of_the_source)
{
    need_perf_events();
    prepare_scenes(9);
    record("", "Sugar LongLoop Sorting");
    expect_sugar("x.prowl");
    expect_long_loop_once_under_main();
    expect_contains(shell_ok("prowl report x.prowl --system --top 0"),
                    "ArraySortHelper<T>.IntroSort(");
    cr_expect_not(has_row(ask("x.prowl --system --top 0"), "[compiled code]"));
}

Test(sampling, reused_addresses_and_methods_without_frames_keep_their_names_and_callers)
{
    need_perf_events();
    prepare_scenes(10);
    record("", "Frameless Dynamic");

    Answers tree = ask("x.prowl --view tree --top 0");
    expect_near(tree, "Early() > " SPIN, "total", 3e8, 0.2);
    expect_near(tree, "Late() > " SPIN, "total", 3e8, 0.2);
    expect_near(tree,
                "Shop.Scenes.Frameless() > Shop.Scenes.Slim(int64) > Shop.Scenes.Straight(int64)",
                "total", (double)answer(tree, "Shop.Scenes.Straight(int64)", "total"), 0.05);
}

Test(sampling, the_timer_finds_the_caller_of_a_loop_that_was_optimised_as_it_ran)
{
    prepare_scenes(8);
    shell_ok("%s prowl record -o x.prowl -- Scenes.dll LongLoop", without_perf());
    expect_long_loop_once_under_main();
}

Test(sampling, names_outlive_a_crash_and_sigkill)
{
    prepare_scenes(10);
    cr_expect_neq(shell("ulimit -c 0; prowl record -o x.prowl -- Scenes.dll Second Crash").status,
                  0);
    expect_row(ask("x.prowl --view tree --top 0"), MAIN " > Shop.Scenes.Second() > " SPIN);

    converse("prowl record -o x.prowl -- Scenes.dll Sorting Wait",
             "await grep waiting out; kill -KILL $(cut -d' ' -f2 out); status_of $prowl; exit");
    expect_contains(shell_ok("prowl report x.prowl --system --top 0"),
                    "ArraySortHelper<T>.IntroSort(");
}
