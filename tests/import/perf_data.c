/* Real recordings, against perf's own report. */
#include "support/answers.h"
#include "support/screen.h"

#define PROGRAM " -- ./orders 1000000"

static void build_orders(const char *flags)
{
    need_program("perf");
    shell_ok("gcc -g %s \"$SOURCE\"/tests/import/programs/orders.c -o orders", flags);
    if (shell("perf record -q -N -e cpu-clock:u -o trial true").status)
        skip_test("perf may not record here");
}

static int64_t perfs_own(const char *file, const char *field, const char *symbol)
{
    int64_t count =
        atoll(shell_ok("perf report -i %s --stdio --no-children -g none --no-inline "
                       "-F %s,sym 2>/dev/null | awk '/^ +[0-9]/ && $NF ~ /^%s$/ { sum += $1 } "
                       "END { printf \"%%.0f\", sum }'",
                       file, field, symbol));

    cr_expect_gt(count, 0);
    return count;
}

static void expect_same_as_perf(const char *file)
{
    Answers samples = ask("%s --system --metric cpu-clock:u.samples", file);

    expect_answer(samples, "spin", "self", perfs_own(file, "sample", "spin"));
    expect_answer(samples, "", "total", perfs_own(file, "sample", ".*"));
    expect_answer(ask("%s --system", file), "spin", "self", perfs_own(file, "period", "spin"));
    cr_expect_geq(answer(samples, "main", "total"), answer(samples, "spin", "total") * 9 / 10);
}

Test(perf_data, frame_pointers_from_a_file_gzip_and_text)
{
    build_orders("-O0");
    shell_ok("perf record -q -N -g -e cpu-clock:u -F 2000 -o data" PROGRAM);
    expect_same_as_perf("data");

    int64_t samples = perfs_own("data", "sample", "spin");

    expect_answer(ask("<(gzip < data) --metric cpu-clock:u.samples"), "spin", "self", samples);
    expect_answer(ask("<(perf script -i data -F comm,tid,ip,sym)"), "spin", "self", samples);
    expect_answer(ask("data --process orders --metric cpu-clock:u.samples"), "spin", "self",
                  samples);
    expect_contains(shell_ok("PATH=/nowhere %s report data --format quickfix", prowl_program()),
                    "orders.c:");
}

Test(perf_data, dwarf_stacks_compressed_piped_and_in_a_folder)
{
    static const char *const ways[] = { "-o data", "-z -o data", "-o - >data",
                                        "--threads -o data" };

    build_orders("-O1 -fno-inline -fomit-frame-pointer");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        shell_ok(
            "rm -rf data; perf record -q -N --call-graph dwarf -e cpu-clock:u -F 1000 %s" PROGRAM,
            ways[i]);
        expect_same_as_perf("data");
    }
}

/* The records are several times what prowl may hold. */
Test(perf_data, holds_only_a_few_rounds_of_records)
{
    static const char *const ways[] = { "-o data", "-z -o data", "-o - >data",
                                        "--threads -o data" };

    build_orders("-O1 -fno-inline");
    scratch_text("deep.c", "#include <time.h>\n"
                           "int main(void) { volatile char room[65000]; while (clock() < 400000)\n"
                           "    for (int i = 0; i < 65000; i++) room[i] = 0; }\n");
    shell_ok("gcc deep.c -o deep");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        shell_ok("rm -rf data; perf record -q -N --call-graph dwarf,65000 -e cpu-clock:u -F 4000 "
                 "%s -- ./deep",
                 ways[i]);
        /* The real program, since a sanitizer keeps what is freed. The file is twice the limit. */
        shell_ok("'%s' export data --max-memory 48M -o saved.prowl", plain_prowl_program());
        expect_answer(ask("saved.prowl --system --metric cpu-clock:u.samples"), "", "total",
                      perfs_own("data", "sample", ".*"));
    }
}

/* A sample has no name unless it is taken after its process's mapping, on whichever processor. */
Test(perf_data, records_of_many_processes_come_in_order)
{
    static const char *const ways[] = { "", "-z", "--threads" };

    build_orders("-O0");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        shell_ok("rm -rf data; perf record -q -N -g -m 16 -e cpu-clock:u -F 10000 %s -o data -- "
                 "sh -c 'seq 60 | xargs -P3 -I. ./orders 20000' >/dev/null",
                 ways[i]);
        expect_answer(ask("data --system --metric cpu-clock:u.samples"), "spin", "self",
                      perfs_own("data", "sample", "spin"));
    }
    cr_expect_gt(answer(ask("data --view processes"), "orders", "start"), 0);
}

