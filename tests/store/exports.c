#include "export/export.h"
#include "support/answers.h"

#define CYCLES "$SOURCE/tests/store/files/cycles.csv --clock-hz 100000000"
#define SHOP "$SOURCE/samples/shop/calls.mlpd.gz"

/* Name, self and total of each row, in an order that ties cannot change. */
static const char *figures(const char *file, const char *view)
{
    return shell_ok(
        "prowl report %s --system --idle --view %s --format json | python3 -c '"
        "import json, sys\n"
        "for row in sorted((r[\"name\"], r.get(\"depth\", 0), r[\"self\"], r[\"total\"])"
        " for r in json.load(sys.stdin)[\"rows\"] if r[\"total\"]): print(row)'",
        file, view);
}

static void expect_round_trip(const char *file, const char *format, const char *view)
{
    const char *wanted = figures(file, view);

    shell_ok("prowl export %s --to %s -o exported", file, format);
    cr_assert_str_not_empty(wanted);
    cr_expect_str_eq(figures("exported", view), wanted, "%s differs as %s", file, format);
}

Test(exports, stacks_come_back_with_the_same_numbers)
{
    static const char *const formats[] = { "prowl", "folded", "speedscope", "pprof" };

    need_program("python3");
    for (size_t i = 0; i < LENGTH(formats); i++) {
        expect_round_trip(CYCLES, formats[i], "tree");
        expect_round_trip("$SOURCE/samples/shop/sample.mlpd.gz", formats[i], "tree");
    }
}

Test(exports, callgrind_comes_back_with_the_same_numbers)
{
    need_program("python3");
    scratch_text("recursive", "main;a;b;a;b;leaf 7\nmain;a;a;a 5\nmain;b;leaf 3\nmain 1\n");
    expect_round_trip("recursive", "callgrind", "stats");
    cr_expect_not(has_field(ask("exported"), "leaf", "calls"));
    shell_ok("mv exported edges");
    expect_round_trip("edges", "callgrind", "stats");
    expect_round_trip(CYCLES, "callgrind", "stats");
    expect_answer(ask("exported"), "read_adc", "calls", 2);
}

Test(exports, chrome_keeps_the_nesting_of_calls_that_take_no_time)
{
    need_program("python3");
    expect_round_trip(CYCLES, "chrome", "tree");
    scratch_text("ties", "0,E,a,1\n0,X,a,1\n0,E,b,1\n0,E,c,1\n0,E,i,2\n5,X,c,1\n5,E,d,1\n5,X,d,"
                         "1\n5,X,b,1\n9,X,i,2\n");
    cr_expect_str_eq(shell_ok("prowl export ties --to chrome | python3 -c 'import json, sys\n"
                              "print(*(e[\"ph\"] + e[\"name\"] for e in "
                              "json.load(sys.stdin)[\"traceEvents\"] if \"ts\" in e))'"),
                     "Ba Ea Bb Bc Ec Bd Ed Eb Bi Ei\n");
}

Test(exports, pprof_keeps_threads_classes_and_every_metric)
{
    shell_ok("prowl export " SHOP " --to pprof -o shop.pb.gz && gzip -t shop.pb.gz");

    static const char *const questions[][3] = {
        { "--view allocations", "System.String", "total" },
        { "--view allocations", "System.String", "objects" },
        { "--system", "Shop.Validator:IsSku (string)", "calls" },
    };
    for (size_t i = 0; i < LENGTH(questions); i++) {
        int64_t wanted = answer(ask(SHOP " %s", questions[i][0]), questions[i][1], questions[i][2]);

        cr_expect_gt(wanted, 0);
        expect_answer(ask("shop.pb.gz %s", questions[i][0]), questions[i][1], questions[i][2],
                      wanted);
    }
}

Test(exports, pprof_keeps_fractions)
{
    cr_expect_str_eq(
        shell_ok("echo 'main 1.25' | prowl export - --to pprof | prowl export - --to folded"),
        "main 1.25\n");
}

Test(exports, options_narrow_an_export)
{
    cr_expect_str_eq(shell_ok("prowl export " CYCLES " --to folded --focus filter | sort"),
                     "filter 9000\nfilter;read_adc 1000\n");
    cr_expect_str_eq(shell_ok("prowl export " CYCLES " --to folded --metric calls | grep -c ' 1$'"),
                     "4\n");
}

