#include "samples.h"
#include "support/answers.h"
#include "support/profiles.h"

Test(callgrind, follows_relative_positions_past_calls_and_jumps)
{
    Answers stats = ask(SAMPLES "relative-positions.callgrind");

    expect_answer(stats, "main", "self", 15);
    expect_answer(stats, "main", "total", 105);
    expect_answer(stats, "total", "calls", 3);
    expect_answer(ask(SAMPLES "relative-positions.callgrind --metric Dr"), "", "total", 14);
}

Test(callgrind, keeps_the_cost_of_each_line)
{
    Error err;
    Profile *profile = import_file(source_file("tests/import/samples/relative-positions.callgrind"),
                                   &(ImportOptions){ 0 }, &err);
    int64_t costs[32] = { 0 };

    cr_assert_not_null(profile, "%s", err.message);
    for (size_t i = 0; i < profile->samples.count; i++) {
        FrameId frame = profile->stacks.items[profile->samples.items[i].stack].frame;

        costs[profile->frames.items[frame].line] += sample_value(profile, i, 0);
    }
    cr_expect_arr_eq(costs, ((int64_t[32]){ [10] = 5, [11] = 3, [12] = 7, [20] = 60, [21] = 30 }),
                     sizeof costs);
    profile_free(profile);
}

Test(callgrind, adds_up_xdebugs_blocks_and_finds_callees_by_name)
{
    Answers tree = ask(SAMPLES "xdebug.cachegrind --view tree");

    expect_answer(tree, "", "total", 65);
    expect_answer(tree, "{main} > Cart->add", "self", 50);
    expect_answer(tree, "{main} > Cart->add", "calls", 2);
    expect_answer(tree, "Cart->add > php::strlen", "self", 10);
    expect_answer(ask(SAMPLES "xdebug.cachegrind --metric Memory"), "Cart->add", "self", 192);
}

Test(callgrind, tells_apart_static_functions_of_one_name)
{
    const char *path = scratch_text("out", "events: Ir\nfl=a.c\nfn=init\n1 1\ncfl=b.c\ncfn=init\n"
                                           "calls=1 1\n1 10\nfl=b.c\nfn=init\n1 10\n");

    expect_answer(ask("%s --view tree", path), "init > init", "self", 10);
}

Test(callgrind, warns_of_a_file_that_valgrind_did_not_finish)
{
    const char *path = scratch_text("out", "creator: callgrind-3.19.0\nevents: Ir\nfn=main\n1 1");

    expect_contains(warnings_of(ask("%s", path)), "ends early");
}

static int64_t annotated(const char *options, const char *function)
{
    return atoll(shell_ok("callgrind_annotate --threshold=100 --auto=no %s out 2>/dev/null | "
                          "awk '/orders.c:%s \\[/ { gsub(\",\", \"\"); print $1 }'",
                          options, function));
}

Test(callgrind, agrees_with_callgrind_annotate_even_in_recursion)
{
    need_program("valgrind");
    shell_ok("gcc -g -O0 " PROGRAMS "orders.c -o orders && valgrind -q --tool=callgrind "
             "--dump-instr=yes --collect-jumps=yes --callgrind-out-file=out ./orders");

    Answers stats = ask("out --system");
    cr_expect_str_eq(warnings_of(stats), "");
    expect_answer(stats, "", "total", atoll(shell_ok("sed -n 's/^totals://p' out")));
    expect_answer(stats, "countdown", "calls", 8);
    expect_answer(stats, "even", "calls", 5);

    const char *const functions[] = { "price", "even", "countdown" };
    for (size_t i = 0; i < LENGTH(functions); i++)
        expect_answer(stats, functions[i], "total", annotated("--inclusive=yes", functions[i]));
    expect_answer(stats, "spin", "self", annotated("", "spin"));
}

Test(callgrind, reads_cachegrind)
{
    need_program("valgrind");
    shell_ok("gcc -g -O0 " PROGRAMS "orders.c -o orders && "
             "valgrind -q --tool=cachegrind --cachegrind-out-file=out ./orders");
    expect_answer(ask("out"), "", "total", atoll(shell_ok("sed -n 's/^summary://p' out")));
}

Test(callgrind, joins_the_contexts_of_separate_callers)
{
    need_program("valgrind");
    shell_ok("gcc -g -O0 " PROGRAMS "orders.c -o orders && "
             "valgrind -q --tool=callgrind --callgrind-out-file=plain ./orders && "
             "valgrind -q --tool=callgrind --callgrind-out-file=out --separate-callers=2 ./orders");

    Answers plain = ask("plain"), stats = ask("out");
    const char *const functions[] = { "price", "even", "countdown", "spin" };
    for (size_t i = 0; i < LENGTH(functions); i++) {
        expect_answer(stats, functions[i], "total", answer(plain, functions[i], "total"));
        expect_answer(stats, functions[i], "calls", answer(plain, functions[i], "calls"));
    }
}

Test(callgrind, takes_no_quote_of_a_name_for_a_context)
{
    scratch_text("rust",
                 "creator: callgrind-3.19.0\nevents: Ir\nfn=<&'a str>::len'main\n1 4\ntotals: 4\n");
    scratch_text("python", "events: Ticks\nfn=<method 'read' of 'file' objects>\n1 4\n");
    expect_answer(ask("rust --system"), "<&'a str>::len", "self", 4);
    expect_answer(ask("python --system"), "<method 'read' of 'file' objects>", "self", 4);
}

Test(callgrind, keeps_separate_threads_apart)
{
    static const char first[] =
        "thread: 1\nevents: Ir\nfn=(1) main\ncfn=(2) spin\ncalls=1 1\n1 10\nfn=(2)\n1 10\n";
    static const char second[] =
        "thread: 2\nevents: Ir\nfn=(3) work\ncfn=(2) spin\ncalls=1 1\n1 7\nfn=(2)\n1 7\n";

    scratch_text("out", "");
    scratch_text("out-01", first);
    scratch_text("out-02", second);
    shell_ok("(cat out-01; sed 's/ spin//' out-02; cat out-01) > combined");
    expect_answer(ask("out* --thread 2 --view tree"), "work > spin", "self", 7);
    expect_answer(ask("combined --thread 2 --view tree"), "work > spin", "self", 7);
    expect_answer(ask("combined --thread 1 --view tree"), "main > spin", "self", 20);
    expect_answer(ask("combined"), "spin", "calls", 3);
    expect_contains(shell("prowl report out").err, "open out-*");
}

Test(callgrind, joins_what_cachegrind_lists_under_each_inlined_file)
{
    scratch_text("out",
                 "desc: I1 cache: 1 B\nevents: Ir\nfl=a.h\nfn=init\n1 1\nfl=b.c\nfn=init\n2 20\n"
                 "fl=c.c\nfn=init\n3 4\n");
    expect_contains(shell_ok("prowl report out --top 1"), " 21 ");
    cr_expect_str_eq(shell_ok("prowl report out --format quickfix | cut -d: -f1,2"),
                     "b.c:2\nc.c:3\n");
}
