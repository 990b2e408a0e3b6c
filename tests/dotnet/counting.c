#include "checks.h"

#define OWN "Shop.Counted."
#define START OWN "Main(System.String[])"

static void record_counted(int version, const char *options)
{
    need_dotnet(version);
    build_dotnet_program("Counted");
    shell_ok("dotnet Counted.dll >plain && prowl record %s -o x.prowl -- Counted.dll >probed && "
             "cmp plain probed",
             options);
}

static void expect_exact_calls(int version)
{
    record_counted(version, "--mode calls");

    Answers stats = ask("x.prowl --view stats --top 0"), tree = ask("x.prowl --view tree --top 0");

    expect_answer(stats, OWN "Fibonacci(int32)", "calls", 242785);
    expect_answer(stats, OWN "CountDown(int32,int32)", "calls", 100500);
    expect_answer(stats, OWN "Fetch", "calls", 10);
    expect_answer(stats, OWN "FetchAll", "calls", 1);
    expect_answer(stats, OWN "Rows", "calls", 12);
    cr_expect_str_eq(shell_ok("prowl report x.prowl --format csv | grep -c Counted.Rows"), "1\n");
    cr_expect_not(has_row(stats, OWN "Fetch()"));
    cr_expect_not(has_row(tree, OWN "Fetch > " OWN "FetchAll"));
    expect_answer(tree, START " > " OWN "Half(float64,float32)", "calls", 3000000);
    expect_answer(tree, OWN "ThrowOften() > " OWN "Middle(int32) > " OWN "CleanUp()", "calls", 100);
    expect_answer(tree, START " > " OWN "ThrowOften() > " OWN "After()", "calls", 50);
    expect_answer(tree, START " > " OWN "CatchReplaced() > " OWN "After()", "calls", 1);
    cr_expect_geq(answer(tree, START " > " OWN "Serve(int32)", "max"), 79000000);
}

Test(counting, calls_on_8)
{
    expect_exact_calls(8);
}

Test(counting, calls_on_10)
{
    expect_exact_calls(10);
}

static void expect_exact_objects(int version)
{
    record_counted(version, "--mode alloc --exact");

    Answers classes = ask("x.prowl --view allocations --top 0");

    expect_answer(classes, "Shop.Ticket > " OWN "Sell() > " START, "objects", 30000);
    expect_answer(classes, "Shop.Ticket", "total", 30000 * 24);
    expect_answer(classes, "System.Collections.Generic.List<System.Int32>[]", "objects", 77);
}

Test(counting, objects_on_8)
{
    expect_exact_objects(8);
}

Test(counting, objects_on_10)
{
    expect_exact_objects(10);
}

Test(counting, a_slow_call_is_kept)
{
    record_counted(10, "--slow Counted.Serve:50ms");
    expect_contains(shell_ok("prowl report x.prowl --view slowest"), "Serve");
}

Test(counting, only_chooses_the_assemblies)
{
    record_counted(10, "--mode calls --only System.Linq");

    const char *names = shell_ok("prowl report x.prowl --system --format csv");

    expect_contains(names, "System.Linq.Enumerable.ToList");
    expect_lacks(names, OWN);
}

Test(counting, frames_that_are_open_when_logging_comes_on_are_callers)
{
    need_dotnet(10);
    build_dotnet_program("Counted");
    converse("prowl record --mode calls --paused -o x.prowl -- Counted.dll listen",
             "echo >&3; await grep done out\n"
             "kill -USR1 $prowl; await grep 'period 1' err\n"
             "echo >&3; echo >&3");

    Answers tree = ask("x.prowl --view tree");

    expect_answer(tree, START " > " OWN "Listen() > " OWN "After()", "calls", 2);
    expect_answer(tree, START " > " OWN "Listen()", "calls", 0);
}

Test(counting, an_unhandled_exception_loses_no_count)
{
    need_dotnet(10);
    build_dotnet_program("Counted");
    cr_expect_neq(
        shell("ulimit -c 0; prowl record --mode calls -o x.prowl -- Counted.dll crash").status, 0);
    expect_answer(ask("x.prowl --view stats"), OWN "Fibonacci(int32)", "calls", 2 * 177);
}
