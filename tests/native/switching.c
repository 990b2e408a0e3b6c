/* Logging is on for the second of three phases, and only that one may be in the log. */
#include "programs.h"

static Answers second_phase(const char *prefix, const char *options, const char *habit)
{
    shell_ok(DRIVE "three_phases %s prowl record --paused -o log.prowl %s -- ./program %s", prefix,
             options, habit);

    Answers tree = ask("log.prowl --view tree");

    cr_expect(has_row(tree, "run_phases > second"));
    cr_expect_not(has_row(tree, "first"));
    cr_expect_not(has_row(tree, "third"));
    return tree;
}

Test(switching, sampling)
{
    need_event("cpu-time");
    build("gcc -O2", "phases.c");

    Answers tree = second_phase("", "", "");

    cr_expect(has_row(tree, "main > run_phases"));
    expect_cpu(tree, "second", 100);
}

Test(switching, sampling_by_timer)
{
    build("gcc -O2", "phases.c");

    Answers tree = second_phase(deny_perf(), "--rate 1000", "");

    expect_cpu(tree, "second", 100);
    expect_contains(warnings_of(tree), "timer inside the program");
}

Test(switching, calls)
{
    build("gcc -O2 -finstrument-functions", "phases.c");

    Answers tree = second_phase("", "--mode calls", "");

    cr_expect(has_row(tree, "main > run_phases"));
    expect_answer(tree, "second", "calls", 1);
    cr_expect_geq(answer(tree, "second", "self"), 99000000);
}

Test(switching, allocations)
{
    build("gcc -O2", "phases.c");
    expect_answer(second_phase("", "--mode alloc", ""), "second", "self", 2000);

    /* The third phase frees the block, while logging is off. */
    expect_answer(ask("log.prowl --metric live"), "", "total", 0);
    expect_answer(ask("log.prowl --metric live --period 1"), "second", "self", 2000);
}

Test(switching, a_program_that_resets_its_signals)
{
    build("gcc -O2", "phases.c");
    second_phase("", "--mode alloc", "reset");
}

Test(switching, a_program_that_blocks_its_signals)
{
    build("gcc -O2", "phases.c");
    second_phase("", "--mode alloc", "block");
}

Test(switching, the_timer_spares_a_program_that_resets_its_signals)
{
    build("gcc -O2", "phases.c");

    Result run = shell(
        DRIVE "three_phases %s prowl record --paused -o log.prowl -- ./program reset", deny_perf());

    cr_expect_eq(run.status, 0, "%s", run.err);
    expect_contains(run.err, "taken over SIGURG");
}

Test(switching, a_static_program_is_sampled_and_unharmed)
{
    need_event("cpu-time");
    build("gcc -O2 -static", "phases.c");

    Answers tree = second_phase("", "--mode sample,alloc", "");

    cr_expect(has_row(tree, "main > run_phases"));
    expect_cpu(tree, "second", 100);
    expect_contains(warnings_of(tree), "did not load prowl's recorder");
}

Test(switching, attaching_leaves_the_program_as_it_was)
{
    need_event("cpu-time");
    build("gcc -O2", "phases.c");
    shell_ok(DRIVE "start ./program thread; turn; rm program\n"
                   "prowl attach $pid -o log.prowl 2>>messages & await attached\n"
                   "turn; kill $!; wait $!; turn; finish");

    Answers tree = ask("log.prowl --view tree");

    expect_cpu(tree, "run_phases > second", 100);
    cr_expect_not(has_row(tree, "first"));
    cr_expect_not(has_row(tree, "third"));
}

Test(switching, the_log_grows_while_the_program_runs)
{
    build("gcc -O2 -finstrument-functions", "phases.c");
    shell_ok(DRIVE "start prowl record --mode sample,calls,alloc -o log.prowl -- ./program; turn\n"
                   "for metric in samples calls bytes; do\n"
                   "  until prowl report log.prowl --metric $metric --format csv > rows &&\n"
                   "    grep -q ^first, rows; do sleep 0.05; done\n"
                   "done; turn; turn; finish");
}