Test(exports, callgrind_annotate_agrees)
{
    need_program("callgrind_annotate");

    Result result =
        shell("prowl export " CYCLES " --to callgrind -o out && callgrind_annotate --inclusive=yes "
              "--threshold=100 --show-percs=no out | tr -s ' '");
    cr_expect_str_empty(result.err);
    expect_contains(result.out, "16,000 PROGRAM TOTALS");
    expect_contains(result.out, "10,000 ???:filter");
    expect_contains(result.out, "4,000 ???:read_adc");
}

static const char *annotated_totals(const char *file)
{
    return shell_ok("prowl export %s --to callgrind -o out && callgrind_annotate --inclusive=yes "
                    "--threshold=100 --auto=no out 2>&1 | tr -s ' '",
                    file);
}

static void expect_within_the_whole(const char *report)
{
    for (const char *at = report; (at = strchr(at, '(')); at++)
        cr_expect_leq(strtod(at + 1, NULL), 100, "%s", report);
}

Test(exports, recursion_stays_within_the_whole_in_callgrind_annotate)
{
    need_program("callgrind_annotate");
    scratch_text("stacks", "main;a;a;a;a;a 50\nmain;b;c;b;c;b;c;b 40\nb 10\n");
    scratch_text(
        "edges",
        "events: Ir\nfn=main\ncfn=a\ncalls=1 1\n1 90\nfn=a\n1 90\ncfn=a\ncalls=9 1\n1 400\n");
    scratch_text("namesakes", "x 1 1.0: 5 cycles:\n\t1 [unknown] (/a)\n\t2 [unknown] (/b)\n\t3 "
                              "[unknown] (/c)\n\t4 main (/a)\n");
    expect_contains(annotated_totals("stacks"), "50 (50.00%) ???:b [");
    expect_contains(annotated_totals("edges"), "90 (100.0%) ???:a [");
    expect_within_the_whole(annotated_totals("stacks"));
    expect_within_the_whole(annotated_totals("edges"));
    expect_answer(ask("out"), "a", "calls", 10);
    expect_answer(ask("out --view callers --of a"), "main", "total", 90);
    expect_within_the_whole(annotated_totals("namesakes"));
    expect_answer(ask("out --system"), "[unknown]", "total", 15);
}

Test(exports, go_compares_and_merges_a_pprof_with_its_original)
{
    need_program("go");
    shell_ok("go build -o shop $SOURCE/tests/store/programs/profiles.go && ./shop");
    for (int i = 0; i < 2; i++) {
        const char *original = i ? "cpu.pb.gz" : "heap.pb.gz";

        shell_ok("prowl export %s --to prowl | prowl export - --to pprof -o ours", original);
        expect_contains(
            shell_ok("go tool pprof -top -lines -diff_base %s ours | tail -1", original), "flat%");
        cr_expect_str_eq(
            shell_ok("go tool pprof -top -lines ours %s | grep -v '^Time\\|^Duration'", original),
            shell_ok("go tool pprof -top -lines %s %s | grep -v '^Time\\|^Duration'", original,
                     original));
        cr_expect_str_eq(shell_ok("go tool pprof -tags ours | sort"),
                         shell_ok("go tool pprof -tags %s | sort", original));
        expect_contains(shell_ok("go tool pprof -tags ours"), i ? "/checkout" : "bytes");
    }
    expect_contains(
        shell_ok("prowl export heap.pb.gz --to pprof -o ours && go tool pprof -top ours"),
        "main.inlined (inline)");
}

Test(exports, pprof_has_the_program_as_its_first_mapping)
{
    need_program("go");
    scratch_text("perf", "x 1 1.0: 5 cycles:\n\t1 run (/usr/bin/sh)\n\n"
                         "x 1 1.1: 5 cycles:\n\t1 read ([kernel.kallsyms])\n\t2 load "
                         "(/opt/shop)\n\t3 main (/opt/shop)\n");
    expect_contains(shell_ok("prowl export perf --to pprof -o ours && go tool pprof -top ours"),
                    "File: shop");
}

Test(exports, waveforms_have_names_of_their_own)
{
    need_program("vcd2fst");
    scratch_text("trace",
                 "0,E,operator+,a.1\n1,E,operator-,a.1\n2,E,operator+,a-1\n3,X,operator+,a.1\n");
    cr_expect_str_eq(shell_ok("prowl export trace --to vcd -o out.vcd && vcd2fst out.vcd out.fst "
                              ">&2 && fst2vcd out.fst | "
                              "awk '$1 == \"$scope\" && $3 != \"functions\" { print $3 } $2 == "
                              "\"wire\" { print $5 }'"),
                     "a_1\noperator\noperator__2\na_1__2\noperator\n");
}

