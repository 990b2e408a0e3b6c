/* Files at the limits, and past them. */
#include "capped.h"
#include "support/answers.h"
#include "support/screen.h"
#include "util/text.h"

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

/* One chain of calls from main, among so many functions. Each call in its deeper half has a cost.
 */
static void write_nested_calls(int depth, int functions)
{
    Text json = { 0 };

    text_format(&json, "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"main\"}}");
    for (int id = 2; id <= depth; id++)
        text_format(&json,
                    ",\n{\"id\":%d,\"parent\":%d,\"hitCount\":%d,"
                    "\"callFrame\":{\"functionName\":\"f%d\"}}",
                    id, id - 1, id > depth / 2, id % functions);
    text_format(&json, "]}");
    scratch_bytes("nested", text_slice(&json));
    array_free(&json);
}

Test(limits, a_whole_inverted_tree_is_not_held_in_memory)
{
    write_nested_calls(2000, 2000);
    cr_expect_str_eq(shell_ok("ulimit -v 100000; '%s' report nested --view tree --invert "
                              "--format csv | wc -l",
                              plain_prowl_program()),
                     formatted("%d\n", 1 + 1000 * (1001 + 2000) / 2));
    cr_expect_str_eq(shell_ok("ulimit -v 100000; '%s' report nested --view tree --invert --top 0 | "
                              "grep -c ' main$'",
                              plain_prowl_program()),
                     "1000\n");

    Result result = shell("prowl export nested --invert --to prowl --max-memory 8M");
    cr_expect_eq(result.status, 1);
    expect_contains(result.err, "--max-memory");
}

/* Each row of its inverted tree stands for tens of thousands of stacks. */
Test(limits, the_panes_answer_on_the_deepest_recursion)
{
    write_nested_calls(100000, 2);

    Screen *screen = screen_start(100, 24, "'%s' nested --invert", plain_prowl_program());
    screen_wait_for_load(screen);
    screen_press(screen, "g E");
    wait_for(screen, "too much to unfold at once");
    screen_press(screen, "3 / m a i n Enter");
    wait_for(screen, "so far");
    wait_for(screen, "matches: at least");
    screen_press(screen, "5");
    wait_for(screen, "drill in");
    screen_quit(screen);
}

Test(limits, one_name_in_very_many_modules)
{
    shell_ok("seq 400000 | awk 'BEGIN { print \"events: Ir\" } "
             "{ printf \"ob=lib%%d.so\\nfn=_init\\n1 1\\n\", $1 }' > modules");
    cr_expect_eq(capped("", "modules").status, 0);
}
