#include "checks.h"

static void expect_frames(const char *runtime, const char *arguments)
{
    need_runtime(runtime, "python3");
    cr_assert_eq(record(formatted("--rate 1000 python3 " PROGRAMS "split.py %s", arguments)).status,
                 0);
    expect_split("");
    expect_hottest_line("split.py:9:");
}

Test(python, debians_is_read_also_after_a_fork)
{
    expect_frames(NULL, "2 fork");
}

Test(python, version_3_12)
{
    expect_frames("python3.12", "2");
}

Test(python, version_3_13)
{
    expect_frames("python3.13", "2");
}

Test(python, native_frames_and_waits_lie_under_its_own)
{
    need_runtime(NULL, "python3");
    cr_assert_eq(record("python3 " PROGRAMS "split.py mixed").status, 0);
    cr_expect_gt(answer(ask("log.prowl --system --focus größe"), "deflate", "total"), 0);
    cr_expect_geq(
        answer(ask("log.prowl --system --focus '^nap$' --metric wall"), "[sleep]", "total"),
        300000000);
    cr_expect_lt(answer_or_zero(ask("log.prowl"), "nap", "total"), 20000000);
}

Test(python, attached_in_a_container)
{
    need_runtime(NULL, "python3");
    attach(in_container("python3 split.py 100"), "--metric samples", "^samples: [2-9],?[0-9]{3}");
    expect_split("");
}

Test(python, an_unknown_version_gets_native_frames_and_a_message)
{
    need_runtime("python3.14", "python3");
    expect_contains(record("python3 " PROGRAMS "split.py 0.5").err, "and this is 3.14");

    Answers stats = ask("log.prowl --system");

    cr_expect(has_row(stats, "Py_RunMain"));
    cr_expect_not(has_row(stats, "heavy"));
}

static void record_by_timer(const char *arguments)
{
    need_runtime(NULL, "python3");
    shell_ok("cc -o deny \"$SOURCE\"/tests/native/programs/deny_perf.c &&\n"
             "./deny '%s' record -q -o log.prowl python3 " PROGRAMS "split.py %s",
             plain_prowl_program(), arguments);
}

Test(python, without_perf_events_a_sample_gets_the_frames_of_its_own_moment)
{
    record_by_timer("1.2 ending");

    Answers tree = ask("log.prowl --view tree");

    cr_expect(has_row(tree, "work > heavy"));
    cr_expect_float_eq((double)answer(tree, "ending", "total"), 2e8, 5e7);
}

Test(python, without_perf_events_native_frames_lie_under_its_own_too)
{
    record_by_timer("mixed");
    cr_expect_gt(answer(ask("log.prowl --system --focus größe"), "deflate", "total"), 0);
}
