#ifndef PROWL_TESTS_SLOW_CHECKS_H
#define PROWL_TESTS_SLOW_CHECKS_H

#include "support/answers.h"

#define PROGRAMS "\"$SOURCE\"/tests/slow/programs/"

#define expect_near(value, wanted)                                                              \
    cr_expect(llabs((value) - (wanted)) <= (wanted) / 20, "%s is %lld, not within 5%% of %lld", \
              #value, (long long)(value), (long long)(wanted))

static inline int64_t number_from(const char *command)
{
    return atoll(shell_ok("%s", command));
}

static inline int64_t count_rows(const char *arguments)
{
    return number_from(formatted("prowl report %s --format csv | tail -n +2 | wc -l", arguments));
}

/* The file `times` has a line with the nanoseconds of each call. */
static inline void expect_percentiles(Answers answers, const char *row)
{
    int64_t count = number_from("wc -l < times");

    for (const int *percent = (const int[]){ 50, 90, 99, 0 }; *percent; percent++) {
        int64_t exact = number_from(
            formatted("sort -n times | sed -n %dp", (int)(count * *percent + 99) / 100));

        expect_near(answer(answers, row, formatted("p%d", *percent)), exact);
    }
}

#endif
