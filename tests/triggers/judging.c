#include "control/supervisor/triggers.h"
#include "support/command.h"
#include "util/clock.h"

/* One letter for each second: the CPU at 0, 78 or 90 %. Gives + and - where logging is switched. */
static const char *switches(const char *seconds)
{
    StringList conditions = { 0 };
    GaugeReadings readings = { .now = SECOND };
    Triggers triggers;
    const char *result = "";

    strings_add(&conditions, "cpu>80%");
    triggers_init(&triggers, &conditions, false);
    for (; *seconds; seconds++, readings.now += SECOND) {
        Order orders[MOST_TRIGGER_ORDERS];

        readings.values[GAUGE_CPU] = SECOND / 100 *
                                     (*seconds == '.'   ? 0
                                      : *seconds == 'n' ? 78
                                                        : 90);
        readings.is_logging &= *seconds != 'X'; /* the user's key */

        size_t count = triggers_judge(&triggers, &readings, orders);

        if (count)
            readings.is_logging = orders[0].kind == ORDER_TRIGGER;
        result = formatted("%s%c", result, !count ? ' ' : readings.is_logging ? '+' : '-');
    }
    triggers_clear(&triggers);
    strings_free(&conditions);
    return result;
}

Test(judging, logging_goes_off_two_seconds_after_each_burst)
{
    cr_expect_str_eq(switches(".HH...H.H...H.."), " +  - +   - + -");
}

Test(judging, a_reading_that_hovers_makes_two_periods)
{
    cr_expect_str_eq(switches("HnnnHnnnHnnnHnnn.."), "+ - +           - ");
}

Test(judging, the_key_overrules_a_condition_until_it_holds_anew)
{
    cr_expect_str_eq(switches("HXHH.H"), "+    +");
}

Test(judging, memory_takes_a_snapshot_only_once_it_has_grown_further)
{
    static const int64_t sizes[] = { 900, 1100, 1200, 1000, 1300, 1400 };
    StringList conditions = { 0 };
    Triggers triggers;
    const char *taken = "";

    strings_add(&conditions, "rss>1000");
    triggers_init(&triggers, &conditions, true);
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        GaugeReadings readings = { .now = SECOND,
                                   .values[GAUGE_RSS] = sizes[i],
                                   .is_logging = i > 1 };
        Order orders[MOST_TRIGGER_ORDERS];
        size_t count = triggers_judge(&triggers, &readings, orders);

        if (count && orders[count - 1].kind == ORDER_SNAPSHOT)
            taken = formatted("%s %d", taken, (int)sizes[i]);
    }
    cr_expect_str_eq(taken, " 1100 1400");
    triggers_clear(&triggers);
    strings_free(&conditions);
}
