/* Percentiles and single calls in files that were not recorded with --slow. */
#include "checks.h"
#include "log/writer.h"
#include "model/durations.h"
#include "support/screen.h"
#include "util/clock.h"

/* handle() takes 1 ms, of which parse has 400 us, but once it also rebuilds for 90 ms. */
static void write_trace(void)
{
    shell_ok(
        "awk 'function call(name, at, us) {"
        "  printf \"%%s{\\\"ph\\\":\\\"X\\\",\\\"pid\\\":1,\\\"tid\\\":1,\\\"name\\\":\\\"%%s\\\","
        "\\\"ts\\\":%%d,\\\"dur\\\":%%d}\", n++ ? \",\" : \"[\", name, at, us }"
        " BEGIN { for (i = 0; i < 300; i++) { extra = i == 170 ? 90000 : 0;"
        "  call(\"handle\", t, 1000 + extra); call(\"parse\", t + 10, 400);"
        "  if (extra) call(\"rebuild\", t + 500, extra); t += 1100 + extra }"
        "  call(\"main\", 0, t); print \"]\" }' > t.json");
}

Test(buckets, hold_every_duration_within_their_promise)
{
    for (int64_t duration = 1; duration < INT64_MAX / 2; duration += duration / 997 + 1) {
        double error = bucket_middle(bucket_of(duration)) / (double)duration - 1;

        cr_assert(error > -0.024 && error < 0.024, "%lld", (long long)duration);
        cr_assert_geq(bucket_of(duration + duration / 997 + 1), bucket_of(duration));
    }
    cr_expect_lt(bucket_of(INT64_MAX), BUCKETS);
}

Test(buckets, give_the_same_percentiles_however_they_are_merged)
{
    enum { CALLS = 5000, GROUPS = 1700 };
    static Durations groups[GROUPS];
    Durations direct = { 0 }, merged = { 0 };
    unsigned seed = 1;

    for (int64_t i = 1; i <= CALLS; i++) {
        Durations one = { .timing = timing_of(i * i) };

        durations_merge(&direct, &one);
        durations_merge(&groups[rand_r(&seed) % GROUPS], &one);
    }
    for (size_t i = 0; i < GROUPS; i++) {
        durations_merge(&merged, &groups[i]);
        durations_clear(&groups[i]);
    }
    cr_expect(durations_are_whole(&merged));
    for (int percent = 1; percent < 100; percent++) {
        int64_t rank = CALLS * percent / 100;

        cr_expect_eq(durations_percentile(&merged, percent),
                     durations_percentile(&direct, percent));
        expect_near(durations_percentile(&merged, percent), rank * rank);
    }
    histogram_scale(&merged.histogram, 0.3);
    merged.timing.min = 0;
    for (int64_t percent = 1; percent < 100; percent++)
        expect_near(durations_percentile(&merged, (int)percent), percent * percent * 750);
    durations_clear(&direct);
    durations_clear(&merged);
}

Test(files, a_chrome_trace_needs_no_option)
{
    write_trace();

    Answers first = ask("t.json --view slowest --of handle --top 1");
    Answers tree = ask("t.json --view tree --of handle --call 1");
    Answers usual = parse_answers(shell_ok("prowl diff t.json --of handle --call 1 --format json"));

    expect_answer(first, "handle", "total", 91000000);
    expect_answer(first, "handle", "start", 170 * 1100000);
    expect_near(answer(first, "handle", "p99"), 1000000);
    expect_answer(tree, "main > handle", "self", 600000);
    expect_answer(tree, "handle > rebuild", "total", 90000000);
    expect_answer(ask("t.json --call 2"), "", "total", 91000000);
    expect_answer(ask("t.json --of handle --time 0:0.1 --call 1"), "", "total", 1000000);
    expect_answer(usual, "handle", "before", 1000000);
    expect_answer(usual, "parse", "total", 0);
    expect_answer(usual, "rebuild", "total", 90000000);
    cr_expect_str_eq(shell_ok("prowl export t.json --call-of handle --call 2 --to folded"),
                     "main;handle 600000\nmain;handle;parse 400000\n");
    expect_contains(shell("prowl report t.json --of handle --call 301").err, "lists 300");
    expect_contains(shell("prowl diff t.json --call 1").err, "no usual one");
}

Test(files, a_cycle_trace_needs_no_option)
{
    shell_ok("awk 'BEGIN { print \"cycles,event,function\"; for (i = 1; i <= 400; i++) {"
             " print t + 0 \",enter,tick\"; t += 100 + i * i; print t \",exit,tick\";"
             " print (100 + i * i) * 125 > \"times\" } }' > t.csv");
    expect_percentiles(ask("t.csv --clock-hz 8MHz"), "tick");
    expect_answer(ask("t.csv --call 1"), "tick", "total", 160100);
}

