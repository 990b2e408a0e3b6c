#include "support/answers.h"
#include "util/memory.h"

static void write_shop(void)
{
    scratch_text(
        "shop",
        "System.Threading.ThreadHelper:ThreadStart ();App:Main ();System.Linq.Enumerable:Count ();"
        "System.Linq.WhereIterator:MoveNext ();App:IsSku (string);System.Regex:IsMatch "
        "();System.RegexRunner:Scan () 60\n"
        "System.Threading.ThreadHelper:ThreadStart ();App:Main ();(wrapper alloc) "
        "object:AllocSmall (intptr) 5\n"
        "System.Threading.ThreadHelper:ThreadStart ();App:Main ();App:Render ();App:Render "
        "();App:Line () 25\n"
        "System.Threading.Timer:Run ();System.Threading.Timer:Fire () 10\n");
}

TestSuite(report, .init = write_shop);

Test(report, an_interrupt_is_no_callee_but_a_page_fault_is)
{
    scratch_text("kernel", "main;work 90\n"
                           "main;work;asm_sysvec_apic_timer_interrupt;irq_exit_rcu 4\n"
                           "main;work;asm_exc_page_fault;handle_mm_fault 6\n");

    Answers tree = ask("kernel --view tree");
    expect_answer(tree, "main > work", "self", 94);
    expect_answer(tree, "main > work > asm_exc_page_fault", "self", 6);
    expect_answer(ask("kernel --system"), "irq_exit_rcu", "self", 4);
}

Test(report, flattens_by_default)
{
    Answers tree = ask("shop --view tree");

    expect_answer(tree, "", "total", 100);
    expect_answer(tree, "App:Main ()", "depth", 0);
    expect_answer(tree, "App:Main ()", "self", 5);
    expect_answer(tree,
                  "App:Main () > System.Linq.Enumerable:Count () > App:IsSku (string) > "
                  "System.Regex:IsMatch ()",
                  "self", 60);
    expect_answer(tree, "[system] > System.Threading.Timer:Run ()", "self", 10);
    cr_expect_not(has_row(tree, "System.RegexRunner:Scan ()"));
    expect_answer(ask("shop --system"), "System.RegexRunner:Scan ()", "self", 60);
}

Test(report, says_when_there_is_no_user_code)
{
    scratch_text("timer", "System.Threading.Timer:Run ();System.Threading.Timer:Fire () 10\n");
    expect_contains(shell_ok("prowl report timer"), "no user code");
    expect_answer(ask("timer"), "System.Threading.Timer:Fire ()", "self", 10);
}

Test(report, lists_neighbours_by_a_part_of_a_name)
{
    Answers callers = ask("shop --view callers --of Render");

    expect_answer(callers, "App:Main ()", "total", 25);
    expect_answer(callers, "App:Render ()", "total", 25);
    expect_answer(ask("shop --view callees --of App.Main"), "System.Linq.Enumerable:Count ()",
                  "total", 60);

    Result unclear = shell("prowl report shop --view callers --of App");
    cr_expect_eq(unclear.status, 1);
    expect_contains(unclear.err, "'App' is part of 4 names");
}

Test(report, applies_transforms_in_order)
{
    expect_answer(ask("shop --view tree --focus IsSku"), "", "total", 60);
    expect_answer(ask("shop --drop 'IsSku|Timer'"), "", "total", 30);
    expect_answer(ask("shop --merge Line"), "App:Render ()", "self", 25);
    expect_answer(ask("shop --view tree --collapse"), "App:Main () > App:Render () > App:Line ()",
                  "self", 25);
    expect_answer(ask("shop --view tree --invert"), "System.Regex:IsMatch () > App:IsSku (string)",
                  "total", 60);
    expect_answer(ask("shop --view tree --invert --focus IsSku"),
                  "App:IsSku (string) > System.Linq.Enumerable:Count ()", "total", 60);
    expect_answer(ask("shop --group class"), "App", "self", 30);
    expect_answer(ask("shop --focus 'App:IsSku (string)'"), "", "total", 60);
    cr_expect_not(has_row(ask("shop --view tree --threshold 20"), "[system]"));
    expect_contains(warnings_of(ask("shop --merge IsSku --focus IsSku")), "no function matches");
}

