/* Shell scripts with the functions of script.sh. */
#ifndef PROWL_TESTS_SCRIPT_H
#define PROWL_TESTS_SCRIPT_H

#include "support/command.h"

/* Must succeed; returns its standard output. */
static inline const char *script(const char *text)
{
    return shell_ok("source \"$SOURCE/tests/support/script.sh\"\n%s", text);
}

/* Makes ./worker, which suits the modes sample and calls. */
static inline void build_worker(void)
{
    need_program("cc");
    script("cc -g -finstrument-functions -o worker \"$SOURCE/tests/control/programs/worker.c\"");
}

/* Attaching has no other way to sample. */
static inline void need_perf_events(void)
{
    if (shell("prowl record -q --event page-faults -o probe.prowl true").status != 0)
        skip_test("perf events are not allowed here");
}

static inline void expect_failure(Result result, int status, const char *message)
{
    cr_expect_eq(result.status, status, "status %d: %s", result.status, result.err);
    expect_contains(result.err, message);
}

#endif
