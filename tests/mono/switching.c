/* Turning logging on and off in a running program. */
#include "scenes.h"

#define MAIN "Phases:Main ()"
#define SECOND "Phases:Second ()"

/* Leaves the log of only the second of three phases. */
static void record_second_phase(const char *options)
{
    compile("Phases");
    converse(
        formatted("--paused %s Phases.exe", options),
        "await grep first out; kill -USR1 $prowl; await grep 'period 1' err\n"
        "echo >&3; await grep second out; : >err; kill -USR2 $prowl; await grep -a paused err");
}

static Answers tree_of_second_phase(const char *metric)
{
    Answers tree = ask("x.prowl --view tree --metric %s", metric);

    cr_expect(has_row(tree, MAIN " > " SECOND), "no %s under Main", metric);
    cr_expect(!has_row(tree, "Phases:First ()") && !has_row(tree, "Phases:Third ()"));
    cr_expect_str_empty(warnings_of(tree));
    return tree;
}

static void expect_samples(void)
{
    cr_expect_gt(answer(tree_of_second_phase("samples"), MAIN " > " SECOND, "total"), 0);
}

static void expect_calls(void)
{
    Answers tree = tree_of_second_phase("time");

    expect_answer(tree, MAIN, "calls", 0);
    expect_answer(tree, MAIN " > " SECOND, "calls", 1);
    expect_answer(tree, MAIN " > " SECOND " > Phases:PickBerry ()", "calls", 200);
    expect_answer(tree, SECOND " > Phases:Drop ()", "calls", 2);
}

static void expect_objects(void)
{
    Answers classes = ask("x.prowl --view allocations");

    tree_of_second_phase("objects");
    expect_answer(classes, "Berry", "objects", 200);
    expect_answer(classes, "Berry", "total", 200 * 24);
    cr_expect(!has_row(classes, "Apple") && !has_row(classes, "Cherry"));
}

Test(switching, samples_are_of_the_logged_phase)
{
    record_second_phase("--mode sample");
    expect_samples();
}

Test(switching, calls_are_of_the_logged_phase)
{
    record_second_phase("--mode calls");
    expect_calls();
}

Test(switching, objects_are_of_the_logged_phase)
{
    record_second_phase("--mode alloc");
    expect_objects();
}

Test(switching, all_modes_and_events_together)
{
    record_second_phase("--mode sample,calls,alloc,heap,lifetime --trace exception");
    expect_samples();
    expect_calls();
    expect_objects();
    expect_answer(ask("x.prowl --view event-log"), "Bruised", "count", 2);

    Answers lifetimes = ask("x.prowl --view lifetime");
    expect_answer(lifetimes, "Berry", "alive", 200);
    cr_expect_not(has_row(lifetimes, "Apple"));

    Answers at_period_end = ask("x.prowl --view heap --snapshot 1");
    expect_answer(at_period_end, "Apple", "objects", 100);
    expect_answer(at_period_end, "Berry", "objects", 200);
    cr_expect_not(has_row(at_period_end, "Cherry"));
    expect_answer(ask("x.prowl --view heap --snapshot 2"), "Cherry", "objects", 300);
}

Test(switching, an_open_call_shows_at_once_and_only_with_its_logged_time)
{
    compile_scenes();

    const char *span =
        converse("--paused --mode calls Scenes.exe Linger",
                 "await test -s out; sleep 0.5 # time that must not count\n"
                 "before=$(date +%s%N); kill -USR1 $prowl; await grep 'period 1' err\n"
                 "shows() { prowl report x.prowl --view tree >live && grep Scenes:Linger live; }\n"
                 "await shows; : >err; kill -USR2 $prowl; await grep -a paused err\n"
                 "echo $(($(date +%s%N) - before))");
    Answers tree = ask("x.prowl --view tree");
    int64_t logged = answer(tree, "Scenes:Linger ()", "total");

    cr_expect(logged > 0 && logged <= atoll(span), "%lld of %s", (long long)logged, span);
    expect_answer(tree, "Scenes:Linger ()", "calls", 0);
}

Test(switching, a_thousand_toggles_beside_four_busy_threads)
{
    compile("Busy");

    const char *out = script(
        "mkfifo in err; prowl record --paused --mode sample,calls,alloc --trace gc,exception "
        "-o x.prowl Busy.exe <in >out 2>err & exec 3>in 4<err\n"
        "hear() { until read -r line <&4 || exit 1; [[ $line == *$1* ]]; do :; done; }\n"
        "hear paused; await grep ready out\n"
        "for ((i = 1; i <= 500; i++)); do\n"
        "    kill -USR1 $!; hear \"period $i\"; kill -USR2 $!; hear paused\n"
        "done\n"
        "exec 3>&-; wait $!; cat out");
    Answers tree = ask("x.prowl --view tree");

    cr_expect_str_eq(out, "ready\ndone\n");
    cr_expect_str_empty(warnings_of(tree));
    cr_expect_gt(answer(tree, "Busy:Work () > Busy:Fib (int)", "calls"), 0);
    cr_expect_eq(answer(tree, "Busy:Fib (int)", "calls"),
                 answer(tree, "Busy:Work () > Busy:Fib (int)", "calls") +
                     answer(tree, "Busy:Fib (int) > Busy:Fib (int)", "calls"));
}