Test(perf_data, each_event_has_its_own_weights)
{
    build_orders("-O0");
    shell_ok(
        "perf record -q -N -e cpu-clock/period=500000/u -e page-faults/period=3/u -o data" PROGRAM);

    int64_t faults = atoll(shell_ok("perf script -i data -F event | grep -c page-faults"));

    cr_expect_gt(faults, 0);
    expect_answer(ask("data --system --metric page-faults/period=3/u"), "", "total", 3 * faults);
}

Test(perf_data, tracepoints_and_the_kernel_have_their_names)
{
    build_orders("-O0");
    if (shell("perf record -q -N -g -e sched:sched_stat_runtime -o data" PROGRAM).status)
        skip_test("perf may not trace the kernel here");

    Answers calls = ask("data --system --metric sched:sched_stat_runtime");
    const char *hottest =
        shell_ok("perf script -i data -G -F ip,sym | awk '{ print $2; exit }' | tr -d '\\n'");

    expect_answer(calls, "", "total", perfs_own("data", "period", ".*"));
    cr_expect(has_row(calls, hottest), "no row %s", hottest);
}

Test(perf_data, a_changed_binary_gives_no_names_unless_perf_has_kept_it)
{
    build_orders("-O0");
    shell_ok("HOME=$PWD perf record -q -e cpu-clock:u -o data" PROGRAM);
    build_orders("-O1");
    expect_contains(shell_ok("HOME=$PWD prowl report data"), "spin");

    Result result = shell("HOME=/nowhere prowl report data");

    expect_lacks(result.out, "spin");
    expect_contains(result.err, "orders is missing or has changed");
}

/* Without the program, DWARF stacks cannot be unwound, so naming them afterwards would not do. */
Test(perf_data, takes_a_missing_program_from_symbols_and_from_the_key)
{
    build_orders("-O0");
    shell_ok("perf record -q -N --call-graph dwarf -e cpu-clock:u -F 500 -o data" PROGRAM);

    int64_t in_main = answer(ask("data"), "main", "total");

    shell_ok("mkdir sent && objcopy --only-keep-debug orders sent/a.debug && "
             "strip orders -o sent/b && rm orders");

    Answers named = ask("data --symbols sent");

    expect_answer(named, "main", "total", in_main);
    cr_expect_str_eq(warnings_of(named), "");
    expect_contains(shell_ok("prowl report data --symbols sent --view instructions --of spin"),
                    "ret");

    Screen *screen = screen_browse(80, 24, "data");

    wait_for(screen, "orders is missing");
    screen_type(screen, "Ysent\r");
    wait_for(screen, "spin");
    screen_quit(screen);
}

Test(perf_data, says_what_is_wrong)
{
    scratch_text("data", "PERFILE2 and no more");
    expect_contains(shell("prowl report data").err, "data: it ends within perf's header");
    scratch_text("swapped", "2ELIFREP and no more");
    expect_contains(shell("PATH=/nowhere %s report swapped", prowl_program()).err, "linux-perf");
    build_orders("-O0");
    shell_ok("perf record -q -N -e cpu-clock:u -F 2000 -o whole" PROGRAM
             "; head -c 3000 whole >cut");
    expect_contains(shell("prowl report cut").err, "cut short");
}

Test(perf_data, compiled_code_is_named_from_a_jitdump_or_a_map)
{
    static const char *const flags[] = { "--perf-prof", "--perf-basic-prof" };

    need_program("node");
    build_orders("-O0");
    scratch_text("busy.js", "function grind() { let x = 1; for (let i = 0; i < 2e8; i++) x = x * 3 "
                            "+ i | 0; return x; }\n"
                            "grind(); console.log(process.pid);\n");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        expect_contains(
            shell_ok("pid=$(perf record -q -N -k mono -e cpu-clock:u -o data -- node %s busy.js); "
                     "prowl report data --system --top 1; rm -f /tmp/perf-$pid.map",
                     flags[i]),
            "grind");
}
