/* Cut and corrupted files, and files at the limits. */
#include <glob.h>
#include <libgen.h>

#include "feed.h"
#include "support/answers.h"
#include "util/hash.h"
#include "util/memory.h"

/* The real program, under a cap on its address space, which a sanitizer's would not start under. */
static Result capped(const char *before, const char *arguments)
{
    return shell("ulimit -v 4000000; %s '%s' report %s > /dev/null", before, plain_prowl_program(),
                 arguments);
}

static void expect_verdict(const char *what, bool must_notice)
{
    Result result = capped("", "damaged --view tree");

    cr_assert_leq(result.status, 1, "%s: status %d\n%s", what, result.status, result.err);
    if (result.status == 1 || must_notice)
        cr_assert(strstr(result.err, "damaged: "), "%s: no word of it, but: %s", what, result.err);
}

/* A text file that is cut at the end of a line can look whole; a binary one cannot. */
static void damage(const char *path, bool notices_cuts)
{
    enum { TRIES = 12, FLIPS = 4 };
    Slice whole = file_content(path);
    unsigned char *copy = until_test_ends(xcalloc(whole.length, 1));

    for (uint64_t seed = 0; seed < TRIES; seed++) {
        scratch_bytes("damaged", slice_head(whole, seed < 3 ? 1 + 9 * seed
                                                            : hash_mix(seed, 1) % whole.length));
        expect_verdict(formatted("%s, cut %d", path, (int)seed), notices_cuts);
        memcpy(copy, whole.data, whole.length);
        for (uint64_t flip = 0; flip < FLIPS; flip++)
            copy[hash_mix(seed, flip) % (whole.length >> 3 * flip | 1)] ^=
                1 + hash_mix(flip, seed) % 255;
        scratch_bytes("damaged", (Slice){ (char *)copy, whole.length });
        expect_verdict(formatted("%s, flips %d", path, (int)seed), false);
    }
}

Test(damage, to_the_samples)
{
    static const char *const logs[] = { "calls", "sample", "heap" };

    for (size_t i = 0; i < LENGTH(logs); i++) {
        shell_ok("gzip -dc $SOURCE/samples/shop/%s.mlpd.gz > plain", logs[i]);
        damage("plain", true);
        damage(source_file(formatted("samples/shop/%s.mlpd.gz", logs[i])), true);
    }
}

Test(damage, to_what_prowl_writes)
{
    static const char *const formats[] = { "prowl",  "pprof",     "speedscope",
                                           "chrome", "callgrind", "folded" };

    for (size_t i = 0; i < LENGTH(formats); i++) {
        shell_ok("'%s' export $SOURCE/samples/shop/calls.mlpd.gz --flatten --to %s -o %s",
                 plain_prowl_program(), formats[i], formats[i]);
        damage(formats[i], i < 4);
    }
}

/* Files in regressions/TARGET/ are replayed as the fuzzer would feed them. */
Test(damage, kept_for_the_fuzz_targets)
{
    glob_t found;

    enter_scratch();
    cr_assert_eq(glob(source_file("tests/faults/regressions/*/*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Slice bytes = file_content(found.gl_pathv[i]);
        const char *target = basename(dirname(until_test_ends(xstrdup(found.gl_pathv[i]))));

        cr_expect(feed(target, bytes), "%s no longer reaches its reader", found.gl_pathv[i]);
    }
    globfree(&found);
}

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
