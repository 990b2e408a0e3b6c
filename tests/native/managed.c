/* Mono programs, as the native recorders meet them. */
#include "programs.h"

static void build_mixed(void)
{
    need_program("mono");
    need_program("mcs");
    build_plugins("");
    shell_ok("mcs " PROGRAMS "Mixed.cs -out:Mixed.exe");
}

/* Through a script, so that another recorder has the process first. */
static void expect_counted_once(const char *prefix)
{
    build_mixed();
    shell_ok("%s prowl record --mode sample,alloc --rate 1000 -o log.prowl -- "
             "sh -c 'mono Mixed.exe; true'",
             prefix);

    Answers stats = ask("log.prowl");

    expect_cpu(stats, "Mixed:CallNative ()", 300);
    expect_cpu(stats, "in_one", 300);
    cr_expect_leq(answer(stats, "in_one", "total"), answer(stats, "Mixed:CallNative ()", "total"));
    cr_expect_not(has_row(ask("log.prowl --metric bytes"), "in_one"));
}

Test(managed, native_time_is_under_its_callers_and_counted_once)
{
    expect_counted_once("");
}

Test(managed, the_same_without_perf_events)
{
    expect_counted_once(deny_perf());
}

/* Mixed.exe works for 300 ms, and then runs ./program, which allocates and works for 100. */
static void expect_native_child(const char *prefix, const char *command)
{
    build_mixed();
    build("gcc -O1", "child.c");
    shell_ok("%s prowl record --mode sample,alloc -o log.prowl -- %s Mixed.exe child", prefix,
             command);

    Answers tree = ask("log.prowl --view tree"), bytes = ask("log.prowl --metric bytes --system");

    expect_cpu(tree, "main > in_child", 100);
    expect_cpu(tree, "in_one", 300);
    cr_expect_lt(answer(tree, "", "total"),
                 answer(tree, "in_one", "total") * 19 / 10 + answer(tree, "in_child", "total"));
    expect_answer(bytes, "in_child", "self", 4242);
    cr_expect_not(has_row(bytes, "in_one"));
    cr_expect_not(has_row(bytes, "mono_main"));
}

Test(managed, a_native_child_is_recorded)
{
    expect_native_child("", "");
}

Test(managed, a_native_child_is_recorded_without_perf_events)
{
    expect_native_child(deny_perf(), "");
}

Test(managed, mono_under_another_name_is_counted_once)
{
    need_program("mono");
    shell_ok("mkdir bin; cp \"$(command -v mono)\" bin/engine");
    expect_native_child("", "bin/engine");
}

Test(managed, mono_that_is_kept_from_its_agent_is_sampled_from_outside)
{
    need_event("cpu-time");
    build_mixed();
    record("-- env -u MONO_ENV_OPTIONS mono Mixed.exe");
    expect_cpu(ask("log.prowl"), "in_one", 300);
}

static const char *attach_to(const char *command)
{
    need_event("cpu-time");
    build_mixed();
    return shell_ok(DRIVE "start %s Mixed.exe busy\n"
                          "prowl attach $pid --duration 0.5 -o log.prowl 2>&1\n"
                          "finish; rm -f /tmp/perf-$pid.map",
                    command);
}

Test(managed, attaching_uses_the_perf_map)
{
    attach_to("mono --jitmap -O=-aot");
    cr_expect(has_row(ask("log.prowl --view tree"), "Mixed:Main (string[]) > Mixed:Busy ()"));
}

Test(managed, a_mono_under_another_name_is_no_user_code)
{
    need_program("mono");
    shell_ok("cp \"$(command -v mono)\" engine");
    attach_to("./engine --jitmap -O=-aot");
    cr_expect(has_row(ask("log.prowl --view tree"), "Mixed:Main (string[]) > Mixed:Busy ()"));
}

Test(managed, attaching_says_how_to_get_names)
{
    expect_contains(attach_to("mono"), "mono --jitmap");
}