Test(report, a_module_can_change_sides)
{
    const char *log = "$SOURCE/samples/shop/calls.mlpd.gz";
    const char *hidden = "System.Text.RegularExpressions.Regex:IsMatch (string,int)";

    cr_expect_not(has_row(ask("%s", log), hidden));
    cr_expect(has_row(ask("%s --as-mine 'System.*'", log), hidden));
    cr_expect(has_row(ask("%s --view tree --as-mine System.Core.dll --as-system Shop.exe", log),
                      "[system] > Shop.Program:Main (string[])"));
}

Test(report, text_keeps_the_heaviest_rows_of_a_tree)
{
    const char *text = shell_ok("prowl report shop --view tree --top 5");

    expect_contains(text, "      System.Regex:IsMatch ()");
    expect_contains(text, "  App:Render ()");
    expect_lacks(text, "App:Line");
    expect_contains(text, "--top 0 shows all");
}

Test(report, one_kind_of_event_crowds_out_no_other)
{
    const char *text = shell_ok("prowl report $SOURCE/samples/shop/heap.mlpd.gz --view events");

    expect_contains(text, "  JIT\n");
    expect_contains(text, "  Assemblies\n");
    expect_contains(text, "CultureNotFoundException");
}

Test(report, says_when_callers_were_too_deep_to_show)
{
    expect_contains(shell_ok("prowl report shop --view tree --invert"), "--top 0 shows all");
}

Test(report, warns_of_a_range_within_a_slice)
{
    const char *log = "$SOURCE/samples/shop/calls.mlpd.gz";

    expect_contains(warnings_of(ask("%s --time 0.1:0.10001", log)), "a range this short");
    expect_lacks(warnings_of(ask("%s --time 0.1:0.2", log)), "a range this short");
}

Test(report, seconds_are_not_taken_for_cycles)
{
    scratch_text("trace", "1000,enter,f\n3000,exit,f\n");
    expect_contains(shell("prowl report trace --time 0:1").err, "give --clock-hz");
    expect_answer(ask("trace --time 0:3 --clock-hz 1000"), "f", "self", 2000000000);
}

Test(report, quickfix_puts_a_library_call_on_the_line_that_made_it)
{
    scratch_text("costs", "events: Ir\nob=/srv/app\nfl=app.c\nfn=main\n3 "
                          "20\ncob=/usr/lib/libc.so.6\ncfi=strcmp.S\ncfn=strcmp\n"
                          "calls=1 9\n3 80\nob=/usr/lib/libc.so.6\nfl=strcmp.S\nfn=strcmp\n9 80\n");

    const char *places = shell_ok("prowl report costs --format quickfix | head -1");
    expect_contains(places, "app.c:");
    expect_contains(places, "80.0% strcmp");
}

Test(report, the_summary_is_short)
{
    const char *text = shell_ok("prowl report $SOURCE/samples/shop/calls.mlpd.gz --view summary | "
                                "tee all; test $(wc -l < all) -lt 60");

    expect_contains(text, "Hot path");
    expect_contains(text, "1,200");
    expect_contains(text, "System.String");
}

Test(report, names_stay_text)
{
    need_program("xmllint");
    scratch_text("odd", "=cmd|\"x\",y;<b>&\x1b[31m\xff 3\n");
    expect_contains(shell_ok("prowl report odd --view tree --format csv"),
                    "\n\"'=cmd|\"\"x\"\",y\",");
    expect_contains(
        shell_ok("prowl report odd --format xml | xmllint --xpath 'string(//row/@name)' -"),
        "<b>&?[31m");
    cr_expect(has_row(ask("odd"), "<b>&\x1b[31m\xef\xbf\xbd"));
    expect_lacks(shell_ok("prowl report odd; prowl report odd --view summary"), "\x1b");
}

Test(report, merges_files_and_reads_a_pipe)
{
    expect_answer(ask("shop - < shop"), "App:Line ()", "self", 50);
}

