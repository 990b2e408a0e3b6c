#include "import/perf/syntax.h"
#include "samples.h"
#include "support/answers.h"
#include "util/memory.h"
#include "util/terms.h"

Test(perf_script, reads_samples_without_stacks)
{
    expect_answer(ask(SAMPLES "perf-no-stacks.txt --metric cpu-clock.samples"), "is_sku", "self",
                  3);
    expect_answer(ask(SAMPLES "perf-no-stacks.txt"), "render", "self", 250000);
}

Test(perf_script, takes_spaces_and_parentheses_in_every_name)
{
    Answers stats = ask(SAMPLES "perf-odd-names.txt --system");

    expect_answer(stats, "Queue::pop(int (*)(char), bool)", "self", 1000);
    expect_answer(stats, "main", "total", 4000);
    expect_answer(ask(SAMPLES "perf-odd-names.txt --thread 'Web Content 2'"), "draw", "self", 3000);
}

Test(perf_script, keeps_events_apart_and_idle_time_out)
{
    Answers cycles = ask(SAMPLES "two-events.perf.txt --view tree");

    expect_answer(cycles, "", "total", 400);
    expect_answer(cycles, "main > checkout > price", "self", 100);
    expect_answer(cycles, "main > retry > checkout", "self", 300);
    expect_answer(ask(SAMPLES "two-events.perf.txt --idle"), "", "total", 5400);
    expect_answer(ask(SAMPLES "two-events.perf.txt --metric instructions"), "read", "self", 70);
    expect_answer(ask(SAMPLES "two-events.perf.txt --time 0.9:"), "", "total", 300);
}

Test(perf_script, takes_spaces_for_tabs_and_crlf)
{
    shell_ok("expand " SAMPLES "two-events.perf.txt | sed 's/$/\\r/' > pasted");
    expect_answer(ask("pasted --view tree"), "main > retry > checkout", "self", 300);
}

Test(perf_script, finds_the_frame_after_a_tracepoints_fields)
{
    const char *path = scratch_text(
        "trace", "  dd 7 [000] 1.5: sched:sched_switch: prev_comm=dd prev_pid=7 ==> next_pid=0 "
                 "ffffffff81000010 __schedule+0x1 ([kernel.kallsyms])\n"
                 "  dd 7 [000] 1.6: PERF_RECORD_EXIT(7:7):(1:1)\n");
    Answers stats = ask("%s --system --metric sched:sched_switch", path);

    expect_answer(stats, "__schedule", "self", 1);
    expect_answer(stats, "", "total", 1);
}

Test(perf_script, takes_the_instruction_and_not_the_data_address)
{
    const char *path = scratch_text(
        "trace",
        "  dd 7 1.5: 1 faults:     7f38765dd2c0 table+0x0 (/a)     55945d6f616b fill (/a)\n"
        "  dd 7 1.6: 1 faults: fd: 0x03, count: 0x10     55945d6f616b fill (/a)\n"
        "  dd 7 1.7: 1 faults:      55945d6f616b fill (/a) =>     55945d6f6000 to (/a)\n");

    expect_answer(ask("%s", path), "fill", "self", 3);
}

Test(perf_script, reads_samples_with_few_fields_or_none)
{
    static const struct {
        const char *fields;
        int64_t period;
    } rows[] = {
        { "", 1 },
        { "dd ", 1 },
        { "    7 ", 1 },
        { "cycles: ", 1 },
        { "        30 ", 30 },
        { "        30 cycles: ", 30 },
        { "dd cycles: ", 1 },
        { "dd         30 ", 30 },
    };

    for (size_t i = 0; i < LENGTH(rows); i++) {
        const char *fields = rows[i].fields, *frame = "    55945d6f616b spin (/a)\n";
        const char *chain = formatted("%s\n\t%s\t            1000 main (/a)\n\n", fields, frame);
        const char *flat = formatted("%s %s", fields, frame);

        expect_answer(ask("%s --view tree", scratch_text("a", formatted("%s%s", chain, chain))),
                      "main > spin", "self", 2 * rows[i].period);
        expect_answer(ask("%s", scratch_text("b", formatted("%s%s", flat, flat))), "spin", "self",
                      2 * rows[i].period);
    }
}

Test(perf_script, takes_no_message_for_a_sample)
{
    Answers stats = ask("<(echo 'Warning: '; echo 'lost 12'; cat " SAMPLES "two-events.perf.txt)");

    expect_answer(stats, "", "total", 400);
    expect_contains(warnings_of(stats), "line 1 is not");
}

