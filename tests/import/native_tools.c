/* Real recordings of heaptrack, Massif, gperftools and jemalloc, against each tool's own report. */
#include "samples.h"
#include "support/answers.h"

static void record(const char *reporter, const char *command)
{
    need_program(reporter);
    shell_ok("gcc -g -O0 " PROGRAMS "blocks.c -o blocks && %s ./blocks", command);
}

static int64_t figure_from(const char *command)
{
    int64_t figure = strtoll(shell_ok("%s", command), NULL, 10);

    cr_assert_gt(figure, 0, "no figure from %s", command);
    return figure;
}

Test(heaptrack, agrees_with_heaptrack_print)
{
    static const char *const costs[][2] = { { "allocations", "objects" },
                                            { "leaked", "live" },
                                            { "peak", "peak" } };

    record("heaptrack_print", "heaptrack -o run");
    for (size_t i = 0; i < 3; i++) {
        shell_ok("heaptrack_print run.zst --disable-builtin-suppressions "
                 "--flamegraph-cost-type %s -F stacks",
                 costs[i][0]);
        expect_answer(ask("run.zst --metric %s", costs[i][1]), "", "total",
                      figure_from("awk '{ sum += $NF } END { print sum }' stacks"));
    }
    expect_answer(ask("run.zst"), "churn", "self", 500 * 64);
    expect_answer(ask("run.zst --metric live --view tree"), "leak > grab", "self", 1000000);

    Answers peak = ask("<(zstd -dc run.zst | gzip) --metric peak");
    expect_answer(peak, "main", "total", 5000000);
    expect_answer(peak, "swell", "self", 4000000);
    cr_expect_str_eq(warnings_of(peak), "");
}

Test(heaptrack, charges_and_places_a_leak_as_prowls_own_recording_does)
{
    need_program("heaptrack");
    scratch_text("leak.cpp", "#include <vector>\nvoid *volatile kept;\n"
                             "__attribute__((noinline)) void handle() {\n"
                             "    std::vector<char> scratch(5000, 1); kept = scratch.data();\n"
                             "    kept = new std::vector<int>(250);\n}\n"
                             "int main() { for (int i = 0; i < 1000; i++) handle(); }\n");
    shell_ok("g++ -O2 -g leak.cpp -o leak && heaptrack -o run ./leak && "
             "prowl record --mode alloc -o own.prowl -- ./leak");

    static const char *const files[] = { "run.zst", "own.prowl" };

    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        expect_answer(ask("%s --metric live", files[i]), "handle()", "self", 1024000);
        expect_contains(shell_ok("prowl report %s --view summary", files[i]),
                        "not freed was allocated in handle (leak.cpp:5)");
    }
}

Test(heaptrack, says_when_a_file_is_cut_or_raw)
{
    shell_ok(
        "printf 'v 10400 3\\nX sh -c a\\nif b\\nI 1 1\\na 10 0\\n+ 0\\n+ 0\\n' | zstd > whole");
    expect_answer(ask("<(cat whole whole)"), "", "total", 64);
    cr_expect_str_eq(warnings_of(ask("whole")), "");
    expect_contains(warnings_of(ask("<(head -c -2 whole)")), "zstd stream is cut short");
    expect_contains(shell("printf 'v 10400 3\\nx 1 a\\n' | prowl report -").err, "--raw");
}

Test(massif, agrees_with_ms_print)
{
    record("ms_print", "valgrind -q --tool=massif --time-unit=ms --massif-out-file=run");

    Answers tree = ask("run --view tree");
    expect_answer(tree, "main > swell", "self",
                  figure_from("ms_print run | sed -n 's/.*(\\(.*\\)B).*swell.*/\\1/p' | tr -d ,"));
    expect_answer(tree, "", "total", 5000000);
    expect_answer(tree, "leak > grab", "self", 1000000);
    cr_expect_str_eq(warnings_of(tree), "");
    cr_expect(has_row(ask("run --view events"), "heap"));
    expect_contains(warnings_of(ask("<(sed /swell/q run)")), "ends within a tree");
}

Test(gperftools, cpu_agrees_with_pprof)
{
    record("google-pprof", "CPUPROFILE=run LD_PRELOAD=libprofiler.so.0");

    int64_t spun =
        figure_from("google-pprof --text blocks run | awk '$6 == \"spin\" { print $4 }'");
    expect_answer(ask("run --metric samples --view tree"), "main > spin", "total", spun);
    expect_answer(ask("run"), "spin", "total", spun * 10000000);
}

Test(gperftools, heap_agrees_with_pprof)
{
    record("google-pprof", "HEAPPROFILE=run LD_PRELOAD=libtcmalloc.so.4");
    expect_answer(
        ask("run.0001.heap"), "", "total",
        figure_from(
            "google-pprof --text --show_bytes blocks run.0001.heap | sed -n 's/Total://p'"));
    expect_answer(ask("run.0001.heap --view tree"), "leak > grab", "self", 1000000);
    expect_answer(ask("run.0001.heap --metric objects"), "churn", "self", 500);
}

Test(gperftools, takes_no_names_from_another_build_however_old)
{
    static const char *const changes[] = { "-O1", "-O0 -fstack-protector-all",
                                           "-O0 -fpatchable-function-entry=3", "-O0 -static" };

    record("google-pprof", "HEAPPROFILE=run LD_PRELOAD=libtcmalloc.so.4");
    shell_ok("cp blocks kept");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        shell_ok("gcc -g %s " PROGRAMS "blocks.c -o other && cat other > blocks && "
                 "touch -d '1 hour ago' blocks",
                 changes[i]);

        Answers stats = ask("run.0001.heap");
        cr_expect_not(has_row(stats, "main"), "%s", changes[i]);
        expect_contains(warnings_of(stats), "--elf");
    }
    expect_answer(ask("run.0001.heap --elf kept"), "leak", "total", 1000000);
    expect_contains(warnings_of(ask("run.0001.heap --elf other")), "does not fit");
}

Test(gperftools, takes_names_from_a_newer_copy_of_the_same_build)
{
    record("google-pprof", "CPUPROFILE=run LD_PRELOAD=libprofiler.so.0");
    shell_ok("cp blocks copy && mv copy blocks && touch -d '1 hour' blocks");

    Answers stats = ask("run");
    cr_expect(has_row(stats, "spin"));
    cr_expect_str_eq(warnings_of(stats), "");
}

Test(jemalloc, scales_its_samples_as_jeprof_does)
{
    record("jeprof", "MALLOC_CONF=prof:true,prof_final:true,prof_accum:true,lg_prof_sample:10 "
                     "LD_PRELOAD=libjemalloc.so.2");

    int64_t churned = figure_from("jeprof --text --show_bytes --alloc_space blocks jeprof.*.heap | "
                                  "awk '$6 == \"churn\" { print $1 }'");
    Answers bytes = ask("jeprof.*.heap --metric bytes --system");
    cr_expect_leq(llabs(answer(bytes, "churn", "self") - churned), 1);
    expect_answer(ask("jeprof.*.heap --metric live-objects"), "leak", "total", 10);
}
