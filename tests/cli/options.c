/* Every option either changes what a view or an export gives, or is refused by name. */
#include "analysis/catalog/catalog.h"
#include "export/export.h"
#include "logs.h"

static const char *const view_options[] = {
    "--metric objects", "--thread first",      "--process client",
    "--time 0:1.25",    "--period 1",          "--focus Help",
    "--drop Help",      "--merge Help",        "--collapse",
    "--group class",    "--as-system lib.dll", "--as-mine mscorlib.dll",
    "--invert",         "--threshold 45",      "--call 1",
};

static void write_logs(void)
{
    /* The view of instructions needs machine code. */
    const char *main_at =
        shell_ok("echo 'int main(void) {}' | cc -x c - -o app.exe -Wl,--build-id=0x" APP_BUILD_ID
                 " && nm app.exe | grep ' main$'");
    uint32_t address = (uint32_t)strtoul(main_at, NULL, 16);

    write_rich_log_with_code("rich", 2, address);
    write_rich_log_with_code("old", 1, address);
}

TestSuite(options, .init = write_logs);

/* The exit status, and a checksum of what was printed. */
static Result outcome(const char *arguments, const char *option)
{
    return shell("%s %s %s | cksum", plain_prowl_program(), arguments, option);
}

static bool is_refused(Result result, const char *option)
{
    return result.status == 2 && strstr(result.err, formatted("%.*s does not go with",
                                                              (int)strcspn(option, " "), option));
}

static void expect_effect(const char *arguments, Result plain, const char *option)
{
    Result result = outcome(arguments, option);

    cr_expect(is_refused(result, option) ||
                  (result.status == 0 && strcmp(result.out, plain.out) != 0),
              "%s %s: status %d %s", arguments, option, result.status,
              result.status ? result.err : "and no change");
}

static const char *subject_of(const TreeKind *kind)
{
    return !kind->needs_subject ? "" : kind->obeys & CHOICE_METRIC ? "--of Job" : "--of Item";
}

static const char *other_subject_of(const TreeKind *kind)
{
    return strcmp(kind->name, "slowest") == 0 ? "--of Leaf"
           : !kind->needs_subject             ? "--of lock"
           : kind->obeys & CHOICE_METRIC      ? "--of App:Leaf"
                                              : "--of Tag";
}

Test(options, of_every_view)
{
    const TreeKind *kind;

    for (size_t k = 0; (kind = tree_kind(k)); k++) {
        const char *arguments =
            formatted("report rich --format json --view %s %s", kind->name, subject_of(kind));
        Result plain = outcome(arguments, "");

        cr_assert_eq(plain.status, 0, "%s: %s", arguments, plain.err);
        for (size_t i = 0; i < LENGTH(view_options); i++)
            expect_effect(arguments, plain, view_options[i]);
        expect_effect(arguments, plain, other_subject_of(kind));
        expect_effect(arguments, plain, "--snapshot 4");
        expect_effect(arguments, plain, "--since 2");
    }
}

Test(options, of_every_comparison)
{
    const TreeKind *kind;

    for (size_t k = 0; (kind = tree_kind(k)); k++) {
        const char *view = formatted("--format json --view %s %s", kind->name, subject_of(kind));
        const char *arguments = formatted("diff old rich %s", view);
        Result compared = outcome(arguments, "");

        if (compared.status == 2 && strstr(compared.err, "cannot be compared"))
            continue;
        cr_expect_eq(compared.status, 0, "%s: %s", arguments, compared.err);
        cr_expect_str_neq(compared.out, outcome("report rich", view).out, "%s compares nothing",
                          view);
        expect_effect(arguments, compared, "--shares");
    }
}

Test(options, of_every_export)
{
    for (const Exporter *exporter = exporters; exporter->name; exporter++) {
        const char *arguments = formatted("export rich --to %s", exporter->name);
        Result plain = outcome(arguments, "");

        cr_assert_eq(plain.status, 0, "%s: %s", arguments, plain.err);
        for (size_t i = 0; i < LENGTH(view_options); i++)
            expect_effect(arguments, plain, view_options[i]);
    }
}

Test(options, that_would_be_overruled_are_refused)
{
    expect_failure(shell("prowl report rich --view heap --snapshot 2 --period 2"), 2, "both pick");
    expect_failure(shell("prowl report rich --view allocations --metric time"), 1,
                   "not measured in time");
    shell_ok("prowl export rich --to pprof -o rich.pb.gz && prowl report rich.pb.gz --elf /bin/sh");
    expect_failure(shell("prowl report rich --elf /bin/sh"), 2,
                   "for these formats: gmon.out, pprof");
    expect_failure(shell("prowl report rich --clock-hz 1MHz"), 2, "for these formats: cycles");
}
