/* Mono programs, as the native recorders meet them. */
#include "programs.h"

static void build_mixed(void)
{
    need_program("mono");
    need_program("mcs");
    build_plugins("");
    shell_ok("mcs " PROGRAMS "Mixed.cs -out:Mixed.exe");
}

/* Through a script, which is offered both recorders. */
static void expect_counted_once(const char *prefix)
{
    build_mixed();
    shell_ok("%s prowl record --mode sample,alloc --rate 1000 -o log.prowl -- "
             "sh -c 'mono Mixed.exe; true'",
             prefix);

    Answers stats = ask("log.prowl --metric samples");

    expect_samples(stats, "Mixed:CallNative ()", 300);
    expect_samples(stats, "in_one", 300);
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
    attach_to("env MONO_DEBUG=disable_omit_fp mono --jitmap");
    cr_expect(has_row(ask("log.prowl --view tree"), "Mixed:Main (string[]) > Mixed:Busy ()"));
}

Test(managed, attaching_says_how_to_get_names)
{
    expect_contains(attach_to("mono"), "mono --jitmap");
}
