#include "programs.h"

#include <unistd.h>

#include "record/perf/events.h"

void build(const char *compiler, const char *source)
{
    need_program(formatted("%.*s", (int)strcspn(compiler, " "), compiler));
    shell_ok("%s -g -pthread " PROGRAMS "%s -o program", compiler, source);
}

void build_plugins(const char *flags)
{
    shell_ok("for name in one two; do gcc -O2 -g %s -shared -fPIC -DWORKER=in_$name " PROGRAMS
             "plugin.c -o lib$name.so || exit; done",
             flags);
}

const char *deny_perf(void)
{
    shell_ok("gcc " PROGRAMS "deny_perf.c -o deny_perf");
    return "./deny_perf";
}

const char *drop_privileges(void)
{
    const char *prefix = geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all" : "";

    if (shell("%s prowl events | grep 'cpu-time.*on a processor'", prefix).status != 0)
        skip_test("only root may have perf events");
    return prefix;
}

void need_event(const char *name)
{
    EventChoice choice;
    Error why_not;

    if (!event_choose(name, &choice, &why_not))
        skip_test(formatted("%s: %s", name, why_not.message));
}

const char *record(const char *arguments)
{
    return shell_ok("prowl record -o log.prowl %s 2>&1 >/dev/null", arguments);
}

void expect_calls_of_family(const char *flags, const char *raiser)
{
    build(formatted("gcc -O2 %s", flags), "family.c");
    build_plugins(flags);
    record("--mode calls -- ./program");

    Answers tree = ask("log.prowl --view tree");

    expect_answer(tree, "main", "calls", 2);
    expect_answer(tree, "run_thread > in_thread", "calls", 1);
    expect_answer(tree, "main > before_fork", "calls", 1);
    expect_answer(tree, "main > in_fork", "calls", 1);
    expect_answer(tree, formatted("%s > on_signal", raiser), "calls", 1);
    expect_answer(tree, "plugin_run > in_one", "calls", 1);
    expect_answer(tree, "plugin_run > in_two", "calls", 1);

    record("--mode calls --only libtwo -- ./program");
    tree = ask("log.prowl --view tree");
    expect_answer(tree, "plugin_run > in_two", "calls", 1);
    cr_expect_not(has_row(tree, "in_one"));
    cr_expect_not(has_row(tree, "main"));
}
