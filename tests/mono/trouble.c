/* Programs that overflow their stacks, have many threads, or are interrupted. */
#include "scenes.h"

static void compile_trouble(void)
{
    compile("Trouble");
}

TestSuite(trouble, .init = compile_trouble);

static const char *play(const char *modes, const char *method)
{
    return shell_ok("ulimit -s 1024; prowl record --mode %s -o x.prowl -- Trouble.exe %s", modes,
                    method);
}

Test(trouble, an_overflow_of_the_stack_can_be_caught)
{
    cr_expect_str_eq(play("calls", "Overflow"), "caught\n");
    expect_answer(ask("x.prowl --view tree --collapse"), "Trouble:Overflow () > Trouble:After ()",
                  "calls", 1);
    cr_expect_str_eq(play("alloc", "OverflowAllocating"), "caught\n");
}

Test(trouble, rare_callers_are_exact)
{
    play("alloc", "Callers");

    Answers classes = ask("x.prowl --view allocations");

    expect_answer(classes, "Item > Trouble:Make () > Trouble:Hot ()", "objects", 300300);
    expect_answer(classes, "Item > Trouble:Make () > Trouble:Rare ()", "objects", 100);
    expect_answer(classes, "Item > Trouble:Make () > Trouble:Tidy ()", "objects", 300);
}

Test(trouble, short_threads_count)
{
    play("sample", "ShortThreads");

    Answers stats = ask("x.prowl");
    int64_t on_main = answer(stats, "Trouble:Repeat ()", "total");
    int64_t on_own = answer(stats, "Trouble:Request ()", "total") - on_main;

    cr_expect(on_own > on_main * 7 / 10 && on_own < on_main * 3 / 2, "%lld beside %lld",
              (long long)on_own, (long long)on_main);
}

Test(trouble, an_interrupt_leaves_a_snapshot)
{
    cr_expect_str_eq(
        script(
            "env --default-signal=INT prowl record --mode heap -o x.prowl Trouble.exe Hold >out &\n"
            "await test -s out; kill -INT $(<out); status_of $!"),
        "status 130\n");
    expect_answer(ask("x.prowl --view heap"), "Item", "objects", 2);
}
