/* The text report of Mono 1 and 2. No Mono at hand prints one, so these follow its printf calls. */
#include "mlpd/damage.h"
#include "support/answers.h"
#include "util/clock.h"

#define RULE "########################\n"
#define CALLERS "  Callers (with count) that contribute at least for 1%:\n"
#define HEADING \
    "Total time spent compiling 9 methods (sec): 0.003\nTime(ms) Count   P/call(ms) Method name\n"

static const char whole_report[] =
    "Total number of widgets: 3\n"
    "no end of line: prof counts: total/unmanaged: 11/3\n"
    "      7\t70.00 % C:A ()\n"
    "      3\t30.00 % /lib/libc.so.6(memcpy\n" HEADING RULE
    " 1510.000       1 1510.000   .C::Main()\n" CALLERS
    "           1  100 % .C::Main(object,intptr,intptr)\n" RULE
    " 1500.000       2  750.000   System.Threading.Thread::Sleep(int)\n" CALLERS
    "           1  50 % .C::A()\n"
    "           1  50 % .C::B()\n" RULE " 1000.000       1 1000.000   .C::A()\n" CALLERS
    "           1  100 % .C::Main()\n" RULE " 500.000       1  500.000   .C::B()\n" CALLERS
    "           1  100 % .C::Main()\n"
    "Total number of calls: 31\n"
    "\nAllocation profiler\nTotal mem Method\n" RULE "     900 KB .C::A()\n"
    "         800 KB     4000 System.String                                   \n"
    "          60 KB      100 .Item[]                                         \n" CALLERS
    "           1  100 % .C::Main()\n"
    "Total memory allocated: 1000 KB\n";

Test(report, time_is_shared_as_far_as_callers_have_room)
{
    Answers tree = ask("%s --view tree", scratch_text("report", whole_report));

    cr_expect_str_empty(warnings_of(tree));
    expect_answer(tree, "", "total", 1510 * MILLISECOND);
    expect_answer(tree, ".C::A() > System.Threading.Thread::Sleep(int)", "total",
                  1000 * MILLISECOND);
    expect_answer(tree, ".C::B() > System.Threading.Thread::Sleep(int)", "total",
                  500 * MILLISECOND);
    cr_expect_not(has_row(tree, ".C::Main(object,intptr,intptr)"));
}

Test(report, allocations_and_samples)
{
    Answers allocations = ask("%s --view allocations", scratch_text("report", whole_report));
    Answers samples = ask("report --metric samples --system");

    expect_answer(allocations, "", "total", 1000 * 1024);
    expect_answer(allocations, "System.String > .C::A()", "objects", 4000);
    expect_answer(allocations, "Item[]", "total", 60 * 1024);
    expect_answer(allocations, "[classes not listed] > .C::A()", "total", 40 * 1024);
    expect_answer(samples, "C:A ()", "self", 7);
    expect_answer(samples, "memcpy", "self", 3);
}

Test(report, mail_and_locale_change_no_figure)
{
    scratch_text("report", whole_report);
    shell_ok("sed -E 's/([0-9])\\.([0-9])/\\1,\\2/g; s/^ +//; s/ +/ /g; s/$/\\r/' report >mailed");
    cr_expect_str_eq(shell_ok("prowl report mailed --view tree --format json"),
                     shell_ok("prowl report report --view tree --format json"));
}

Test(report, recursion_does_not_pass_its_callers_time)
{
    Answers stats = ask("%s", scratch_text("report", HEADING RULE
                                           " 800.000     465    1.720   .C::Fib(int)\n" CALLERS
                                           "         460  99 % .C::Fib(int)\n"
                                           "           5   1 % .C::Main()\n" RULE
                                           " 130.000       1  130.000   .C::Main()\n" RULE
                                           "  30.000       1   30.000   .C::Other()\n" CALLERS
                                           "           1  100 % .C::Main()\n"
                                           "Total number of calls: 467\n"));

    expect_answer(stats, "", "total", 130 * MILLISECOND);
    expect_answer(stats, ".C::Fib(int)", "total", 100 * MILLISECOND);
    expect_answer(stats, ".C::Fib(int)", "calls", 465);
}

Test(report, damage)
{
    Slice whole = slice_of(whole_report);

    expect_cuts_noticed(whole, slice_find(whole, "Method name"),
                        slice_find(whole, "Total number of calls"), 200);
    expect_flips_survived(whole, 500);
}
