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

typedef struct {
    const char *call; /* in which the first thread waits for all ten seconds */
    ThreadActivity activity;
    int64_t work; /* of another thread */
} Server;

static const char *findings_of_server(Server server)
{
    LogWriter *log = start_log("server");
    LogId cpu = log_standard_metric(log, METRIC_CPU, true),
          wall = log_standard_metric(log, METRIC_WALL, false);
    const LogValue work[] = { { cpu, server.work }, { wall, server.work } },
                   wait = { wall, 10 * SECOND };
    LogId first = log_thread(log, (LogThread){ slice_of("shop"), .tid = 7, .pid = 7 }),
          worker = log_thread(log, (LogThread){ slice_of("worker"), .tid = 8, .pid = 7 });
    LogFunction entry = { slice_of("Main"), .file = slice_of("Shop.cs"), .line = 49,
                          .owner = OWNER_USER },
                call = { slice_of(server.call), .owner = OWNER_SYSTEM };
    LogId waiter = log_stack(log, 0, (LogFrame){ log_function(log, entry), .line = 56 });

    waiter = log_stack(log, waiter, (LogFrame){ .function = log_function(log, call) });
    log_sample(log,
               (LogSample){ SECOND, stack_in(log, "Serve;Render"), .thread = worker, .period = 1 },
               work, 2, NULL);
    log_sample(log, (LogSample){ SECOND, waiter, first, .period = 1, .activity = server.activity },
               &wait, 1, NULL);
    log_period(log, 1, SECOND, 11 * SECOND, slice_of(""));
    finish_log(log);
    return shell_ok("prowl report server --view summary; prowl report server");
}

Test(findings, a_parked_first_thread_is_no_wait)
{
    static const Server parked[] = {
        { "Microsoft.AspNetCore.Builder.WebApplication.Run", THREAD_IN_OTHER_WAIT, MILLISECOND },
        { "pthread_cond_wait", THREAD_IN_OTHER_WAIT, SECOND },
        { "System.Threading.Thread:Sleep (int)", THREAD_IN_SLEEP, SECOND },
        { "System.Console:ReadLine ()", THREAD_IN_IO, SECOND },
    };

    for (size_t i = 0; i < LENGTH(parked); i++) {
        const char *said = findings_of_server(parked[i]);

        expect_lacks(said, "of the wall time");
        expect_lacks(said, "Mostly waiting");
    }
}

Test(findings, a_first_thread_that_is_held_up_has_the_line_of_its_wait)
{
    static const Server held_up[] = {
        { "pthread_cond_wait", THREAD_IN_OTHER_WAIT, MILLISECOND },
        { "pthread_mutex_lock", THREAD_IN_LOCK, SECOND },
        { "recv", THREAD_IN_IO, SECOND },
    };

    for (size_t i = 0; i < LENGTH(held_up); i++) {
        const char *said = findings_of_server(held_up[i]);

        expect_contains(said, "mostly in Main (Shop.cs:56).");
        expect_contains(said, "Mostly waiting");
    }
}

Test(findings, the_threads_of_dotnet_itself_say_what_they_do)
{
    LogWriter *log = start_log("threads");
    LogValue second = { log_standard_metric(log, METRIC_CPU, true), SECOND };
    static const char *const stacks[][4] = {
        { "start_thread", "libcoreclr.so+0x10", "libclrjit.so+0x20", "libcoreclr.so+0x30" },
        { "Shop+0x50", "hostfxr_main_startupinfo", "libcoreclr.so+0x40", "malloc" },
        { "libcoreclr.so+0x10", "System.Threading.Thread.StartCallback()", "Kestrel.Execute()",
          "Kestrel.Parse()" },
    };

    for (size_t i = 0; i < LENGTH(stacks); i++) {
        LogId stack = 0;

        for (size_t j = 0; j < LENGTH(*stacks); j++) {
            LogFunction function = { slice_of(stacks[i][j]), .owner = OWNER_SYSTEM,
                                     .language = strchr(stacks[i][j], '(') ? LANGUAGE_DOTNET
                                                                           : LANGUAGE_NATIVE };

            stack = log_stack(log, stack, (LogFrame){ .function = log_function(log, function) });
        }
        log_sample(log, (LogSample){ SECOND, .stack = stack }, &second, 1, NULL);
    }
    log_sample(log, (LogSample){ SECOND, .stack = stack_in(log, "Main") }, &second, 1, NULL);
    finish_log(log);

    Answers tree = ask("threads --view tree");

    expect_answer(tree, "[system] > [JIT compiler]", "self", SECOND);
    expect_answer(tree, "[system] > [runtime]", "self", SECOND);
    expect_answer(tree, "[system] > Kestrel.Execute()", "self", SECOND);
    expect_lacks(findings_of("threads"), "no symbols");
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