Test(exports, gtkwave_reads_the_waveforms)
{
    need_program("vcd2fst");

    const char *dump =
        shell_ok("prowl export " CYCLES
                 " --to vcd -o out.vcd && vcd2fst out.vcd out.fst >&2 && fst2vcd out.fst | "
                 "awk '$5 == \"read_adc\" { id = $4 } /^#/ { now = $0 } $0 == 1 id || $0 == 0 id { "
                 "printf \"%%s=%%s \", now, substr($0, 1, 1) }'");
    cr_expect_str_eq(dump, "#0=0 #1000=1 #4000=0 #5500=1 #6500=0 ");
}

Test(exports, waveforms_tell_apart_names_that_are_not_ascii)
{
    scratch_text("trace", "0,E,入力\n1,X,入力\n2,E,größe\n3,X,größe\n");
    cr_expect_str_eq(shell_ok("prowl export trace --to vcd | awk '$2 == \"wire\" { print $5 }'"),
                     "u5165u529B\ngru00F6u00DFe\n");
}

Test(exports, graphviz_draws_costs_on_nodes_and_edges)
{
    need_program("dot");

    const char *plain = shell_ok("prowl export " CYCLES " --to dot | dot -Tplain");
    expect_contains(plain, "filter\\n10.0 µs (62.5%)\\nself 9.00 µs");
    expect_contains(plain, "\" 3.00 µs");
    cr_expect_str_eq(shell_ok("(echo 'main;big 1000'; echo 'main;tiny 1') | prowl export - --to "
                              "dot | dot -Tplain | grep -c ^node"),
                     "2\n");
}

Test(exports, a_flame_graph_is_to_scale)
{
    need_program("xmllint");
    shell_ok("(echo 'main;wide 3'; echo 'main;narrow 1') | prowl export - --to svg -o out.svg");
    expect_contains(
        shell_ok("xmllint --xpath '//*[local-name()=\"text\"][.=\"narrow\"]/../*[2]' out.svg"),
        "x=\"895\" y=\"52\" width=\"294.5\"");
}

Test(exports, odd_names_stay_text)
{
    static const char *const checks[][2] = {
        { "folded", "grep -c ' [0-9]*$' out" },
        { "speedscope", "python3 -m json.tool out" },
        { "chrome", "python3 -m json.tool out" },
        { "callgrind", "callgrind_annotate out" },
        { "dot", "dot -Tsvg out" },
        { "svg", "xmllint out" },
        { "vcd", "vcd2fst out out.fst" },
    };

    scratch_text("odd", "cycles\tevent\tfunction\n0\tE\t#a;b\n1\tE\t<script>&amp\\\n2\tE\t$end "
                        "\033]0;\"x\"\a\xff\n9\tX\t#a;b\n");
    for (size_t i = 0; i < LENGTH(checks); i++) {
        Slice program = slice_of(checks[i][1]), word = take_word(&program);

        need_program(formatted("%.*s", SLICE_SHOWN(word)));

        Result result =
            shell("prowl export odd --to %s -o out 2>/dev/null && %s", checks[i][0], checks[i][1]);
        cr_expect(result.status == 0 && !result.err[0], "%s: %s", checks[i][0], result.err);
        cr_expect_null(strpbrk(file_content(scratch_file("out")).data, "\033\a\xff"), "%s",
                       checks[i][0]);
    }
    shell_ok("prowl export odd --to folded -o out");
    expect_answer(ask("out"), "", "total", 9);
}

Test(exports, what_a_format_cannot_hold_is_refused)
{
    scratch_text("sums", "main;gain 5\nmain;loss -2\n");
    expect_contains(shell("prowl export sums --to vcd").err, "needs single entries and exits");
    expect_contains(shell("prowl export sums --to speedscope").err, "negative costs");
    expect_contains(shell("prowl export sums --to callgrind").err, "negative costs");
}

Test(exports, a_full_disk_is_an_error)
{
    for (const Exporter *exporter = exporters; exporter->name; exporter++) {
        Result result = shell("prowl export " CYCLES " --to %s -o /dev/full", exporter->name);

        cr_expect_eq(result.status, 1, "%s", exporter->name);
        expect_contains(result.err, "No space left");
    }
}
