/* Times to 10 ms, in a log so long that its slices as a whole are far wider. */
#include "log/writer.h"
#include "support/answers.h"
#include "support/screen.h"
#include "util/clock.h"

enum { SECONDS = 3000, BLIP_AT = 1500 };

static LogId frame(LogWriter *log, const char *name)
{
    LogId function = log_function(log, (LogFunction){ .symbol = slice_of(name) });

    return log_stack(log, 0, (LogFrame){ .function = function });
}

/* It sleeps throughout, but for 10 ms of work. */
static void write_long_log(void)
{
    LogWriter *log = log_open(scratch_text("long.prowl", ""));
    LogId wall = log_standard_metric(log, METRIC_WALL, true), blip = frame(log, "blip");
    LogSample where = { .stack = frame(log, "nap"),
                        .thread = log_thread(log, (LogThread){ .name = slice_of("sleeper") }),
                        .period = 1,
                        .activity = THREAD_IN_SLEEP,
                        .is_timely = true,
                        .duration = SECOND };

    log_period(log, 1, 0, TIME_NONE, slice_of(""));
    for (; where.time < SECONDS * SECOND; where.time += SECOND)
        log_sample(log, where, &(LogValue){ wall, SECOND }, 1, NULL);
    where = (LogSample){ BLIP_AT * SECOND + 35 * MILLISECOND, blip, where.thread, .period = 1,
                         .is_timely = true };
    log_sample(log, where, &(LogValue){ wall, 10 * MILLISECOND }, 1, NULL);
    log_end(log);
    cr_assert_eq(log_close(log), 0);
}

TestSuite(fine_times, .init = write_long_log);

Test(fine_times, a_short_range_keeps_them)
{
    Answers within = ask("long.prowl --time 1500.03:1500.04");

    expect_answer(within, "blip", "total", 10 * MILLISECOND);
    expect_answer(within, "nap", "total", 10 * MILLISECOND);
    cr_expect_not(has_row(ask("long.prowl --time 1500:1500.03"), "blip"));
    expect_answer(ask("long.prowl"), "nap", "total", SECONDS * SECOND);
}

Test(fine_times, the_screen_reads_the_log_again_for_them)
{
    Screen *screen = screen_browse(80, 24, "long.prowl --time 1500.03:1500.04");

    wait_for(screen, "wall 20.0 ms");
    screen_click_on(screen, "Timeline");
    wait_for_match(screen, "sleeper +sssss");
    wait_for(screen, "s sleep");
    screen_quit(screen);
}
