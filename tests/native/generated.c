/* Code that a program generates, and names in a perf map. */
#include <unistd.h>

#include "programs.h"
#include "symbols/perf_map.h"

static Answers record_compiler(const char *arguments)
{
    need_event("cpu-time");
    build("gcc -O1", "compiler.c");
    shell_ok("pid=$(prowl record -o log.prowl -- ./program %s) && rm /tmp/perf-$pid.map",
             arguments);
    return ask("log.prowl --view tree");
}

Test(generated, a_reused_address_is_named_by_what_was_there)
{
    Answers tree = record_compiler("");

    expect_cpu(tree, "run > first", 200);
    expect_cpu(tree, "run > second", 400);
}

Test(generated, a_name_that_comes_late_is_used)
{
    Answers tree = record_compiler("late");

    expect_cpu(tree, "run > first", 200);
    cr_expect_not(has_row(tree, "[compiled code]"));
}

static const char *name_at(const GeneratedCode *code, uint64_t address, int64_t time)
{
    const CodeBody *body = generated_find(code, address, time);

    return body ? body->symbol : "none";
}

Test(generated, bodies_have_lifetimes)
{
    GeneratedCode code = { 0 };

    generated_add(&code, 0x1ff0, 0x20, 200, slice_of("later"));
    generated_add(&code, 0x1000, 0x1000000, 100, slice_of("large"));
    cr_expect_str_eq(name_at(&code, 0x2000, 50), "large");
    cr_expect_str_eq(name_at(&code, 0x2000, 199), "large");
    cr_expect_str_eq(name_at(&code, 0x2000, 200), "later");
    cr_expect_str_eq(name_at(&code, 0x2010, 200), "large");
    generated_find(&code, 0x2000, 200)->until = 300;
    cr_expect_str_eq(name_at(&code, 0x2000, 299), "later");
    cr_expect_str_eq(name_at(&code, 0x2000, 300), "none");
    generated_free(&code);
}

Test(generated, a_perf_map_is_read_as_it_grows)
{
    PerfMap map = { .pid = getpid() };
    GeneratedCode code = { 0 };

    shell_ok("printf '1000 20 A:Old (int)\\nnonsense\\n2000 10 B:Ha' > /tmp/perf-%d.map", map.pid);
    perf_map_read(&map, &code);
    cr_expect_str_eq(name_at(&code, 0x101f, INT64_MAX), "A:Old (int)");
    cr_expect_str_eq(name_at(&code, 0x1020, INT64_MAX), "none");
    cr_expect_str_eq(name_at(&code, 0x2000, INT64_MAX), "none");
    shell_ok("map=/tmp/perf-%d.map; printf 'lf ()\\n0x1000 0x8 A:New ()\\n' >> $map; rm $map",
             map.pid);
    perf_map_read(&map, &code);
    cr_expect_str_eq(name_at(&code, 0x2000, INT64_MAX), "B:Half ()");
    cr_expect_str_eq(name_at(&code, 0x1000, INT64_MAX), "A:New ()");
    perf_map_close(&map);
    generated_free(&code);
}

Test(generated, the_map_of_an_earlier_process_is_not_used)
{
    PerfMap map = { .pid = getpid() };
    GeneratedCode code = { 0 };

    shell_ok("map=/tmp/perf-%d.map; echo '1000 20 stale' > $map; touch -d yesterday $map", map.pid);
    perf_map_read(&map, &code);
    shell_ok("rm /tmp/perf-%d.map", map.pid);
    cr_expect_eq(code.bodies.count, 0);
}
