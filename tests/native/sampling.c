#include <stdio.h>

#include "programs.h"
#include "util/memory.h"

static void expect_whole_family(const char *prefix)
{
    static const char *const calls[] = {
        "run_thread > in_thread", "main > before_fork",  "main > in_fork",
        "plugin_run > in_one",    "plugin_run > in_two", "on_signal > in_handler",
        "main > after_exec",
    };

    build("gcc -O1", "family.c");
    build_plugins("");
    shell_ok("%s prowl record --rate 1000 -o log.prowl -- ./program", prefix);
    shell_ok("rm program lib*.so");

    Answers tree = ask("log.prowl --view tree");

    for (size_t i = 0; i < LENGTH(calls); i++)
        expect_cpu(tree, calls[i], 60);
    cr_expect(has_row(tree, "main > raise"));
    cr_expect_not(has_row(tree, "[incomplete stack] > in_handler"));
    expect_cpu(ask("log.prowl --thread helper"), "", 60);
}

Test(sampling, follows_threads_forks_libraries_signals_and_execs)
{
    need_event("cpu-time");
    expect_whole_family("");
}

Test(sampling, needs_no_privileges)
{
    expect_whole_family(drop_privileges());
    expect_lacks(warnings_of(ask("log.prowl")), "timer");
}

Test(sampling, so_does_the_timer)
{
    expect_whole_family(deny_perf());
}

static void expect_agreement_with_perf(const char *name, const char *arguments)
{
    int by_perf = 0, by_prowl = 0;

    need_event("cpu-time");
    need_program("perf");
    need_program(name);
    shell_ok("seq 400000 | shuf --random-source=<(seq 999999) > input");
    /* Unless perf asks for build ids as prowl does, the kernel sends it mislabelled mappings. */
    shell_ok("perf record -q -N --buildid-mmap -m 32 -e cpu-clock:u -F 1999 -g --user-callchains "
             "-o perf.data -- "
             "prowl record --rate 2000 -o log.prowl -- %s %s > output",
             name, arguments);

    Answers stats = ask("log.prowl --system");

    cr_expect_leq(answer_or_zero(stats, "[incomplete stack]", "total") * 100,
                  answer(stats, "", "total"));

    const char *verdict =
        shell_ok("perf script --comms %s -F ip,sym,dso --no-inline --max-stack 1 > theirs && "
                 "prowl report log.prowl --system --format json > ours && python3 " PROGRAMS
                 "versus_perf.py theirs ours",
                 name);

    cr_assert_eq(sscanf(verdict, "%*s %d %d", &by_perf, &by_prowl), 2);
    cr_expect(by_prowl > 0 && abs(by_perf - by_prowl) <= 10, "%s", verdict);
}

Test(sampling, perf_data_from_beside_prowl_has_names)
{
    need_event("cpu-time");
    need_program("perf");
    build("gcc -O1", "kernel_work.c");
    shell_ok("perf record -q -B -m 32 -e cpu-clock:u -F 999 -g -o perf.data -- "
             "prowl record -o log.prowl -- ./program");
    cr_expect_gt(answer(ask("perf.data --process program"), "compute", "total"), 0);
}

Test(sampling, stock_gzip)
{
    expect_agreement_with_perf("gzip", "-c input");
}

Test(sampling, stock_perl)
{
    expect_agreement_with_perf("perl",
                               "-e 'sub f { $_[0] < 2 or f($_[0] - 1) + f($_[0] - 2) } f(29)'");
}

Test(sampling, stock_xz_with_threads)
{
    expect_agreement_with_perf("xz", "-T2 -4 --block-size=700000 -c input");
}

Test(sampling, lost_samples_are_counted)
{
    need_event("cpu-time");
    build("gcc -O2", "phases.c");

    /* While prowl is stopped, nothing empties the kernel's buffers. */
    Result run = shell(DRIVE "start prowl record --rate 10000 -o log.prowl -- ./program\n"
                             "kill -STOP $pid; turn; turn; turn; kill -CONT $pid; finish");

    expect_contains(run.err, "samples were lost");
    expect_contains(warnings_of(ask("log.prowl")), "samples were lost");
}

Test(sampling, the_rate_changes_no_answer)
{
    need_event("cpu-time");
    build("gcc -O1", "child.c");
    for (int rate = 250; rate <= 4000; rate *= 4) {
        record(formatted("--rate %d -- ./program", rate));
        expect_cpu(ask("log.prowl"), "in_child", 100);
        expect_answer(ask("log.prowl --metric samples"), "in_child", "total",
                      answer(ask("log.prowl --metric cpu"), "in_child", "total") /
                          (1000000000 / rate));
    }
}
