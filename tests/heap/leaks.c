/* Real Mono programs that leak, through Mono's stock profiler and through prowl's recorder. */
#include "support/answers.h"
#include "support/command.h"
#include "util/memory.h"

#define SHOP "$SOURCE/samples/shop/heap.mlpd.gz"

static void compile_leaks(void)
{
    need_program("mono");
    need_program("mcs");
    shell_ok("mcs -out:Leaks.exe $SOURCE/tests/heap/programs/Leaks.cs");
}

/* The stock profiler listens on every interface, so it gets no network. */
static void record_stock_log(void)
{
    compile_leaks();
    shell_ok("%s mono --profile=log:alloc,heapshot,output=leaks.mlpd Leaks.exe", need_offline());
}

static void expect_holder(const char *file, const char *class, const char *path)
{
    expect_answer(ask("%s --view retainers --of %s", file, class), path, "objects", 300);
}

static void expect_weak_references_to_hold_nothing(const char *file)
{
    Answers classes = ask("%s --view heap", file);

    cr_expect_geq(answer(classes, "System.WeakReference", "objects"), 300);
    cr_expect_not(has_row(classes, "Forgotten"));
}

Test(leaks, a_stock_log_names_the_class_or_thread_that_holds_each)
{
    record_stock_log();
    expect_holder("leaks.mlpd --snapshot 3", "Listed",
                  "System.Collections.Generic.List<Listed> > static Registry");
    expect_holder("leaks.mlpd --snapshot 3", "Subscriber", "System.Action > static Bus");
    expect_holder("leaks.mlpd --snapshot 3", "Cached", "Cache > static Services");
    expect_holder("leaks.mlpd --snapshot 3", "Stranded", "stack of Blocked");
    expect_weak_references_to_hold_nothing("leaks.mlpd --snapshot 3");
    expect_answer(ask("leaks.mlpd --view births --of Stranded --since 1 --snapshot 3"),
                  "Program:Block ()", "objects", 200);
}

Test(leaks, the_snapshot_at_exit_names_the_field_or_thread_that_holds_each)
{
    compile_leaks();
    shell_ok("prowl record --mode heap -o leaks.prowl -- Leaks.exe");
    expect_holder("leaks.prowl", "Listed",
                  "System.Collections.Generic.List<Listed> > static Registry.Open");
    expect_holder("leaks.prowl", "Subscriber", "System.Action > static Bus.Changed");
    expect_holder("leaks.prowl", "Cached", "Cache > static Services.Cache");
    expect_holder("leaks.prowl", "Stranded", "stack of Blocked");
    expect_weak_references_to_hold_nothing("leaks.prowl");
    expect_contains(shell_ok("prowl report leaks.prowl --view retainers --of Cached"), "ByKey");
}

Test(leaks, a_native_program_has_live_blocks_for_a_heap)
{
    need_program("cc");
    shell_ok("cc -g -o hoard $SOURCE/tests/heap/programs/hoard.c && prowl record --mode alloc -o "
             "hoard.prowl -- ./hoard");

    Answers blocks = ask("hoard.prowl --view heap");
    expect_answer(blocks, "keep > main", "total", 100 * 64);
    expect_answer(blocks, "keep", "objects", 100);
    cr_expect_not(has_row(blocks, "churn"));
}

Test(leaks, totals_agree_with_mprof_report)
{
    need_program("mprof-report");

    const char *theirs = shell_ok(
        "zcat " SHOP " | mprof-report --reports=heapshot - |"
        "sed -nE 's/.*Heap shot [0-9]+ at .* size: ([0-9]+), object count: ([0-9]+),.*/\\1 \\2/p'");
    const char *ours = "";

    for (int snapshot = 1; snapshot <= 4; snapshot++) {
        Answers classes = ask(SHOP " --view heap --snapshot %d", snapshot);
        yajl_val rows = yajl_tree_get(classes, (const char *[]){ "rows", NULL }, yajl_t_array);
        long long bytes = 0, objects = 0;

        for (size_t i = 0; i < rows->u.array.len; i++) {
            bytes += yajl_tree_get(rows->u.array.values[i], (const char *[]){ "self", NULL },
                                   yajl_t_number)
                         ->u.number.i;
            objects += yajl_tree_get(rows->u.array.values[i], (const char *[]){ "objects", NULL },
                                     yajl_t_number)
                           ->u.number.i;
        }
        expect_answer(classes, "", "total", bytes);
        ours = formatted("%s%lld %lld\n", ours, bytes, objects);
    }
    cr_expect_str_eq(ours, theirs);
}

Test(leaks, saving_keeps_every_view)
{
    static const char *const views[] = {
        "snapshots",
        "heap --snapshot 2",
        "growing",
        "retained",
        "cycles",
        "retainers --of Line --since 1",
        "births --of Action --since 2",
        "paths --of Cart",
        "lifetime",
        "events",
        "event-log",
    };

    shell_ok("prowl export " SHOP " --to prowl -o shop.prowl");
    for (size_t i = 0; i < LENGTH(views); i++) {
        const char *logged = shell_ok("prowl report " SHOP " --format csv --view %s", views[i]);

        cr_expect_neq(strchr(logged, '\n'), strrchr(logged, '\n'), "%s has no rows", views[i]);
        cr_expect_str_eq(shell_ok("prowl report shop.prowl --format csv --view %s", views[i]),
                         logged, "%s differs", views[i]);
    }
}

Test(leaks, diff_compares_snapshots_and_files)
{
    Answers within = parse_answers(
        shell_ok("prowl diff " SHOP " --view heap --since 2 --snapshot 3 --format json"));
    Answers between =
        parse_answers(shell_ok("prowl diff " SHOP " " SHOP " --view heap --since 1 --format json"));

    expect_answer(within, "Shop.Session", "objects", 40);
    expect_answer(within, "Shop.Session", "before", 80 * 32);
    expect_answer(within, "Shop.Session", "after", 120 * 32);
    expect_answer(between, "Shop.Session", "objects", 80);
    cr_expect_eq(shell("prowl diff " SHOP " --view heap --fail-above 50").status, 3);
    cr_expect_eq(shell("prowl diff " SHOP " " SHOP " --view heap --fail-above 0").status, 0);
}

Test(leaks, a_short_name_picks_its_class_in_any_case)
{
    cr_expect(has_row(ask(SHOP " --view retainers --of 'byte[]'"), "System.Byte[]"));
    cr_expect(has_row(ask(SHOP " --view retainers --of string"), "System.String"));
}

Test(leaks, what_is_missing_is_named)
{
    static const char *const cases[][2] = {
        { SHOP " --view heap --snapshot 9", "there is no snapshot 9; the profile has 4" },
        { SHOP " --view retainers --of Nobody", "no class is named 'Nobody'" },
        { SHOP " --view paths --of '#999999'", "there is no object #999999" },
        { SHOP " --view growing --snapshot 2", "three snapshots or more" },
        { SHOP " --view events --of weather", "there are gc, exception" },
        { "$SOURCE/samples/shop/sample.mlpd.gz --view heap", "heapshot" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++) {
        Result result = shell("prowl report %s", cases[i][0]);

        cr_expect_neq(result.status, 0, "%s", cases[i][0]);
        expect_contains(result.err, cases[i][1]);
    }
}
