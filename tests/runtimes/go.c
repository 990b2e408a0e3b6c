/* Stripped programs, of Go and of C. */
#include "checks.h"

static void expect_names_when_stripped(const char *runtime, const char *flags)
{
    need_runtime(runtime, "go");
    shell_ok("GOCACHE='%s/go-cache' go build %s -ldflags='-s -w' " PROGRAMS "split.go",
             plain_build_dir(), flags);
    cr_assert_eq(record("./split 1.5").status, 0);
    expect_split("main.");
    expect_hottest_line("split.go:11:");

    Answers tree = ask("log.prowl --view tree");

    cr_expect(has_row(tree, "main.main > main.work"));
    cr_expect_not(has_row(tree, "runtime.main > main.main"), "the runtime is system code");
}

Test(go, a_stripped_program_has_names_lines_and_inlined_frames)
{
    expect_names_when_stripped(NULL, "");
}

Test(go, so_has_a_newer_one)
{
    expect_names_when_stripped("go", "-buildmode=pie");
}

Test(stripped, a_static_program_has_a_row_for_each_function)
{
    need_perf_events();
    scratch_text("spin.c",
                 "volatile unsigned x;\n"
                 "int main(void) { for (int i = 0; i < 50000000; i++) x = x * 3 + i; }\n");
    shell_ok("cc -static spin.c && strip -o spin a.out");
    cr_assert_eq(record("./spin").status, 0);

    Answers stats = ask("log.prowl");
    const char *name =
        shell_ok("nm a.out | sed -n 's/^0*\\(.*\\) T main$/spin+0x\\1/p' | tr -d '\\n'");

    cr_expect_gt(answer(stats, name, "total"), answer(stats, "", "total") * 3 / 4);
}
