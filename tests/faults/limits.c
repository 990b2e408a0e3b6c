/* Files at the limits, and past them. */
#include "capped.h"
#include "support/answers.h"
#include "support/screen.h"
#include "util/memory.h"

Test(limits, each_is_named)
{
    static const struct {
        const char *input, *options, *message;
    } cases[] = {
        { "seq -s';' 100001 | sed 's/$/ 1/'", "", "limit of 100000 frames" },
        { "{ echo 'a;b 1'; head -c 1100000 /dev/zero | tr '\\0' n; echo ' 1'; }", "",
          "limit of 1 MiB" },
        { "{ echo 'a;b 1'; echo 'a;c 1'; head -c 70M /dev/zero | tr '\\0' n; } | gzip -1", "",
          "limit of 64 MiB" },
        { "{ echo '{\"traceEvents\": [{\"args\":'; head -c 10001 /dev/zero | tr '\\0' '['; }", "",
          "limit of 10" },
        { "seq -f 'main;f%g 1' 200000", "--max-memory 4M", "--max-memory" },
        { "printf 'a 9000000000000000000\\nb 9000000000000000000\\n'", "", "more than 64 bits" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++) {
        Result result = capped(formatted("%s > input;", cases[i].input),
                               formatted("input %s", cases[i].options));

        cr_expect_eq(result.status, 1, "%s: %d", cases[i].input, result.status);
        expect_contains(result.err, cases[i].message);
    }
}

/* Anything quadratic would not end within the command's two minutes. */
Test(limits, a_million_functions_and_ten_thousand_threads)
{
    shell_ok("seq -f 'main;f%%.0f 1' 1000000 > wide");
    shell_ok("seq 10000 | awk '{ printf \"app %%d 1.%%06d: 1 cpu-clock:\\n\\t1 work+0x1 "
             "(/app)\\n\\n\", $1, $1 }' > threads");
    cr_expect_eq(capped("", "wide --view callees --of main").status, 0);
    cr_expect_eq(capped("", "wide --view tree --invert").status, 0);
    cr_expect_str_eq(shell_ok("prowl report threads --view threads --format csv | wc -l"),
                     "10001\n");
    expect_answer(ask("threads --thread 9999 --metric cpu-clock.samples"), "", "total", 1);
}

/* A trace whose calls all lie within each other, and take turns among so many functions. */
static void write_nested_calls(int depth, int functions)
{
    shell_ok("seq 0 %d | awk 'BEGIN { print \"[\" } END { print \"]\" } { printf \"%%s{"
             "\\\"ph\\\":\\\"X\\\",\\\"name\\\":\\\"f%%d\\\",\\\"ts\\\":%%d,\\\"dur\\\":%%d}\\n\", "
             "$1 ? \",\" : \"\", $1 %% %d, $1, 2 * (%d - $1) }' > nested",
             depth - 1, functions, depth);
}

Test(limits, a_whole_inverted_tree_is_not_held_in_memory)
{
    write_nested_calls(1500, 1500);
    cr_expect_str_eq(shell_ok("ulimit -v 60000; '%s' report nested --view tree --invert "
                              "--format csv | wc -l",
                              plain_prowl_program()),
                     formatted("%d\n", 1 + 1500 * 1501 / 2));

    /* A text report does hold its rows, to measure its columns. */
    write_nested_calls(40, 7);
    cr_expect_str_eq(shell_ok("prowl report nested --view tree --invert --format csv | "
                              "grep -o '^f[0-9]'"),
                     shell_ok("prowl report nested --view tree --invert --top 0 | "
                              "grep -o 'f[0-9]$'"));
}

/* Each row of its inverted tree stands for tens of thousands of stacks. */
Test(limits, the_panes_answer_on_the_deepest_recursion)
{
    write_nested_calls(100000, 2);

    Screen *screen = screen_start(100, 24, "'%s' nested --invert", plain_prowl_program());
    screen_wait_for_load(screen);
    screen_press(screen, "g E");
    wait_for(screen, "too much to unfold at once");
    screen_press(screen, "3 / z Enter");
    wait_for(screen, "matches: 0.0%");
    screen_press(screen, "5");
    wait_for(screen, "drill in");
    screen_quit(screen);
}