Test(report, exit_statuses_tell_usage_from_failure)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } cases[] = {
        { "report missing", "missing: cannot open it", 1 },
        { "report shop > /dev/full", "No space left", 1 },
        { "report", "name a profile", 2 },
        { "report shop --view nope", "is not one of stats, summary", 2 },
        { "report shop --metric nope", "the profile has samples", 2 },
        { "report shop --view callers", "needs --of", 2 },
        { "report shop --focus '('", "not a regular expression", 2 },
        { "report shop --time 0:1", "holds no times", 2 },
        { "report shop --period 2", "no period 2", 2 },
        { "report shop --frobnicate", "no option --frobnicate", 2 },
        { "export shop", "--to", 2 },
        { "diff shop", "two profiles", 2 },
        { "diff shop shop --view events", "cannot be compared", 2 },
        { "diff shop --view retainers --of A --fail-above 1", "no total for --fail-above", 2 },
        { "diff shop shop --focus Typo --fail-above 5", "nothing to judge", 2 },
        { "diff shop shop --view callers --of Line --fail-above 5", "try --focus", 2 },
        { "report shop --format quickfix", "names no source files", 0 },
        { "report shop --since 1", "does not go with --view stats", 2 },
    };

    for (size_t i = 0; i < LENGTH(cases); i++) {
        Result result = shell("prowl %s", cases[i].arguments);

        cr_expect_eq(result.status, cases[i].status, "%s: %d", cases[i].arguments, result.status);
        expect_contains(result.err, cases[i].message);
    }
}

Test(report, nothing_recurses_on_the_deepest_stack)
{
    shell_ok("seq -s';' -f 'f%%g' 100000 | sed 's/$/ 1/' > deep");
    shell_ok("for options in '--view tree' '--view tree --invert' '--view summary' --collapse "
             "'--view callers --of f5'; do"
             "  prowl report deep $options --top 0 > /dev/null || exit; done");
}

Test(diff, gives_before_after_and_change)
{
    scratch_text("before", "main;parse 40\nmain;gone 10\n");
    scratch_text("after", "main;parse 30\nmain;new 45\n");

    Answers change = parse_answers(shell_ok("prowl diff before after --format json"));
    expect_answer(change, "", "total", 25);
    expect_answer(change, "parse", "before", 40);
    expect_answer(change, "parse", "after", 30);
    expect_answer(change, "parse", "self", -10);
    expect_answer(change, "gone", "total", -10);
    expect_answer(parse_answers(shell_ok("prowl diff before after --format json --shares")),
                  "parse", "total", -40);
    expect_contains(shell_ok("prowl diff before after --format csv | sed -n 2p"), "new,");
    cr_expect_eq(shell("prowl diff before after --fail-above 49").status, 3);
    cr_expect_eq(shell("prowl diff before after --fail-above 50").status, 0);
    cr_expect_eq(shell("prowl diff after before --fail-above 0").status, 0);
}

Test(report, the_hot_path_is_in_user_code_however_long_the_system_waits)
{
    scratch_text("server", "System.Threading.Pool:Wait () 980\nApp:Serve ();App:Query () 20\n");
    expect_contains(shell_ok("prowl report server --view summary | grep -A2 'Hot path'"),
                    "App:Query");
}

Test(diff, a_selection_narrows_both_sides)
{
    const char *const selections[] = { "--time 0:0.1", "--view threads",
                                       "--thread Main --view threads" };
    const char *log = "$SOURCE/samples/shop/calls.mlpd.gz";

    for (size_t i = 0; i < LENGTH(selections); i++)
        cr_expect_str_eq(
            shell_ok("prowl diff %s %s %s --format json | grep -o '\"total\": [^,]*' | sort -u",
                     log, log, selections[i]),
            "\"total\": 0\n", "%s", selections[i]);
}

Test(diff, a_thread_picked_by_id_meets_its_namesake)
{
    shell_ok("trace() { echo "
             "'[{\"ph\":\"M\",\"pid\":1,\"tid\":'$1',\"name\":\"thread_name\",\"args\":{\"name\":"
             "\"Worker\"}},"
             "{\"ph\":\"X\",\"pid\":1,\"tid\":'$1',\"name\":\"work\",\"ts\":0,\"dur\":'$2'},"
             "{\"ph\":\"X\",\"pid\":1,\"tid\":9,\"name\":\"other\",\"ts\":0,\"dur\":7}]'; };"
             "trace 20 3 > before; trace 30 5 > after");

    Answers change = parse_answers(shell_ok("prowl diff before after --thread 30 --format json"));
    expect_answer(change, "", "before", 3000);
    expect_answer(change, "", "after", 5000);
}

Test(diff, the_limit_is_for_the_views_own_amounts_even_with_shares)
{
    const char *log = "$SOURCE/samples/shop/heap.mlpd.gz";

    shell_ok("prowl export %s --drop System.String -o fewer.prowl", log);
    cr_expect_eq(
        shell("prowl diff fewer.prowl %s --view allocations --shares --fail-above 1", log).status,
        3);
    cr_expect_eq(shell("prowl diff fewer.prowl %s --view heap --fail-above 1", log).status, 0);
}
