#include "support/screen.h"
#include <signal.h>

#include "logs.h"

TestSuite(comparing, .init = enter_scratch);

static Answers compared(const char *arguments)
{
    return parse_answers(shell_ok("prowl diff --format json %s", arguments));
}

static void write_seconds(void)
{
    write_sampled_log("new", (SampledLog){ 1000, 1000, .has_cpu = true });
    write_sampled_log("new-slow", (SampledLog){ 250, 250, .has_cpu = true });
    write_sampled_log("old", (SampledLog){ 1000, 1000, .tells_rate = true });
    write_sampled_log("old-slow", (SampledLog){ 250, 250, .tells_rate = true });
    write_sampled_log("mute", (SampledLog){ .samples = 250 });
    scratch_text(
        "perf",
        "app 1 1.0: 1000000000 cpu-clock:u:\n\t 10 work (/app.exe)\n\t 20 main (/app.exe)\n\n");
}

Test(comparing, the_rate_changes_no_answer)
{
    const char *const pairs[] = { "new-slow new", "old-slow old", "old-slow new",
                                  "new old-slow", "perf new",     "old-slow perf" };

    write_seconds();
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        Answers change = compared(pairs[i]), sum = ask("%s", pairs[i]);

        cr_expect_str_eq(answer_text(change, "metric"), "cpu", "%s", pairs[i]);
        expect_answer(change, "", "before", SECOND);
        expect_answer(change, "", "total", 0);
        expect_answer(sum, "", "total", 2 * SECOND);
        cr_expect_str_empty(warnings_of(change));
    }
    expect_answer(ask("old"), "", "total", 1000);
    write_sampled_log("more", (SampledLog){ 450, 250, .tells_rate = true });
    expect_failure(shell("prowl diff old more --fail-above 25"), 3, "grew by 80.0%");
}

Test(comparing, without_a_rate_samples_must_do)
{
    write_seconds();
    expect_answer(compared("mute new"), "", "total", 750);
    expect_contains(warnings_of(compared("new mute")), "compared by samples");
    expect_contains(warnings_of(ask("new mute")), "merged by samples");
    expect_failure(shell("prowl diff mute new --metric cpu"), 2,
                   "only the newer profile measures cpu");

    /* Neither a time that only one part has, nor one part's rate, passes for that of the whole. */
    shell_ok("prowl export new mute -o a.prowl; prowl export old mute -o b.prowl");
    expect_answer(compared("a.prowl new"), "", "before", 1250);
    expect_answer(compared("b.prowl new"), "", "before", 1250);
}

Test(comparing, no_metric_in_common_is_an_error)
{
    write_seconds();
    write_rich_log("timed", 1);
    expect_failure(shell("prowl diff timed new --fail-above 5"), 1, "no metric in common");
    expect_failure(shell("prowl diff new timed"), 1, "no metric in common");
    expect_failure(shell("prowl diff old new --view allocations --fail-above 5"), 1,
                   "no allocations");
}

Test(comparing, a_damaged_or_empty_side_is_an_error)
{
    write_rich_log("good", 1);
    finish_log(start_log("empty"));
    shell_ok("head -c 60 good >stub; cat good stub >cut");
    for (const char *const *limit = (const char *[]){ "", "--fail-above 5", NULL }; *limit;
         limit++) {
        expect_failure(shell("prowl diff good stub %s", *limit), 1, "stub: nothing could be read");
        expect_failure(shell("prowl diff stub good %s", *limit), 1, "stub: nothing could be read");
        expect_failure(shell("prowl diff good empty %s", *limit), 1, "empty: it holds no figures");
        expect_failure(shell("prowl diff good cut %s", *limit), 1, "cut: a part of it is damaged");
        expect_failure(shell("prowl diff cut good %s", *limit), 1, "cut: a part of it is damaged");
    }
    expect_answer(compared("good cut --allow-partial"), "", "total", 0);
    expect_failure(shell("prowl export cut -o copy.prowl; prowl diff good copy.prowl"), 1,
                   "damaged");
    expect_failure(shell("prowl diff good good --time 9: --fail-above 5"), 1, "nothing to judge");
}

Test(comparing, a_log_that_still_grows_is_not_judged)
{
    LogWriter *log = start_log("growing");

    write_sampled_log("good", (SampledLog){ .samples = 10 });
    log_sample(log, (LogSample){ 0 },
               &(LogValue){ log_standard_metric(log, METRIC_SAMPLES, true), 1 }, 1, NULL);
    log_flush(log);
    expect_answer(compared("good growing"), "", "total", -9);
    expect_failure(shell("prowl diff good growing --fail-above 5"), 1, "still being written");
    finish_log(log);
}

