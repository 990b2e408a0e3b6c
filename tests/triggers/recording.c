/* --when, --lookback and --max-log on real programs. */
#include "support/answers.h"
#include "support/script.h"

#define PROGRAMS "\"$SOURCE/tests/triggers/programs\""

/* The steps `say` lines to the program, and `hear` prowl. `rest` lets so many seconds go by. */
static const char *converse(const char *arguments, const char *steps)
{
    return script(formatted("mkfifo in out; prowl record -o x.prowl %s <in >out 2>err & prowl=$!\n"
                            "exec 3>in 4<out\n"
                            "say() { echo $1 >&3; read -r <&4; }\n"
                            "said() { (($(grep -c \"$1\" err) >= ${2:-1})); }\n"
                            "hear() { await said \"$@\"; }\n"
                            "%s\nexec 3>&-; wait $prowl; cat err",
                            arguments, steps));
}

static void build_native(void)
{
    need_program("gcc");
    shell_ok("gcc -O1 -g -o bursts " PROGRAMS "/bursts.c");
}

static void build_managed(void)
{
    need_program("mcs");
    shell_ok("mcs -debug -out:Bursts.exe " PROGRAMS "/Bursts.cs");
}

static const char *summary(void)
{
    return shell_ok("prowl report x.prowl --view summary");
}

/* The sleeps make time pass, which is what is tested; a longer one changes nothing. */
Test(recording, a_burst_is_caught_with_the_seconds_before_it)
{
    build_native();
    converse("--when 'cpu>20%' --lookback 2 ./bursts",
             "hear paused; size=$(stat -c %s x.prowl); say early; sleep 3\n"
             "test $(stat -c %s x.prowl) = $size\n"
             "say light; echo burst >&3; hear 'period 1: cpu>20%'; say; hear paused 2; say early");

    Answers stats = ask("x.prowl --period 1");

    cr_expect(has_row(stats, "burst") && has_row(stats, "light"));
    cr_expect_not(has_row(ask("x.prowl"), "early"));
    expect_contains(summary(), "cpu>20%, at ");
    expect_contains(summary(), "%, on 20");
    expect_contains(
        shell_ok("prowl export x.prowl --to prowl -o y.prowl; prowl report y.prowl --view summary"),
        "cpu>20%, at ");
}

Test(recording, the_switch_reaches_back_in_mono_too)
{
    build_managed();
    converse("--paused --lookback 3 --mode sample,calls,alloc Bursts.exe",
             "hear paused; say early; sleep 4; say light\n"
             "kill -USR1 $prowl; hear 'period 1'; kill -USR2 $prowl; hear paused 2; say early");

    Answers tree = ask("x.prowl --view tree");

    expect_answer(tree, "Bursts:Main () > Bursts:Light ()", "calls", 1);
    cr_expect(has_row(ask("x.prowl --metric cpu"), "Bursts:Light ()"));
    cr_expect_not(has_row(tree, "Bursts:Early ()"));
    expect_lacks(warnings_of(tree), "damage");
}

Test(recording, growth_takes_snapshots)
{
    build_managed();

    const char *said = converse("--when 'rss>150M' --mode heap Bursts.exe",
                                "hear paused; say grow; hear snapshot\n"
                                "taken=$(grep -c snapshot err)\n"
                                "say grow; say grow; hear snapshot $((taken + 1))");

    expect_contains(said, "period 1: rss>150M");
    cr_expect_gt(answer(ask("x.prowl --view heap --snapshot 1"), "Chunk", "objects"), 100);
}

Test(recording, a_long_collection_is_in_the_period_that_it_begins)
{
    build_managed();
    converse("--when 'gc>1us' Bursts.exe", "hear paused; say collect; hear 'period 1: gc>1us'");
    expect_contains(shell_ok("prowl report x.prowl --period 1 --view events"), "major");
}

Test(recording, logging_stops_at_the_size_and_the_program_runs_on)
{
    build_native();
    converse("--max-log 2k ./bursts",
             "echo burst >&3; hear max-log; say; kill -USR1 $prowl; say light");
    cr_expect_not(has_row(ask("x.prowl"), "light"));
    expect_contains(warnings_of(ask("x.prowl")), "--max-log");
}

Test(recording, what_cannot_hold_is_refused_at_the_start)
{
    expect_failure(shell("prowl record --when cpu touch ran"), 2, "a shell needs the quotes");
    expect_failure(shell("prowl record --when 'cpu>80' touch ran"), 2, "such as 80%");
    expect_failure(shell("prowl record --when 'gc>5' touch ran"), 2, "such as 500ms");
    expect_failure(shell("prowl record --when 'request>5ms' touch ran"), 1, "cannot tell of");
    expect_failure(shell("prowl record --lookback 1 --mode lifetime touch ran"), 2, "lifetime");
    shell_ok("test ! -e ran");
}

Test(recording, a_session_keeps_its_conditions)
{
    shell_ok("prowl record --when 'rss>2G' --when 'cpu>80%%' --lookback 10 --max-log 5M "
             "--save-session s.ini true");
    expect_contains(shell_ok("cat s.ini"), "when = rss>2G\nwhen = cpu>80%\nlookback = 10\n");
    expect_contains(shell("prowl record --session s.ini").err, "no condition held");
}

Test(recording, the_time_of_short_lived_children_counts)
{
    shell_ok("prowl record --when 'cpu>15%%' -o x.prowl -- sh -c "
             "'for i in $(seq 400); do timeout 0.05 yes >/dev/null; grep -q cpu\\> said && exit; "
             "done; exit 1' 2>said");
}