Test(files, a_stock_mono_log_has_the_percentiles_of_its_single_calls)
{
    const char *log = source_file("samples/shop/calls.mlpd.gz");

    for (const char *const *name = (const char *const[]){ "Shop.Validator:IsSku (string)",
                                                          "Shop.Program:Serve (int)", NULL };
         *name; name++) {
        shell_ok("prowl report %s --view slowest --of '%s' --format csv | tail -n +2 | cut -d, -f4 "
                 "> times",
                 log, *name);
        expect_percentiles(ask("%s", log), *name);
        expect_near(answer(ask("%s --of '%s' --call 1", log, *name), "", "total"),
                    number_from("head -1 times"));
    }
}

static LogWriter *start_log(const char *name)
{
    return log_open(scratch_text(name, ""));
}

/* A recorder's histograms stand before each sample; a saved file's are apart, and briefer. */
Test(files, saving_keeps_every_histogram)
{
    enum { FUNCTIONS = 5000 };
    LogWriter *log = start_log("recorded.prowl");
    LogId metric = log_standard_metric(log, METRIC_TIME, true);
    unsigned seed = 1;

    for (int i = 0; i < FUNCTIONS; i++) {
        LogId function =
            log_function(log, (LogFunction){ .symbol = slice_of(formatted("f%d", i)) });
        LogId stack = log_stack(log, 0, (LogFrame){ .function = function });
        Durations all = { 0 };
        Bin room[BUCKETS];

        for (int call = 0; call <= i % 40; call++)
            durations_merge(&all, &(Durations){ .timing = timing_of(rand_r(&seed) % (1 + i)) });
        if (i % 7 == 0)
            histogram_scale(&all.histogram, 1.05); /* which then disagrees with its timing */
        log_bins(log, histogram_bins(all.histogram, room));
        log_sample(log, (LogSample){ .stack = stack }, &(LogValue){ metric, all.timing.sum }, 1,
                   &all.timing);
        durations_clear(&all);
    }
    log_end(log);
    log_close(log);
    shell_ok("prowl export recorded.prowl -o saved.prowl");

    const char *recorded = shell_ok("prowl report recorded.prowl --format csv");
    expect_contains(recorded, "p99");
    cr_expect(strcmp(recorded, shell_ok("prowl report saved.prowl --format csv")) == 0);
}

Test(files, logs_without_histograms_have_no_percentiles)
{
    LogWriter *log = start_log("old.prowl");
    LogId function = log_function(log, (LogFunction){ .symbol = slice_of("handle") });
    LogValue time = { log_standard_metric(log, METRIC_TIME, true), 900 };

    log_sample(log, (LogSample){ .stack = log_stack(log, 0, (LogFrame){ .function = function }) },
               &time, 1, &(Timing){ 5, 900, 100, 300, 190000 });
    log_end(log);
    log_close(log);
    write_trace();
    shell_ok("prowl export old.prowl t.json -o both.prowl");
    expect_answer(ask("old.prowl"), "handle", "max", 300);
    cr_expect(!has_field(ask("old.prowl"), "handle", "p50"));
    cr_expect(!has_field(ask("both.prowl"), "handle", "p50"));
}

Test(files, a_flood_of_requests_keeps_its_percentiles_and_its_slowest)
{
    enum { REQUESTS = 120000 };
    LogWriter *log = start_log("site.prowl");

    for (int64_t i = 1; i <= REQUESTS; i++)
        log_event(log, (LogEvent){ .time = i * MILLISECOND,
                                   .duration = (i * 7919 % REQUESTS + 1) * MICROSECOND,
                                   .kind = EVENT_REQUEST,
                                   .name = slice_of("GET /") });
    log_end(log);
    log_close(log);

    Answers paths = ask("site.prowl --view events --of request");

    expect_near(answer(paths, "GET /", "p50"), REQUESTS / 2 * MICROSECOND);
    expect_near(answer(paths, "GET /", "p90"), REQUESTS / 10 * 9 * MICROSECOND);
    expect_answer(ask("site.prowl --view slowest --call 1"), "GET /", "total",
                  REQUESTS * MICROSECOND);
    expect_answer(ask("site.prowl --view slowest --call 10"), "GET /", "total",
                  (REQUESTS - 9) * MICROSECOND);
}

Test(panes, narrow_to_one_call_and_compare_it_with_the_usual)
{
    write_trace();

    Screen *screen = screen_browse(80, 24, "t.json");

    screen_type(screen, "/handle\r");
    wait_for_detail(screen, "█            ▁");
    screen_press(screen, "D");
    wait_for_match(screen, "91.0 ms +1 +187 ms .*handle");
    screen_press(screen, "Enter");
    wait_for_match(screen, "time 91.0 ms .*handle at 187 ms");
    for (const char *tab = "23456781"; *tab; tab++) {
        screen_type(screen, (char[]){ *tab, '\0' });
        screen_wait_until_idle(screen);
    }
    screen_press(screen, "b");
    wait_for(screen, "time 1.00 ms → 91.0 ms");
    wait_for_match(screen, "\\+90.0 ms.*rebuild");
    screen_press(screen, "u");
    wait_for(screen, "time 420 ms");
    screen_quit(screen);

    screen = screen_start(80, 24, "prowl diff t.json --call 2");
    wait_for(screen, "against the usual");
    screen_quit(screen);
}
