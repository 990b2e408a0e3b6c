#include "checks.h"

/* Node 18 shows no inlined functions, and a later one shows only the innermost. */
static bool has_names(Answers stats)
{
    return has_row(stats, "work") || has_row(stats, "heavy");
}

static void expect_names(const char *runtime)
{
    need_runtime(runtime, "node");
    shell_ok("mkdir folder");

    Result result = record("sh -c 'cd folder && node " PROGRAMS "split.js 2 7'");

    cr_expect_eq(result.status, 7);
    cr_expect_str_eq(result.out, "ready\n");
    expect_silence(result.err);
    cr_expect_str_eq(shell_ok("ls -A folder"), "");
    cr_expect(has_names(ask("log.prowl")));
    if (atoi(shell_ok("node -p process.versions.node")) < 20)
        return;
    expect_split("");
    expect_hottest_line("split.js:3:");
}

Test(node, inlined_functions_have_names_and_lines_and_nothing_is_left)
{
    expect_names(NULL);
}

Test(node, so_with_a_newer_one)
{
    expect_names("node");
}

Test(node, a_folder_that_cannot_be_written_is_no_obstacle)
{
    need_runtime("node", "node");

    Result result = record("sh -c 'cd /proc && node " PROGRAMS "split.js 0.5'");

    cr_expect_eq(result.status, 0);
    cr_expect_str_eq(result.out, "ready\n");
    cr_expect(has_names(ask("log.prowl")));
}

Test(node, attached_without_a_map_it_says_how_to_start)
{
    need_runtime(NULL, "node");
    attach("node " PROGRAMS "split.js 100", "", "warning");
    expect_contains(warnings_of(ask("log.prowl")), "--perf-basic-prof");
}

Test(node, attached_in_a_container_its_map_is_read)
{
    need_runtime(NULL, "node");
    attach(in_container("node --perf-basic-prof split.js 100"), "", "work");
    cr_expect(has_row(ask("log.prowl"), "work"));
}

Test(node, a_script_that_starts_two_runtimes_gives_one_profile)
{
    need_runtime(NULL, "node");
    cr_assert_eq(
        record("sh -c 'node " PROGRAMS "split.js 0.7; python3 " PROGRAMS "split.py 0.7'").status,
        0);
    cr_expect(has_names(ask("log.prowl --process node")));
    cr_expect(has_row(ask("log.prowl --process python3"), "heavy"));
    cr_expect_float_eq((double)answer(ask("log.prowl"), "", "total"), 1.6e9, 0.4e9);
}

/* At that rate the kernel can hold all its samples while prowl is stopped. */
Test(node, one_that_has_ended_before_prowl_notices_has_names)
{
    need_runtime(NULL, "node");
    script("prowl record -q --rate 100 -o log.prowl -- sh -c 'touch waits; until [ -e go ]; do "
           "sleep 0.05; done\n"
           "    node \"$0\" 0.8; touch done' " PROGRAMS "split.js & pid=$!\n"
           "await test -e waits; kill -STOP $pid; touch go\n"
           "(await test -e done) || true; kill -CONT $pid; wait $pid");
    cr_expect(has_names(ask("log.prowl")));
}

Test(node, only_options_before_the_script_are_nodes_own)
{
    need_runtime(NULL, "node");
    cr_assert_eq(record("node " PROGRAMS "split.js 0.4 0 --log-level=info --profile").status, 0);
    cr_expect(has_names(ask("log.prowl")));
    shell_ok("rm log.prowl");
    cr_assert_eq(record("node -r fs --prof " PROGRAMS "split.js 0").status, 0);
    shell_ok("test -s isolate-*.log");
}

static void expect_no_patterns(const char *runtime)
{
    need_runtime(runtime, "node");
    shell_ok("echo 'const text = \"ab\".repeat(500);"
             "while (process.cpuUsage().user < 4e5) /(a|b)*(hunter2|c)$/.test(text)' >match.js");
    cr_assert_eq(record("node match.js").status, 0);

    const char *report = shell_ok("prowl report log.prowl --system --top 1000");

    expect_contains(report, "(regular expression)");
    expect_lacks(report, "hunter2");
    shell_ok("rm log.prowl");
    cr_assert_eq(record("--keep-arguments node match.js").status, 0);
    expect_contains(shell_ok("prowl report log.prowl --system"), "hunter2");
}

Test(node, a_regular_expression_is_named_only_on_request)
{
    expect_no_patterns(NULL);
}

Test(node, so_is_that_of_a_newer_one)
{
    expect_no_patterns("node");
}

Test(node, is_known_under_any_name)
{
    need_runtime(NULL, "node");
    shell_ok("cp \"$(command -v node)\" engine");
    cr_assert_eq(record("./engine " PROGRAMS "split.js 0.5").status, 0);
    cr_expect(has_names(ask("log.prowl")));
    attach("./engine " PROGRAMS "split.js 100", "", "warning");
    expect_contains(warnings_of(ask("log.prowl")), "--perf-basic-prof");
}
