/* Programs that confine themselves, change their stacks, or come to a bad end. */
#include <signal.h>
#include <unistd.h>

#include "programs.h"
#include "util/memory.h"

/* Returns what prowl said. The program must do as it does alone. */
static const char *play(const char *prefix, const char *modes, const char *scenes)
{
    build("gcc -O1 -finstrument-functions", "trouble.c");

    Result alone = shell("./program %s", scenes);
    Result run =
        shell("%s prowl record --mode %s -o log.prowl -- ./program %s", prefix, modes, scenes);

    cr_expect_eq(run.status, alone.status, "%s: status %d: %s", scenes, run.status, run.err);
    cr_expect_str_eq(run.out, alone.out, "%s: %s", scenes, run.out);
    return run.err;
}

static void expect_objects(const char *function, int64_t count)
{
    expect_answer(ask("log.prowl --metric objects"), function, "self", count);
}

static void need_root(void)
{
    if (geteuid() != 0)
        skip_test("this takes root");
}

Test(trouble, the_agent_leaves_before_a_seccomp_filter)
{
    static const char *const scenes[] = { "filter", "filter-all", "filter-exec" };

    for (size_t i = 0; i < LENGTH(scenes); i++) {
        expect_contains(play(deny_perf(), "sample,calls,alloc", scenes[i]), "seccomp");
        expect_contains(warnings_of(ask("log.prowl")), "seccomp");
        expect_objects("before", 10);
    }
}

Test(trouble, the_program_keeps_its_signals)
{
    play(deny_perf(), "sample,alloc", "handlers sigwait");
    expect_objects("after", 20);
}

Test(trouble, a_child_with_an_environment_of_its_own_is_recorded_and_sees_no_other)
{
    play("", "alloc", "exec spawn");
    expect_objects("in_child", 60);
}

/* From a copy of prowl that the other user can read. */
Test(trouble, the_children_of_another_user_are_recorded)
{
    need_root();
    shell_ok("chmod 755 .; mkdir bin; cp %s bin; cp -r %s/lib .", plain_prowl_program(),
             plain_build_dir());
    play("TMPDIR=/tmp PATH=$PWD/bin:$PATH", "alloc", "nobody fork exec");
    expect_objects("in_child", 60);
    expect_objects("after", 20);
}

Test(trouble, names_outlast_chroot_and_the_last_descriptor)
{
    need_root();
    shell_ok("mkdir empty");
    play("", "alloc", "chroot");
    expect_objects("after", 20);
    expect_contains(play("", "alloc", "nofile fork"), "what it starts may lack");
    expect_objects("after", 20);
}

Test(trouble, a_process_in_a_pid_namespace_is_switched)
{
    need_root();
    build("gcc -O2", "phases.c");
    shell_ok(DRIVE "three_phases prowl record --paused --mode alloc -o log.prowl -- "
                   "unshare -pfm --mount-proc ./program");

    Answers stats = ask("log.prowl");

    expect_answer(stats, "second", "self", 2000);
    cr_expect_not(has_row(stats, "first") || has_row(stats, "third"));
}

Test(trouble, a_crash_loses_nothing_and_is_in_the_log)
{
    static const char *const scenes[] = { "fault", "abort", "term" };

    for (size_t i = 0; i < LENGTH(scenes); i++) {
        play("ulimit -c 0;", "alloc", scenes[i]);
        expect_objects("after", 20);
        expect_contains(shell_ok("prowl report log.prowl --view summary 2>&1"), "signal");
    }
}

Test(trouble, calls_are_logged_after_jumps_out_of_handlers)
{
    play("", "calls", "jump");
    expect_answer(ask("log.prowl --view tree"), "main > after", "calls", 1);
}

Test(trouble, each_coroutine_has_its_own_callers)
{
    play("", "calls", "coroutines");

    Answers tree = ask("log.prowl --view tree");

    expect_answer(tree, "first_coroutine > tiny", "calls", 10);
    expect_answer(tree, "first_coroutine > yield", "calls", 10);
    expect_answer(tree, "second_coroutine > in_child", "calls", 11);
    expect_answer(tree, "main > run_coroutines > before", "calls", 1);
    expect_answer(tree, "main > after", "calls", 1);
    cr_expect_not(has_row(tree, "yield > second_coroutine"));
}

Test(trouble, the_timer_counts_threads_that_live_less_than_a_tick)
{
    play(deny_perf(), "sample", "short");
    expect_between(answer(ask("log.prowl"), "short_request", "total") / 1000000, 480, 800);
}

Test(trouble, a_thread_for_each_request_takes_no_memory)
{
    play("", "alloc", "many");
    expect_objects("allocating_request", 30000);
    cr_expect_lt(atoi(shell_ok("prowl report log.prowl --view threads --format csv | wc -l")), 120);
}

Test(trouble, new_is_seen_under_any_allocator)
{
    static const char *const ways[][2] = {
        { "", "" },
        { "-Wl,--no-as-needed -ljemalloc", "" },
        { "", "--env LD_PRELOAD=libjemalloc.so.2 --" },
        { "", "-- env LD_PRELOAD=libtcmalloc_minimal.so.4" },
    };

    for (size_t i = 0; i < LENGTH(ways); i++) {
        build(formatted("g++ -std=c++17 -O1 %s", ways[i][0]), "operators.cpp");
        record(formatted("--mode alloc %s ./program", ways[i][1]));
        expect_answer(ask("log.prowl"), "churn", "self", 110000);
        expect_objects("churn", 400);

        Answers live = ask("log.prowl --metric live");

        expect_answer(live, "leak", "self", 5000);
        cr_expect(!has_row(live, "churn") || answer(live, "churn", "total") == 0);
    }
}

Test(trouble, cxx_that_is_loaded_later_keeps_its_own_new)
{
    build("g++ -std=c++17 -O1 -shared -fPIC", "operators.cpp");
    record("--mode alloc -- python3 -c 'import ctypes; ctypes.CDLL(\"./program\").main()'");
    expect_answer(ask("log.prowl"), "leak", "self", 5000);
}

Test(trouble, a_built_in_allocator_is_named)
{
    build("gcc -O1 -Wl,--whole-archive -l:libjemalloc_pic.a -Wl,--no-whole-archive "
          "-Wl,--no-as-needed -lm -lstdc++",
          "child.c");
    expect_contains(record("--mode alloc -- ./program"), "allocator built in");
}

Test(trouble, sampled_allocations_have_a_margin)
{
    build("gcc -O1", "trouble.c");
    shell("prowl record --mode alloc --alloc-every 2000 -o log.prowl -- ./program many");

    Answers stats = ask("log.prowl --metric objects");
    int64_t margin = answer(stats, "allocating_request", "margin");

    expect_between(margin, 700, 2400);
    expect_between(answer(stats, "allocating_request", "self"), 30000 - 3 * margin,
                   30000 + 3 * margin);
}
