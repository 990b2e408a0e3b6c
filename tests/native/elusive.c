/* Short threads, deep stacks and files that are hard to find, under perf events. */
#include "programs.h"

/* Returns the milliseconds that the program says it worked. */
static int64_t record_kind(const char *arguments)
{
    need_event("cpu-time");
    build("gcc -O1", "elusive.c");
    return atol(shell_ok("prowl record -o log.prowl -- ./program %s", arguments));
}

static void expect_requests_seen(const char *arguments)
{
    int64_t worked = record_kind(arguments);
    int64_t cpu = answer(ask("log.prowl"), "request", "total") / 1000000;
    int64_t all = answer(ask("log.prowl --metric cpu"), "", "total") / 1000000;

    expect_between(cpu, worked * 75 / 100, worked * 125 / 100);
    expect_answer(ask("log.prowl --metric samples"), "", "total", all);
}

Test(elusive, threads_shorter_than_a_period)
{
    expect_requests_seen("threads 300");
    expect_requests_seen("threads 800");
}

Test(elusive, threads_of_a_few_periods)
{
    expect_requests_seen("threads 1800");
}

Test(elusive, threads_that_sleep_long_and_work_little)
{
    expect_requests_seen("sleepers 500");
}

Test(elusive, short_processes)
{
    expect_requests_seen("processes 600");
}

Test(elusive, a_thread_for_each_request_is_pooled)
{
    record_kind("threads 300");
    cr_expect_leq(atol(shell_ok("prowl report log.prowl --view threads --format csv | wc -l")),
                  110);
    expect_contains(shell_ok("prowl report log.prowl --view threads"), "[other threads]");
}

static Answers expect_main_reached(const char *arguments)
{
    record_kind(arguments);

    Answers tree = ask("log.prowl --view tree");

    expect_between(answer(tree, "main", "total") * 100 / answer(tree, "", "total"), 90, 100);
    cr_expect_not(has_row(ask("log.prowl --focus ^left"), "work_of_right"));
    cr_expect_not(has_row(ask("log.prowl --focus ^right"), "work_of_left"));
    return tree;
}

Test(elusive, deep_recursion_reaches_main)
{
    expect_main_reached("recursion");
}

Test(elusive, a_big_frame_keeps_its_callers)
{
    Answers tree = expect_main_reached("turns 300000");

    expect_between(answer(tree, "left > big_frame", "total"), 200000000, 330000000);
    expect_between(answer(tree, "right > big_frame", "total"), 200000000, 330000000);
}

Test(elusive, callers_that_take_turns_above_a_big_frame_are_left_out)
{
    Answers tree = expect_main_reached("turns 500");

    cr_expect(has_row(tree, "take_turns > [incomplete stack]"));
}

Test(elusive, attaching_after_main_has_ended)
{
    need_event("cpu-time");
    build("gcc -O1", "elusive.c");
    shell_ok(DRIVE "start ./program orphan; rm program\n"
                   "until grep -q zombie /proc/$pid/status; do sleep 0.01; done\n"
                   "prowl attach $pid --duration 0.3 -o log.prowl");
    cr_expect(has_row(ask("log.prowl"), "outlive_main"));
    expect_contains(shell_ok("prowl report log.prowl --view summary"), "./program");
}

Test(elusive, a_library_that_is_loaded_after_chroot_has_names)
{
    need_event("cpu-time");
    if (shell("unshare -r true").status != 0)
        skip_test("there are no user namespaces");
    build("gcc -O1", "elusive.c");
    build_plugins("");
    shell_ok("mkdir jail; mv libone.so jail");
    record("-- unshare -r ./program jail");
    cr_expect(has_row(ask("log.prowl --view tree"), "plugin_run > in_one"));
}