Test(perf_script, reads_source_lines)
{
    const char *path =
        scratch_text("trace", "dd 7 1.5: 3 cycles:\n\t10 spin+0x1 (/a)\n  /my a.c:9\n"
                              "\t20 main+0x1 (/a)\n  a[20]\n\n"
                              "dd 7 1.6: 1 cycles:  30 price+0x1 (/a)\n  /b.c:4\n");
    const char *places = shell_ok("prowl report %s --format quickfix", path);

    expect_contains(places, "/my a.c:9:");
    expect_contains(places, "/b.c:4:");
    cr_expect_str_eq(warnings_of(ask("%s", path)), "");
}

Test(perf_script, finds_the_module_of_a_function_inlined_on_a_source_line)
{
    const char *path = scratch_text("trace", "dd 7 1.5: 3 cycles:\n\t10 inner\n  a.c:1 (inlined)\n"
                                             "\t10 outer (/shop)\n  a.c:2\n");

    expect_contains(shell_ok("prowl report %s --format csv", path), "inner,shop,");
}

Test(perf_script, reads_headings_with_any_fields)
{
    static const struct {
        const char *line, *comm, *event;
        int64_t tid, time, period;
    } rows[] = {
        { "a b 7/8 [001] 2.5:         30 cycles:ppp: ", "a b", "cycles:ppp", 8, 2500000000, 30 },
        { "Gecko\t8 [007] 2.5:\t\t30 task-clock:u:", "Gecko", "task-clock:u", 8, 2500000000, 30 },
        { "kworker/0:1 8 K     2.5: cycles:", "kworker/0:1", "cycles", 8, 2500000000, -1 },
        { "worker 2     8 cycles: ", "worker 2", "cycles", 8, TIME_NONE, -1 },
        { "shop     8         30 cycles: ", "shop", "cycles", 8, TIME_NONE, 30 },
        { ":-1    -1 [002] 2.5: cpu-clock:", ":-1", "cpu-clock", -1, 2500000000, -1 },
        { "Job: one 8 2.5: ", "Job: one", "", 8, 2500000000, -1 },
    };

    for (size_t i = 0; i < LENGTH(rows); i++) {
        PerfHeading got;

        cr_assert(parse_perf_heading(slice_of(rows[i].line), &got), "%s", rows[i].line);
        cr_expect(slice_is(got.comm, rows[i].comm) && slice_is(got.event, rows[i].event) &&
                      got.tid == rows[i].tid && got.time == rows[i].time &&
                      got.period == rows[i].period,
                  "%s", rows[i].line);
    }
}

Test(perf_script, adds_up_a_hybrid_processors_kinds_of_core)
{
    expect_answer(ask(SAMPLES "hybrid-cpu.perf"), "solve", "self", 9000);
    expect_answer(ask(SAMPLES "hybrid-cpu.perf --metric cpu_atom/cycles/"), "", "total", 3100);
    expect_answer(
        ask("<(sed 's,cycles/,&P,' " SAMPLES "hybrid-cpu.perf) --metric cycles:P.samples"), "",
        "total", 4);
}

Test(perf_script, reads_pasted_text)
{
    Answers tree = ask("<(printf %%s \"$(sed 's/^\\s*//; s/\\s\\+/ /g' " SAMPLES
                       "two-events.perf.txt)\") --view tree");

    expect_answer(tree, "main > retry > checkout", "self", 300);
    cr_expect_str_eq(warnings_of(tree), "");
}

Test(perf_script, passes_over_fields_after_the_frame)
{
    expect_answer(ask(SAMPLES "with-instructions.perf"), "solve", "self", 500000);

    Answers stats = ask(
        "%s", scratch_text(
                  "trace",
                  "dd 7 1.5: 1 cycles:      55945d6f616b fill+0x1 (/a) ABI:2    AX:0x1 \n"
                  "dd 7 1.6: 1 cycles:      55945d6f616b fill (/a) 0x10/0x20/P/-/-/0  \n"
                  "dd 7 1.7: 1 cycles:      55945d6f616b fill (/a)        1f4a0b000 4K\n"
                  "dd 7 1.8: 1 cycles:\n\t10 fill (/a)\n ilen: 3 insn: 48 89 e5\n|12   fill(1);\n"
                  "dd 7 1.9: 1 cycles:\n\t10 fill (/a)\n       1f4a0b000 4K N/A\n"));
    expect_answer(stats, "fill", "self", 5);
    expect_answer(stats, "", "total", 5);
    cr_expect_not(has_row(stats, "4K N/A"));
    cr_expect_str_eq(warnings_of(stats), "");
}
