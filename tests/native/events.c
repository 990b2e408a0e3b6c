#include "programs.h"

static Answers record_events(const char *event, const char *options)
{
    need_event(event);
    build("gcc -O1", "kernel_work.c");
    record(formatted("%s -- ./program", options));
    return ask("log.prowl --metric %s", event);
}

Test(events, page_faults)
{
    Answers faults = record_events("page-faults", "--event page-faults --every 100");

    expect_between(answer(faults, "touch_pages", "total"), 3600, 4400);
    expect_answer(ask("log.prowl --metric page-faults.samples"), "touch_pages", "total",
                  answer(faults, "touch_pages", "total") / 100);
    expect_answer(ask("log.prowl"), "", "total", answer(faults, "", "total"));
}

Test(events, system_calls)
{
    Answers calls = record_events("syscalls", "--event syscalls --every 50");

    expect_between(answer(calls, "call_kernel", "total"), 1800, 2200);
}

Test(events, context_switches)
{
    Answers switches = record_events("context-switches", "--event context-switches --every 1");

    cr_expect_geq(answer(switches, "nap", "total"), 10);
}

/* The kernel takes some ticks to find a counter's period, and may miss a single burst. */
Test(events, a_counter_is_a_further_metric)
{
    need_event("page-faults");
    build("gcc -O1", "kernel_work.c");
    record("--counter page-faults -- ./program {1..30}");

    Answers faults = ask("log.prowl --metric page-faults");

    cr_expect_gt(answer(faults, "touch_pages", "total"), answer(faults, "", "total") / 2);
    expect_cpu(ask("log.prowl"), "compute", 100);
}

static void expect_refusal(const char *prefix, const char *options, const char *reason)
{
    Result run = shell("%s prowl record %s -o log.prowl -- touch ran", prefix, options);

    cr_expect_neq(run.status, 0);
    expect_contains(run.err, reason);
    shell_ok("test ! -e ran");
}

Test(events, none_is_ever_substituted)
{
    const char *denied = deny_perf();

    expect_refusal("", "--event bogus", "there is no such event");
    expect_refusal(denied, "--event page-faults", "cannot sample on page-faults");
    expect_refusal(denied, "--counter page-faults", "cannot sample on");
    expect_refusal(denied, "--event cycles", "cannot sample on cycles");
}

Test(events, the_list_says_why_not)
{
    const char *list = shell_ok("%s prowl events | grep cpu-time", deny_perf());

    cr_expect(strstr(list, "denied") || strstr(list, "perf_event_paranoid"), "%s", list);
}