Test(comparing, a_crash_is_an_error_and_other_endings_are_not)
{
    static const struct {
        ProgramEnding ending;
        const char *words;
        bool is_crash;
    } endings[] = {
        { { ENDING_KILLED, SIGSEGV }, "was killed by signal 11", true },
        { { ENDING_EXITED, 128 + SIGABRT }, "exited with status 134", true },
        { { ENDING_EXITED, 0 }, "exited with status 0", false },
        { { ENDING_KILLED, SIGTERM }, "was killed by signal 15", false },
        { { ENDING_STOPPED, 0 }, "was stopped through prowl", false },
        { { ENDING_LEFT_RUNNING, 0 }, "was left running", false },
    };

    write_sampled_log("good", (SampledLog){ 0 });
    for (size_t i = 0; i < LENGTH(endings); i++) {
        write_sampled_log("run", (SampledLog){ .ending = endings[i].ending });
        shell_ok("prowl export run --flatten -o saved.prowl");
        expect_contains(shell_ok("prowl report saved.prowl --view summary"), endings[i].words);
        cr_expect_eq(strstr(warnings_of(ask("run")), endings[i].words) != NULL,
                     endings[i].is_crash);
        cr_expect_eq(shell("prowl diff good run --fail-above 5").status, endings[i].is_crash);
        cr_expect_eq(shell("prowl diff run good").status, endings[i].is_crash);
    }
}

Test(comparing, a_change_within_its_margin_comes_last_and_fails_nothing)
{
    scratch_text("a", "main;big 10000\nmain;small 10\n");
    scratch_text("b", "main;big 10150\nmain;small 60\n");
    scratch_text("c", "main;big 10010\nmain;small 2000\n");
    expect_answer(compared("a b"), "small", "self_margin", 17);
    expect_contains(shell_ok("prowl diff a b | grep -E 'big|small' | head -1"), "small");

    Result noise = shell("prowl diff a b --fail-above 1");
    cr_expect_eq(noise.status, 0);
    expect_contains(noise.err, "within its margin");

    Result real = shell("prowl diff a c --view tree --fail-above 1");
    expect_failure(real, 3, "+1,990  small");
    expect_lacks(real.err, "big");
}

Test(comparing, a_narrow_screen_has_the_margin_and_unchanged_rows_last)
{
    scratch_text("a", "main;big 10000\n");
    scratch_text("b", "main;big 10150\n");

    Screen *screen = screen_browse(80, 24, "diff a b");
    wait_for_match(screen, "Margin +Function *\n +\\+150 .* ±279 +big *\n.* main");
    screen_quit(screen);
}

Test(comparing, the_margin_of_time_follows_the_rate)
{
    write_seconds();
    /* 1.96 times the root of 1,000 samples of 1 ms and 250 of 4 ms, each squared. */
    expect_answer(compared("new new-slow"), "work", "margin", 138592930);
}

static void write_periods(const char *name, int64_t first, int64_t second)
{
    LogWriter *log = start_log(name);
    LogId bytes = log_standard_metric(log, METRIC_BYTES, true), stack = stack_in(log, "main;work");

    log_period(log, 1, SECOND, (1 + first) * SECOND, slice_of(""));
    log_period(log, 2, 10 * SECOND, (10 + second) * SECOND, slice_of(""));
    log_sample(log, (LogSample){ SECOND, stack, .period = 1 }, &(LogValue){ bytes, 600 }, 1, NULL);
    log_sample(log, (LogSample){ 10 * SECOND, stack, .period = 2 }, &(LogValue){ bytes, 1200 }, 1,
               NULL);
    finish_log(log);
}

Test(comparing, periods_and_runs_of_unequal_length_compare_per_second)
{
    write_periods("a", 2, 6);
    write_periods("b", 1, 2);
    expect_contains(shell_ok("prowl diff a --baseline-period 1"),
                    "lasted 2.00 s and 6.00 s; --per-second");
    expect_answer(compared("a --baseline-period 1 --per-second"), "work", "total", 200 - 300);
    shell_ok("prowl diff a --baseline-period 1 --per-second --fail-above 1");
    expect_answer(compared("a b --per-second"), "work", "total", 1800 / 3 - 1800 / 8);
    expect_answer(compared("a b --per-second --period 2"), "work", "total", 600 - 200);
    scratch_text("timeless", "main 1\n");
    expect_failure(shell("prowl diff timeless timeless --per-second"), 2, "how long each side");
}

Test(comparing, a_flame_graph_is_red_and_blue_and_follows_the_umask)
{
    scratch_text("a", "main;gone 900\nmain;same 500\n");
    scratch_text("b", "main;new 800\nmain;same 500\n");
    shell_ok("umask 022; prowl diff a b -o diff.svg; prowl export a -o a.svg; prowl export a -o "
             "a.prowl");
    cr_expect_str_eq(shell_ok("stat -c %%a diff.svg a.svg a.prowl"), "644\n644\n600\n");
    expect_contains(shell_ok("grep -A1 '<title>new' diff.svg"), "fill=\"#ff5050\"");
    expect_contains(shell_ok("grep -A1 '<title>gone' diff.svg"), "fill=\"#5050ff\"");
    expect_failure(shell("prowl diff a b --format svg --view threads"), 2, "--view tree");
}
