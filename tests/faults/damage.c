/* Cut and corrupted files. */
#include <glob.h>
#include <libgen.h>

#include "capped.h"
#include "feed.h"
#include "support/answers.h"
#include "util/hash.h"
#include "util/memory.h"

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

Test(damage, that_costs_a_mono_log_its_names_is_noticed)
{
    Answers answers = ask("<(gzip -dc $SOURCE/samples/shop/calls.mlpd.gz | "
                          "{ dd bs=100000 count=1 iflag=fullblock status=none; "
                          "printf XXXXXXXXXXXXXXXX; tail -c +17; })");

    expect_contains(warnings_of(answers), "never names");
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
