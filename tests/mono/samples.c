#include "scenes.h"

TestSuite(samples, .init = compile_scenes);

Test(samples, deep_stacks_are_whole_and_have_lines)
{
    record_scene("", "Deep");
    shell_ok("prowl export x.prowl --to folded -o x.folded");
    cr_expect_str_eq(shell_ok("grep 'Main.*Spin' x.folded | head -1 | grep -o Descend | wc -l"),
                     "2001\n");

    int line = atoi(shell_ok("grep -n 'the hot line' " PROGRAMS "/Scenes.cs"));
    const char *costs = shell_ok("prowl export x.prowl --to callgrind");
    expect_contains(costs, formatted("\n%d ", line));
}

Test(samples, native_frames_show_under_their_managed_callers)
{
    need_program("cc");
    shell_ok("cc -O2 -shared -fPIC -o libchurn.so " PROGRAMS "/churn.c");
    record_scene("", "Native");

    Answers tree = ask("x.prowl --view tree");
    int64_t samples =
        answer(tree, "Scenes:Native () > Scenes:churn (long) > churn > grind", "self");
    cr_expect_gt(samples, 0);
    expect_answer(tree, "grind", "self", samples);
}

Test(samples, waiting_threads_are_left_alone)
{
    cr_expect_str_eq(record_scene("--rate 1000", "Wait"), "timed out\nusleep gave 0\n");

    Answers stats = ask("x.prowl --idle --metric samples");
    cr_expect_gt(answer(stats, "Scenes:Spin (long)", "self"), 0);
    cr_expect_lt(answer_or_zero(stats, "Scenes:usleep (int)", "total"), 100);
}
