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
