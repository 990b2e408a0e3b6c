/* Cut and corrupted files. The sanitizers see to it that nothing worse than an error comes of them.
 */
#include "mlpd/damage.h"

#include "support/answers.h"
#include "support/profiles.h"

/* The number of warnings, or -1 for an error. */
static long try_to_read(Slice bytes)
{
    Error err = { "" };
    Profile *profile = import_file(scratch_bytes("damaged", bytes), &(ImportOptions){ 0 }, &err);
    long warnings = profile ? (long)profile->warnings.count : -1;

    cr_assert(profile || err.message[0]);
    profile_free(profile);
    return warnings;
}

void expect_cuts_noticed(Slice whole, size_t from, size_t to, int rounds)
{
    cr_assert_eq(try_to_read(whole), 0);
    for (int i = 0; i < rounds; i++) {
        size_t length = from + (to - from) * (size_t)i / (size_t)rounds;

        cr_expect_neq(try_to_read(slice_head(whole, length)), 0, "cut to %zu bytes", length);
    }
}

void expect_flips_survived(Slice whole, int rounds)
{
    uint8_t *copy = xcalloc(whole.length, 1);
    unsigned seed = 1;
    int noticed = 0;

    for (int i = 0; i < rounds; i++) {
        memcpy(copy, whole.data, whole.length);
        for (int flips = 1 + i % 16; flips; flips--)
            copy[(size_t)rand_r(&seed) % whole.length] ^= (uint8_t)(1 + rand_r(&seed) % 255);
        noticed += try_to_read((Slice){ (const char *)copy, whole.length }) != 0;
    }
    cr_expect_gt(noticed, 0);
    free(copy);
}

static Slice unzipped_sample(const char *name)
{
    shell_ok("zcat \"$SOURCE\"/samples/shop/%s.mlpd.gz >plain", name);
    return file_content(scratch_file("plain"));
}

static void damage_sample(const char *name)
{
    enum { SHUTDOWN_BYTES = 20000 }; /* after the main thread's end, a cut may look whole */
    Slice log = unzipped_sample(name);

    expect_cuts_noticed(log, 0, 120, 60);
    expect_cuts_noticed(log, 120, log.length - SHUTDOWN_BYTES, 10);
    expect_flips_survived(log, 16);
}

Test(damage, calls)
{
    damage_sample("calls");
}

Test(damage, samples)
{
    damage_sample("sample");
}

Test(damage, heapshots)
{
    damage_sample("heap");
}

Test(damage, gzip)
{
    Slice zipped = file_content(source_file("samples/shop/sample.mlpd.gz"));

    expect_cuts_noticed(zipped, 0, zipped.length, 20);
    expect_cuts_noticed(zipped, zipped.length - 10, zipped.length, 10);
    expect_flips_survived(zipped, 20);
}

Test(damage, a_cut_gzip_stream_gets_one_warning)
{
    shell_ok("head -c 100000 \"$SOURCE\"/samples/shop/calls.mlpd.gz >cut");
    cr_expect_str_eq(warnings_of(ask("cut")),
                     "the gzip stream is cut short at byte 100000; what comes before is shown; "
                     "if this is a copy, make it again\n");
}

Test(damage, reading_goes_on_after_bytes_that_are_no_buffer)
{
    Slice log = unzipped_sample("heap");
    size_t first = slice_find(log, "\x01LPM");

    shell_ok("{ head -c %zu plain; echo 'not a buffer'; tail -c +%zu plain; } >odd", first,
             first + 1);

    Answers odd = ask("odd");
    expect_answer(odd, "", "total", answer(ask("plain"), "", "total"));
    expect_contains(warnings_of(odd), formatted("bytes %zu to %zu are damaged", first, first + 12));
}

Test(damage, is_not_seen_in_logs_that_were_appended)
{
    static const char *const logs[] = { "calls", "heap", "sample" };

    for (size_t i = 0; i < LENGTH(logs); i++) {
        shell_ok("gzip -dc \"$SOURCE\"/samples/shop/%s.mlpd.gz >one; cat one one >two", logs[i]);

        Answers one = ask("one"), two = ask("two");

        expect_answer(two, "", "total", 2 * answer(one, "", "total"));
        cr_expect_str_eq(warnings_of(two), warnings_of(one));
        shell_ok("prowl report two --view summary");
    }
    expect_contains(warnings_of(ask("<(cat one; head -c 20 one)")),
                    "header of this Mono log is cut");
}
