/* Writing a file must not cost the user a profile. */
#include "log/writer.h"
#include "support/command.h"

static void expect_refusal(const char *command, const char *message)
{
    Result result = shell("%s", command);

    cr_expect_eq(result.status, 1, "%s: %d", command, result.status);
    expect_contains(result.err, message);
}

Test(outputs, an_input_is_replaced_only_whole_and_in_its_own_format)
{
    shell_ok("printf 'main;a 1\\nmain;b 2\\n' > in; ln -s in link");
    expect_refusal("prowl report in -o link", "link is the profile itself");
    expect_refusal("prowl diff in in -o in", "in is the profile itself");
    expect_refusal("prowl export in --to svg -o in", "in is the profile itself");
    expect_refusal("prowl export in --to folded --drop b -o in", "in is the profile itself");
    cr_expect_str_eq(shell_ok("prowl export in in --to folded -o in; cat in"),
                     "main;a 2\nmain;b 4\n");
}

Test(outputs, a_recording_is_not_replaced)
{
    LogWriter *log = log_open(scratch_text("live.prowl", ""));

    expect_refusal("echo 'main;a 1' | prowl export - -o live.prowl",
                   "live.prowl is being recorded");
    log_close(log);
}

Test(outputs, a_limit_on_size_is_an_error_that_names_the_file_and_keeps_the_old_one)
{
    static const char *const commands[] = { "export --to prowl", "export --to pprof",
                                            "export --to folded", "report --format csv" };

    scratch_text("kept", "old\n");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        Result result =
            shell("ulimit -f 1; prowl %s $SOURCE/samples/shop/calls.mlpd.gz -o kept", commands[i]);

        cr_expect_eq(result.status, 1, "%s: %d", commands[i], result.status);
        expect_contains(result.err, "/kept");
        expect_contains(result.err, "File too large");
    }
    cr_expect_str_eq(shell_ok("cat kept*"), "old\n");
}

Test(outputs, a_report_format_in_the_wrong_place_gets_a_hint)
{
    scratch_text("in", "main;a 1\n");
    expect_contains(shell("prowl report in -o out.csv").err, "--format csv");
    expect_contains(shell("prowl export in --to csv").err, "try prowl report");
    cr_expect_str_empty(shell("prowl report in -o out.txt").err);
}
