/* Estimates look like estimates, and a report warns of all that a pane does. */
#include "logs.h"
#include "support/screen.h"

TestSuite(caveats, .init = enter_scratch);

/* One in ten of Rare's objects was seen, 40 times; all of Sure's were. */
static void write_estimates(const char *name, EstimateScope scope)
{
    LogWriter *log = start_log(name);
    LogId bytes = log_standard_metric(log, METRIC_BYTES, true),
          live = log_standard_metric(log, METRIC_LIVE, false);
    LogSample where = { .time = SECOND, .type = log_type(log, slice_of("Item"), 0) };

    where.stack = stack_in(log, "App:Main ();App:Sure ()");
    log_sample(log, where, &(LogValue){ bytes, 10000 }, 1, NULL);
    where.stack = stack_in(log, "App:Main ();App:Rare ()");
    for (int i = 0; i < 40; i++, where.time += 20 * MILLISECOND) {
        log_variance(log, bytes, variance_of_observation(100, 10), scope);
        log_variance(log, live, variance_of_observation(100, 10), scope);
        log_sample(log, where, (LogValue[]){ { bytes, 1000 }, { live, 1000 } }, 2, NULL);
    }
    finish_log(log);
}

/* 1.96 times the root of 40 * 100 * 100 * 10 * 9. */
enum { MARGIN = 11760 };

Test(caveats, an_estimate_has_a_margin)
{
    const char *const ways[] = { "log",
                                 "log --view tree",
                                 "log --view tree --invert",
                                 "log --view allocations",
                                 "log --view callees --of Main",
                                 "log --view heap",
                                 "saved.prowl" };

    write_estimates("log", ESTIMATE_ALL);
    shell_ok("prowl export log --flatten -o saved.prowl");
    for (size_t i = 0; i < LENGTH(ways); i++) {
        Answers rows = ask("%s", ways[i]);

        expect_answer(rows, "App:Rare ()", "margin", MARGIN);
        expect_answer(rows, "", "margin", MARGIN);
        cr_expect_not(has_row(rows, "App:Sure ()") && has_field(rows, "App:Sure ()", "margin"));
    }
    expect_answer(ask("log --view allocations"), "Item", "margin", MARGIN);
    expect_answer(ask("log log log log"), "App:Rare ()", "margin", 2 * MARGIN);
    expect_answer(parse_answers(shell_ok("prowl diff log log --format json")), "App:Rare ()",
                  "margin", 16632);
    expect_contains(shell_ok("LC_ALL=C prowl report log"), "~40.0 kB  80.0%  +-11.8 kB  App:Rare");
}

Test(caveats, where_only_callers_are_estimated_classes_are_exact)
{
    write_estimates("log", ESTIMATE_CALLERS);

    Answers rows = ask("log --view allocations");
    cr_expect_not(has_field(rows, "Item", "margin") || has_field(rows, "", "margin"));
    expect_answer(rows, "Item > App:Rare ()", "margin", MARGIN);
    expect_answer(ask("log --view allocations --focus Rare"), "Item", "margin", MARGIN);

    Screen *screen = screen_browse(80, 24, "log");
    wait_for_match(screen,
                   " 50.0 kB .* Item\n *~40.0 kB .* ±11.8 kB .*App.Rare\n +10.0 kB [^±]*App.Sure");
    wait_for(screen, "~ marks an estimate");
    screen_quit(screen);
}

Test(caveats, of_the_panes_are_in_reports)
{
    LogWriter *log = start_log("log");
    const LogValue values[] = { { log_standard_metric(log, METRIC_TIME, true), 5 },
                                { log_standard_metric(log, METRIC_BYTES, false), 8 } };

    log_fact(log, "probe cost", slice_of("90 ns a call"));
    log_fact(log, "untraced code", slice_of("Some calls are missing."));
    log_fact(log, "sampled callers", slice_of("Callers are sampled."));
    log_sample(log, (LogSample){ .stack = stack_in(log, "main;work") }, values, 2, NULL);
    finish_log(log);

    const char *note = "Some calls are missing. The probes take 90 ns a call.";
    cr_expect_str_eq(answer_text(ask("log"), "note"), note);
    cr_expect_str_eq(answer_text(ask("log --view allocations"), "note"), "Callers are sampled.");
    expect_contains(shell_ok("prowl report log --view tree"), note);
    expect_contains(shell("prowl report log --format csv").err, note);

    Screen *screen = screen_browse(80, 24, "log");
    wait_for(screen, note);
    screen_quit(screen);
}

Test(caveats, panes_show_time_beside_shares)
{
    write_sampled_log("log", (SampledLog){ 420, 100, .has_cpu = true });

    Screen *screen = screen_browse(80, 24, "log");
    wait_for(screen, "cpu 4.20 s");
    wait_for_match(screen, "4.20 s +100.0% .* work");
    screen_quit(screen);
}

Test(caveats, a_pane_claims_only_what_it_does)
{
    write_rich_log("old", 1);
    write_rich_log("new", 2);

    Screen *screen = screen_start(160, 24, "prowl diff old new --focus Help");
    wait_for(screen, "focus Help");
    wait_for_match(screen, "time .* → ");
    screen_wait_for_load(screen);
    screen_click_on(screen, "Events");
    wait_for(screen, "not narrowed here · not compared here");
    wait_for_match(screen, "^ events [0-9]+ · ");
    wait_until_gone(screen, "focus Help");
    screen_quit(screen);
}
