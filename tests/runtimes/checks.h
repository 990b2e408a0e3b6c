/* The programs here have a function heavy that takes three times as long as their light. */
#ifndef PROWL_TESTS_RUNTIMES_CHECKS_H
#define PROWL_TESTS_RUNTIMES_CHECKS_H

#include <stdlib.h>

#include "support/answers.h"
#include "support/script.h"

#define PROGRAMS "\"$SOURCE\"/tests/runtimes/programs/"

/* Puts one of scripts/runtimes first on the PATH, or with NULL Debian's own. */
static inline void need_runtime(const char *name, const char *program)
{
    const char *folder = getenv("PROWL_TEST_RUNTIMES");

    need_perf_events();
    if (name && (!folder || !*folder))
        skip_test("a newer runtime is missing: install micromamba, and scripts/test gets it");
    setenv("PATH",
           formatted("%s/bin:%s", name ? formatted("%s/%s", folder, name) : "/usr", getenv("PATH")),
           1);
    need_program(program);
}

/* Into log.prowl, at full speed: what starts while prowl is behind has no names. */
static inline Result record(const char *arguments)
{
    return shell("'%s' record -q -o log.prowl %s", plain_prowl_program(), arguments);
}

/* A busy machine may cost a few samples, of which prowl warns. */
static inline void expect_silence(const char *said)
{
    cr_expect(!*said || (strstr(said, "samples were lost") && !strchr(said, '\n')[1]), "%s", said);
}

/* Attaches until the report matches a pattern. The file `left` then lists the program's /tmp. */
static inline void attach(const char *command, const char *options, const char *pattern)
{
    script(formatted(
        "%s >output 2>&1 & pid=$!\n"
        "await grep ready output\n"
        "child=$(< /proc/$pid/task/$pid/children) && pid=${child:-$pid}\n"
        "pid=${pid%% }\n"
        "prowl attach $pid -q --rate 1000 -o log.prowl & prowl=$!\n"
        "shows() { prowl report log.prowl --system %s >report 2>&1; grep -E '%s' report; }\n"
        "await shows; kill $prowl; wait $prowl\n"
        "ls -A /proc/$pid/root/tmp >left; cp output printed\n"
        "kill -KILL $pid; wait",
        command, options, pattern));
}

static inline void expect_split(const char *prefix)
{
    Answers tree = ask("log.prowl --view tree");
    double heavy = (double)answer(tree, formatted("%swork > %sheavy", prefix, prefix), "total");
    double light = (double)answer(tree, formatted("%swork > %slight", prefix, prefix), "total");

    cr_expect_float_eq(100 * heavy / (heavy + light), 75, 5, "heavy has %.0f of %.0f", heavy,
                       heavy + light);
}

/* That of heavy's loop. */
static inline void expect_hottest_line(const char *place)
{
    expect_contains(shell_ok("prowl report log.prowl --format quickfix --focus 'heavy$' --top 1"),
                    place);
}

/* The command with pids of its own, and in a /tmp of its own that holds the programs. */
static inline const char *in_container(const char *command)
{
    if (shell("unshare --fork --pid --mount-proc true").status != 0)
        skip_test("namespaces are not allowed here");
    shell_ok("cp " PROGRAMS "* .");
    return formatted("unshare --kill-child --pid --mount-proc sh -c "
                     "'mount -t tmpfs none /tmp && cp ?plit.* /tmp && cd /tmp && exec %s'",
                     command);
}

#endif
