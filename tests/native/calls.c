#include "programs.h"

static void expect_exact_through_jumps(const char *compiler)
{
    build(formatted("%s -finstrument-functions", compiler), "jumps.cpp");
    record("--mode calls -- ./program");

    Answers tree = ask("log.prowl --view tree");

    expect_answer(tree, "jump_often > toward_jump", "calls", 101);
    expect_answer(tree, "toward_jump > jumper", "calls", 101);
    expect_answer(tree, "jump_often > afterwards", "calls", 50);
    cr_expect_geq(answer(tree, "main > jump_often", "self"), 49000000);
    expect_answer(tree, "throw_often > toward_throw", "calls", 100);
    expect_answer(tree, "throw_often > afterwards", "calls", 50);
    expect_answer(tree, "nested", "calls", 4);
    cr_expect_str_eq(shell_ok("prowl report log.prowl --view callees --of main --format csv | "
                              "grep -c fibonacci"),
                     "1\n");
    cr_expect_str_eq(shell_ok("prowl report log.prowl --metric calls --format csv | "
                              "grep fibonacci | grep -cw 1973"),
                     "1\n");
}

Test(calls, gcc_optimized)
{
    expect_exact_through_jumps("g++ -O2 -D_FORTIFY_SOURCE=2");
}

Test(calls, gcc_unoptimized)
{
    expect_exact_through_jumps("g++ -O0");
}

Test(calls, clang)
{
    expect_exact_through_jumps("clang++ -O2");
}

Test(calls, follow_threads_forks_libraries_and_execs)
{
    expect_calls_of_family("-finstrument-functions", "main");
}

Test(calls, the_standard_library_in_the_program_is_system_code)
{
    static const char *const flags[] = { "-O0", "-O2", "-O0 -Wl,--strip-debug" };

    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        build(formatted("g++ -finstrument-functions %s", flags[i]), "templates.cpp");
        record("--mode calls -- ./program");

        Answers tree = ask("log.prowl --view tree");

        expect_answer(tree, "worker()", "depth", 0);
        expect_answer(tree, "worker() > core::Engine::run()", "calls", 1);
        cr_expect_not(strstr(shell_ok("prowl report log.prowl --format csv"), "__fill_a"));
    }
}
