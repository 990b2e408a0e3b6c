/* The sentences that a summary begins with. */
#include "logs.h"
#include "support/screen.h"

TestSuite(findings, .init = enter_scratch);

static const char *findings_of(const char *arguments)
{
    return shell_ok("prowl report --view summary %s | sed -n '1{/^Findings/!q}; /^$/q; 2,$p'",
                    arguments);
}

Test(findings, go_by_falling_cost_and_need_enough_samples)
{
    scratch_text("app", "main;a;copy 30\nmain;b;copy 30\nmain;load;scan 25\nmain;rest 9\nmain 6\n");
    cr_expect_str_eq(findings_of("app"),
                     "  60.0% is in copy.\n  25.0% is in scan, mostly from load.\n");
    scratch_text("few", "main;copy 5\n");
    cr_expect_str_empty(findings_of("few"));
}

Test(findings, a_flat_profile_says_so_and_where_to_start)
{
    shell_ok("for i in {1..20}; do echo \"main;emit;e$i 10\"; echo \"main;p$i 9\"; done >flat");
    expect_contains(findings_of("flat"), "52.6% is beneath emit, spread thin");
}

Test(findings, name_a_module_without_symbols)
{
    scratch_text("perf", "");
    shell_ok("for i in {10..39}; do printf 'app 1 1.%%d: 1000 cycles:\\n\\t 10 [unknown] "
             "(/opt/libx.so)\\n"
             "\\t 20 main (/app)\\n\\n' $i; done >perf");
    expect_contains(findings_of("perf"), "100.0% is in code of libx.so that has no symbols");
}

static void write_waiting_log(const char *name)
{
    LogWriter *log = start_log(name);
    LogId cpu = log_standard_metric(log, METRIC_CPU, true),
          wall = log_standard_metric(log, METRIC_WALL, false);
    const LogValue work[] = { { cpu, SECOND }, { wall, SECOND } }, wait = { wall, 3 * SECOND };
    LogFunction lock = { slice_of("[lock]"), .owner = OWNER_SYSTEM };
    LogId waiter = log_stack(log, stack_in(log, "Main;Cache.Get;System.Monitor.Enter"),
                             (LogFrame){ .function = log_function(log, lock) });

    log_sample(log, (LogSample){ SECOND, .stack = stack_in(log, "Main;Render") }, work, 2, NULL);
    log_sample(log, (LogSample){ SECOND, .stack = waiter, .activity = THREAD_IN_LOCK }, &wait, 1,
               NULL);
    finish_log(log);
}

Test(findings, a_wait_outweighs_the_work_and_one_key_shows_it)
{
    write_waiting_log("waits");
    cr_expect_str_eq(findings_of("waits"),
                     "  75.0% of the wall time is spent waiting for a lock, mostly in Cache.Get.\n"
                     "  100.0% is in Render, mostly from Main.\n");

    Screen *screen = screen_browse(80, 24, "waits");
    wait_for(screen, "waiting for a lock, mostly in Cache.Get");
    screen_press(screen, "J");
    wait_for_match(screen, "wall 4.00 s(.*\n)+.*▾ Cache.Get\n.*\n.*\\[lock\\]");
    screen_quit(screen);
}

Test(findings, tell_of_the_collector_and_of_exceptions)
{
    LogWriter *log = start_log("managed");
    LogValue bytes = { log_standard_metric(log, METRIC_BYTES, true), 1000 };
    LogId stack = stack_in(log, "Main;Parse;System.Int32.Parse");

    log_period(log, 1, SECOND, 2 * SECOND, slice_of(""));
    log_sample(log, (LogSample){ SECOND, stack, .period = 1 }, &bytes, 1, NULL);
    log_event(log, (LogEvent){ .time = SECOND,
                               .duration = 400 * MILLISECOND,
                               .kind = EVENT_GC,
                               .name = slice_of("minor"),
                               .period = 1 });
    for (int i = 0; i < 500; i++)
        log_event(log, (LogEvent){ .time = SECOND + i,
                                   .kind = EVENT_EXCEPTION,
                                   .stack = stack,
                                   .name = slice_of("System.FormatException"),
                                   .period = 1 });
    finish_log(log);

    const char *findings = findings_of("managed");
    expect_contains(
        findings,
        "40.0% of the time is paused for the garbage collector; Parse allocates the most");
    expect_contains(findings, "FormatException is thrown 500 times in Parse.");
}

Test(findings, name_a_class_that_grows)
{
    write_rich_log("heap", 20);
    expect_contains(findings_of("heap"), "of the heap is new: Item grew by");
}

Test(findings, a_hot_function_is_placed_at_its_hottest_line)
{
    scratch_text("lines",
                 "main (app.py:3);scan (app.py:11) 10\nmain (app.py:3);scan (app.py:14) 80\n"
                 "main (app.py:3);scan (app.py:19) 10\n");
    expect_contains(findings_of("lines"), "100.0% is in scan (app.py:14)");
}

Test(findings, a_leak_comes_before_the_function_that_allocates_most)
{
    expect_contains(shell_ok("prowl report \"$SOURCE\"/tests/import/samples/blocks.heaptrack "
                             "--view summary | sed -n 2p"),
                    "not freed was allocated in leak");
}
