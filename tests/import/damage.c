/* Every reader, given files that are cut, corrupt, beyond a limit, or no profile at all. */
#include <glob.h>

#include "samples.h"
#include "support/answers.h"
#include "support/profiles.h"

/* The sanitizers judge the rest. */
static void expect_profile_or_reason(Slice content)
{
    Error err = { "" };
    const char *path = scratch_bytes("damaged", content);
    Profile *profile = import_file(path, &(ImportOptions){ .memory_limit = 64 << 20 }, &err);

    if (!profile && strlen(err.message) < strlen(path) + strlen(": it is bad"))
        cr_expect_fail("no reason in `%s`", err.message);
    profile_free(profile);
}

static void damage(const char *path)
{
    enum { TRIALS = 60 };
    static const char bytes[] = "0199-+*=:;,.\"[]{}() \t\n\0\x80\xff";
    Slice whole = file_content(path);
    char *copy = xresize(NULL, whole.length, 1);
    unsigned seed = 1;

    for (size_t trial = 0; trial < TRIALS; trial++) {
        expect_profile_or_reason(slice_head(whole, whole.length * trial / TRIALS));
        memcpy(copy, whole.data, whole.length);
        for (size_t flips = 0; flips <= trial % 4; flips++)
            copy[(size_t)rand_r(&seed) % whole.length] =
                bytes[(size_t)rand_r(&seed) % sizeof bytes];
        expect_profile_or_reason((Slice){ copy, whole.length });
    }
    free(copy);
}

Test(damage, cuts_and_flips_give_a_profile_or_a_reason)
{
    glob_t found;

    cr_assert_eq(glob(source_file("tests/import/samples/*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        damage(found.gl_pathv[i]);
    globfree(&found);
}

Test(damage, a_python_dump_keeps_what_comes_before_a_cut)
{
    need_program("python3");
    shell_ok("echo 'print(sum(range(9)))' > a.py && python3 -m cProfile -o dump a.py");
    damage("dump");
    expect_contains(warnings_of(ask("<(head -c -20 dump)")), "what comes before is shown");
}

Test(damage, json_keeps_what_comes_before_a_cut)
{
    Answers stats = ask("<(head -c 200 " SAMPLES "devtools.trace.json)");

    expect_answer(stats, "layout", "self", 5000);
    expect_contains(warnings_of(stats), "ends early, at byte 200");
}

Test(damage, text_that_is_cut_within_a_line_says_so)
{
    expect_contains(warnings_of(ask("<(printf 'dd 7 1.5: cycles:\\n\\t10 spin (/a)\\n\\t20 ma')")),
                    "cut short");
    expect_contains(warnings_of(ask("<(printf 'events: Ir\\nfn=main\\n1 5\\nfn=st')")),
                    "middle of line 4");
}

Test(damage, a_whole_last_line_needs_no_end)
{
    static const char *const files[] = { "half-ticks.gprof", "gnu.gprof",
                                         "bsd.gprof",        "callgraph.opreport",
                                         "hybrid-cpu.perf",  "relative-positions.callgrind" };

    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        cr_expect_str_eq(warnings_of(ask("<(printf %%s \"$(cat " SAMPLES "%s)\")", files[i])), "",
                         "%s", files[i]);
}

Test(pasted, reports_may_have_no_break_spaces_and_colours)
{
    static const char *const files[] = { "gnu.gprof", "callgraph.opreport", "two-events.perf.txt" };

    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        cr_expect_str_eq(shell_ok("expand " SAMPLES
                                  "%s | sed 's/ /\xc2\xa0/g; s/$/\033[0m/' | prowl report - 2>&1",
                                  files[i]),
                         shell_ok("prowl report - < " SAMPLES "%s 2>&1", files[i]));
}

static void expect_refusal(const char *writer, const char *options, const char *reason)
{
    Result result = shell("(%s) > file; prowl report file %s", writer, options);

    cr_expect_eq(result.status, 1, "%s", writer);
    expect_contains(result.err, reason);
}

Test(limits, are_named_when_they_are_passed)
{
    expect_refusal("yes 'f;' | head -100001 | tr -d '\\n'; echo g 1", "", "100000 frames");
    expect_refusal("echo 'a 1 1.0: cycles:'; yes $'\\t1 f (m)' | head -100001", "",
                   "100000 frames");
    expect_refusal("echo '[{\"ph\":\"B\",\"args\":'; yes [ | head -10000", "", "limit of 10000");
    expect_refusal("echo 'a;b 1'; yes | head -2000000 | tr -d '\\n'; echo ' 1'", "", "1 MiB");
    expect_refusal("yes 'a;b 9000000000000000000' | head -2", "", "64 bits");
    expect_refusal("echo [; yes '{\"ph\":\"B\",\"ts\":1},' | head -50000", "--max-memory 1M",
                   "--max-memory");
}

Test(limits, allow_the_deepest_stack)
{
    shell_ok("(seq -f 'f%%.0f;' 99999 | tr -d '\\n'; echo leaf 7) > deep");
    expect_answer(
        parse_answers(shell_ok("%s report deep --top 1 --format json", plain_prowl_program())),
        "leaf", "self", 7);
}

Test(foreign, files_get_advice)
{
    expect_refusal("cat /bin/sh", "", "prowl run");
    expect_refusal("echo 'a;b 1' | xz", "", "xz -dc");
    expect_refusal("echo 'ms_print arguments: massif.out.7.'", "", "open massif.out");
    expect_refusal("printf 'goroutine profile: total 7\\n7 @ 0x43 0x44\\n'", "", "pprof -proto");
    expect_refusal("echo 'JAVA PROFILE 1.0.1, created Mon Jan  5'", "", "stackcollapse-hprof");
    expect_refusal("printf 'JAVA PROFILE 1.0.2\\0'", "", "heap dump");
    expect_refusal("echo '{\"name\": \"shop\"}'", "", "this is JSON, but");
    expect_refusal("printf 'Dear all,\\nsee page 3\\nThanks\\n'", "", "folded stacks");
}
