/* Logs that the installed Mono records, compared with known counts and with mprof-report. */
#include "support/answers.h"
#include "support/profiles.h"
#include "util/clock.h"
#include "util/memory.h"

static void compile(void)
{
    need_program("mcs");
    need_program("mprof-report");
    shell_ok("mcs -out:Work.exe \"$SOURCE\"/tests/mlpd/programs/Work.cs");
}

TestSuite(recorded, .init = compile);

/* The stock profiler listens on every interface, so it gets no network. */
static void record(const char *options, const char *ending)
{
    shell_ok("%s mono --profile=log:%s,output=log Work.exe %s && test -s log", need_offline(),
             options, ending);
}

/* The number that a sed pattern's one group finds in mprof-report's output, the last time. */
static int64_t reported(const char *pattern)
{
    const char *found =
        shell_ok("mprof-report --verbose log | sed -nE 's/%s/\\1/p' | tail -1", pattern);

    cr_assert_str_not_empty(found, "mprof-report has no %s", pattern);
    return strtoll(found, NULL, 10);
}

static void expect_allocation_totals(void)
{
    expect_answer(ask("log --metric bytes"), "", "total",
                  reported("Total memory allocated: ([0-9]+).*"));
    expect_answer(ask("log --metric objects"), "", "total",
                  reported("Total memory.* in ([0-9]+) objects"));

    Answers allocations = ask("log --view allocations");
    expect_answer(allocations, "Item > Work:Hoard ()", "objects", 1000);
    expect_answer(allocations, "Scrap > Work:Discard () > Work:Wait ()", "total", 32);
}

Test(recorded, calls_with_allocations)
{
    record("calls,alloc", "return");

    Answers stats = ask("log --system"), tree = ask("log --view tree");
    cr_expect_str_empty(warnings_of(stats));
    expect_answer(ask("log --system --metric calls"), "", "total",
                  reported("Total calls: ([0-9]+)"));
    expect_answer(stats, "Work:Fib (int)", "calls", 465);
    expect_answer(tree, "Work:Main (string[]) > Work:Misparse ()", "calls", 3);
    expect_answer(tree, "Work:Main (string[]) > Work:Hoard ()", "calls", 1000);
    cr_expect_geq(answer(tree, "Work:Long ()", "total"), 200 * MILLISECOND);
    cr_expect_eq(answer(stats, "Work:Long ()", "total") / MILLISECOND,
                 reported("^ *([0-9]+) .* Work:Long .*"));
    cr_expect_eq(answer(stats, "Work:Main (string[])", "self") / MILLISECOND,
                 reported("^ *[0-9]+ +([0-9]+) .* Work:Main .*"));
    expect_allocation_totals();
}

Test(recorded, heapshots_lifetimes_and_events)
{
    record("alloc,heapshot,monitor,zip", "return");
    expect_allocation_totals();

    Answers heap = ask("log --view heap"), events = ask("log --view events");
    expect_answer(heap, "", "total", reported(".*Heap shot .* size: ([0-9]+),.*"));
    expect_answer(ask("log --view heap --snapshot 1"), "Item", "objects", 500);
    expect_answer(heap, "Item", "objects", 1000);
    cr_expect(has_row(ask("log --view retainers --of Item"), "static Keeper"));
    expect_answer(ask("log --view births --of Item"), "Work:Hoard ()", "objects", 1000);

    Answers lifetime = ask("log --view lifetime");
    expect_answer(lifetime, "Item", "alive", 1000);
    cr_expect_geq(answer(lifetime, "Scrap", "died_young"), 990); /* a stack can pin a few */
    expect_answer(events, "Exceptions > System.FormatException", "count", 3);
    expect_answer(events, "Locks", "count", reported(".*Lock contentions: ([0-9]+)"));
}

Test(recorded, the_name_of_the_output_is_no_option)
{
    shell_ok("%s mono --profile=log:alloc,output=no-heapshot-maxframes=3 Work.exe return &&\n"
             "mv no-* log",
             need_offline());

    Profile *profile = import_file(scratch_file("log"), &(ImportOptions){ 0 }, &(Error){ 0 });
    cr_assert(profile && profile->lifetimes.count);
    for (size_t i = 0; i < profile->lifetimes.count; i++)
        cr_assert(profile->lifetimes.items[i].estimated);
    profile_free(profile);
    cr_expect_not(has_row(ask("log --system"), "[callers not logged]"));
}

Test(recorded, samples_leave_out_idle_threads)
{
    record("sample-real=500", "spin");

    Answers busy = ask("log"), all = ask("log --idle");
    expect_answer(all, "", "total",
                  reported(".*Managed hits: +([0-9]+).*") +
                      reported(".*Unmanaged hits: +([0-9]+).*"));
    cr_expect_gt(answer(busy, "Work:Spin ()", "self"), 0);
    expect_answer(all, "Work:Spin ()", "self", answer(busy, "Work:Spin ()", "self"));
    cr_expect_gt(answer(all, "Work:Long ()", "total"),
                 answer_or_zero(busy, "Work:Long ()", "total"));
}

Test(recorded, the_summary_says_when_mscorlib_is_not_traced)
{
    const char *const ways[] = { "", "-O=-aot" };

    for (size_t i = 0; i < LENGTH(ways); i++) {
        shell_ok("%s mono %s --profile=log:calls,output=log%zu Work.exe return", need_offline(),
                 ways[i], i);

        bool traced = has_row(ask("log%zu --system", i), "int:Parse (string)");
        cr_expect(traced || i == 0);
        cr_expect_neq(strstr(shell_ok("prowl report log%zu --view summary", i), "-O=-aot") != NULL,
                      traced);
    }
}

Test(recorded, exit_leaves_calls_open_and_is_no_damage)
{
    record("calls", "exit");

    Answers stats = ask("log");
    cr_expect_str_empty(warnings_of(stats));
    expect_answer(stats, "Work:Main (string[])", "calls", 1);
}

Test(recorded, a_killed_program_leaves_a_log_with_a_warning)
{
    shell_ok("%s mono --profile=log:calls,output=log Work.exe hang &\n"
             "for ((i = 0; i < 600; i++)); do\n"
             "    prowl report log --top 0 2>&1 | grep -c 'Work:Hoard' && break\n"
             "    sleep 0.1\n"
             "done; kill -9 $!; wait",
             need_offline());

    Answers stats = ask("log");
    expect_answer(stats, "Work:Fib (int)", "calls", 465);
    cr_expect_str_not_empty(warnings_of(stats));
}
