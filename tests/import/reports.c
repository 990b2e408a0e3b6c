/* The text reports of gprof and OProfile, and the binary files of gprof and cProfile. */
#include "samples.h"
#include "support/answers.h"
#include "util/clock.h"

Test(gprof, takes_self_time_from_the_flat_table_and_cycles_apart)
{
    Answers stats = ask(SAMPLES "gnu.gprof --system");

    expect_answer(stats, "", "total", SECOND);
    expect_answer(stats, "mcount", "self", 150 * MILLISECOND);
    expect_answer(stats, "odd(int, char const*)", "self", 500 * MILLISECOND);
    expect_answer(stats, "main", "total", 850 * MILLISECOND);
    expect_answer(stats, "walk", "calls", 10);
    cr_expect_not(has_row(stats, "<cycle 1 as a whole>"));
    cr_expect_str_eq(warnings_of(stats), "");
}

Test(gprof, reads_the_graph_alone)
{
    Answers stats = ask("<(sed -n '/^index/,$p' " SAMPLES "gnu.gprof)");

    expect_answer(stats, "", "total", 850 * MILLISECOND);
    expect_answer(stats, "even", "calls", 4);
}

Test(gprof, reads_the_bsd_style)
{
    Answers tree = ask(SAMPLES "bsd.gprof --view tree");

    expect_answer(tree, "_main > _price", "self", 300 * MILLISECOND);
    expect_answer(tree, "_main > _price", "calls", 12);
    expect_answer(tree, "_moncount", "self", 100 * MILLISECOND);
}

Test(gprof, reads_cycles_in_thousands)
{
    const char *path =
        scratch_text("report", "     cumulative       self\n"
                               "  %      cycles     cycles    calls  /call  name\n"
                               "           (K)        (K)             (K)\n"
                               "100.00     1.25       1.25        5   0.25  filter\n");

    expect_answer(ask("%s --metric cycles", path), "filter", "self", 1250);
}

Test(gprof, reads_gmon_out_beside_its_program)
{
    need_program("gprof");
    shell_ok("gcc -pg -O0 " PROGRAMS "orders.c -o orders && env -u GMON_OUT_PREFIX ./orders");

    Answers stats = ask("gmon.out --elf orders");
    expect_answer(stats, "spin", "calls", 20);
    expect_answer(stats, "countdown", "calls", 8);
    expect_answer(ask("gmon.out --elf orders --view callers --of spin"), "ship", "calls", 10);
    expect_contains(shell("prowl report gmon.out").err, "--elf PROGRAM");
    expect_contains(shell("prowl report gmon.out --elf gmon.out").err, "gprof could not read it");
}

Test(opreport, reads_blocks_and_names_bare_images)
{
    Answers stats = ask(SAMPLES "callgraph.opreport --system");

    expect_answer(stats, "", "total", 100);
    expect_answer(stats, "main", "total", 80);
    expect_answer(stats, "Cart::add(Item const&, int)", "self", 60);
    expect_answer(stats, "libz.so.1", "self", 20);
    expect_answer(stats, "anon (tgid:7 range:0x1000-0x2000)", "self", 10);
}

Test(opreport, reads_a_flat_list_of_two_events)
{
    const char *path = scratch_text("report", "Counted CYCLES events\nCounted MISSES events\n"
                                              "vma      samples  %        samples  %  symbol name\n"
                                              "0804a1b0 70       70.0000  3    100.000  price\n"
                                              "0804a200 30       30.0000  0          0  main\n");

    expect_answer(ask("%s", path), "price", "self", 70);
    expect_answer(ask("%s --metric MISSES", path), "price", "self", 3);
}

Test(cprofile, agrees_with_pstats)
{
    need_program("python3");
    shell_ok("python3 -m cProfile -o dump " PROGRAMS "orders.py && "
             "prowl report dump --system --format json | python3 " PROGRAMS "check_pstats.py dump");

    Answers tree = ask("dump --view tree");
    expect_answer(tree, "<module> > fib", "calls", 177);
    cr_expect(has_row(tree, "price > dumps"));
    cr_expect_not(has_row(tree, "iterencode"));
}

Test(cprofile, reads_the_profile_module_and_old_marshal_versions)
{
    need_program("python3");
    shell_ok("cp " PROGRAMS "orders.py . && python3 -c \"import marshal, profile; "
             "profile.run('import orders', 'dump'); "
             "marshal.dump(marshal.load(open('dump', 'rb')), open('old', 'wb'), 2)\"");
    expect_answer(ask("dump --view callers --of odd"), "even", "calls", 20);
    expect_answer(ask("old"), "fib", "calls", 177);
}

Test(cprofile, adds_up_dumps_that_were_joined)
{
    need_program("python3");
    shell_ok("python3 -m cProfile -o first " PROGRAMS "orders.py && "
             "echo 'def other(): pass\nother()' > a.py && python3 -m cProfile -o second a.py");

    Answers stats = ask("<(cat first second first)");
    expect_answer(stats, "fib", "calls", 2 * 177);
    expect_answer(stats, "other", "calls", 1);
    cr_expect_str_eq(warnings_of(stats), "");
}

Test(gprof, undoes_the_rounding_of_half_samples)
{
    Answers stats = ask(SAMPLES "half-ticks.gprof");

    expect_answer(stats, "", "total", 40000000);
    expect_answer(stats, "scan", "self", 15000000);
}
