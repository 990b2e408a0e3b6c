#include "control/session/file.h"
#include "control/session/keys.h"
#include "control/session/words.h"
#include "support/script.h"
#include "util/clock.h"

static const char *printed(const Session *session)
{
    Text text = { 0 };

    session_print(session, &text);
    text_string(&text);
    return until_test_ends(text.items);
}

static const char *mistake_in(const char *content)
{
    Session session = { 0 };
    Error err;

    cr_assert_not(session_read(&session, scratch_text("s.ini", content), &err), "%s", content);
    cr_expect_eq(session.targets.count, 0);
    return formatted("%s", err.message);
}

Test(session, reads_version_1)
{
    Session session = { 0 };
    Error err;

    cr_assert(session_read(&session, source_file("tests/control/sessions/version-1.ini"), &err),
              "%s", err.message);
    cr_expect(slice_ends(slice_of(session.folder), "/tests/control"));
    cr_expect_eq(session.record.modes, MODE_CALLS | MODE_ALLOC);
    cr_expect_eq(session.duration, 2500 * MILLISECOND);
    cr_expect(session.paused && session.numbered && session.record.exact_callers && !session.keep);
    cr_expect_str_eq(session.record.only.items[1], "Shop.Data");
    cr_expect_str_eq(session.before.items[0], "./reset-database; echo ready");
    cr_expect_str_eq(session.after.items[0], "cp \"$PROWL_REPORT\" latest.prowl");
    cr_assert_eq(session.targets.count, 2);

    const Target *load = &session.targets.items[0], *server = &session.targets.items[1];
    cr_expect_str_eq(load->command.items[3], "two #words");
    cr_expect_eq(load->command.count, 4);
    cr_expect(load->unprofiled && load->delay == SECOND / 4 && load->order == 2);
    cr_expect(server->background && !server->unprofiled);
    cr_expect_str_eq(server->environment.items[0], "SHOP_MODE=test");
    session_clear(&session);
}

Test(session, names_each_mistake_with_its_line)
{
    static const char *const cases[][2] = {
        { "[session]\n\nmode = cals\n", "s.ini:3: mode: 'cals' is not one of sample, calls" },
        { "[session]\r\rmode = cals\r", "s.ini:3: mode: 'cals'" },
        { "; old Mac\r[session]\r\nname = x\rmode = cals\n", "s.ini:4: mode: 'cals'" },
        { "[session]\nrat = 5\n", "s.ini:2: rat: no such setting" },
        { "[session]\nrate = 0\n", "s.ini:2: rate: '0' is not a whole number" },
        { "[session]\nduration = -1\n", "s.ini:2: duration:" },
        { "[session]\npaused = maybe\n", "s.ini:2: paused: expected yes or no" },
        { "[session]\nversion = 2\n", "s.ini:2: this prowl reads sessions of version 1" },
        { "[session]\nmode\n", "s.ini:2: expected" },
        { "mode = calls\n", "s.ini:1: mode belongs under [session]" },
        { "[tagret a]\ncommand = a\n", "s.ini:2: command belongs under" },
        { "[target a]\ncommand = a 'b\n", "s.ini:2: command: a ' is not closed" },
        { "[target a]\ncommand = a\nenv = =X\n", "s.ini:3: env: expected NAME=VALUE" },
        { "[target a]\ncommand = a\nport = 65536\n", "s.ini:3: port:" },
        { "[target a]\n\nfolder = x\n", "s.ini:3: this target needs a line" },
        { "[target a]\ncommand = a\n[target a]\ncommand = b\n", "s.ini:4: this target has a" },
        { "[target a]\ncommand = a\n[target b]\ncommand = b\n[target a]\norder = 1\n",
          "s.ini:6: another target has this name, at line 2" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_contains(mistake_in(cases[i][0]), cases[i][1]);
}

static const char *awkward_text(unsigned *seed)
{
    static const char alphabet[] = "ab \t\n\r\v\f\"'\\$;#=:[]n\xc3\xa9";
    char text[9] = "";

    for (int i = 0, length = 1 + rand_r(seed) % 8; i < length; i++)
        text[i] = alphabet[(size_t)rand_r(seed) % (sizeof alphabet - 1)];
    return formatted("%s", text);
}

Test(session, any_text_survives_printing_and_parsing)
{
    unsigned seed = 1;

    for (int round = 0; round < 500; round++) {
        Session session = { 0 }, copy = { 0 };
        Error err;

        strings_add(&session.before, awkward_text(&seed));
        strings_add(&session.record.only, awkward_text(&seed));
        for (int i = 0; i < 3; i++) {
            StringList *command = &session_add_target(&session, NULL)->command;

            strings_add(command, awkward_text(&seed));
            strings_add(command, i ? awkward_text(&seed) : "");
        }
        cr_assert(session_parse(&copy, slice_of(printed(&session)), &err), "%s", err.message);
        cr_assert_str_eq(copy.before.items[0], session.before.items[0]);
        cr_assert_str_eq(copy.record.only.items[0], session.record.only.items[0]);
        cr_assert_eq(copy.targets.count, 3);
        for (size_t i = 0; i < 6; i++)
            cr_assert_str_eq(copy.targets.items[i / 2].command.items[i % 2],
                             session.targets.items[i / 2].command.items[i % 2]);
        session_clear(&session);
        session_clear(&copy);
    }
}

Test(session, a_written_file_reads_back_the_same)
{
    Session session = { 0 }, copy = { 0 };
    Error err;

    script("mkdir -p a/b c && cp \"$SOURCE/tests/control/sessions/version-1.ini\" a/b/s.ini");
    cr_assert(session_read(&session, "a/b/s.ini", &err));
    cr_assert(session_write(&session, "c/s.ini", &err));
    expect_contains(file_content("c/s.ini").data, "\nfolder = ../a\n");
    cr_assert(session_read(&copy, "c/s.ini", &err));
    cr_expect_str_eq(printed(&copy), printed(&session));
    session_clear(&session);
    session_clear(&copy);
}

Test(session, runs_commands_and_targets_in_order)
{
    scratch_text("s.ini", "[session]\n"
                          "name = my order\n"
                          "reports = logs\n"
                          "timestamp = no\n"
                          "before = echo one >> trail\n"
                          "before = echo two | tee -a trail\n"
                          "after = echo \"${PROWL_REPORT##*/}\" >> trail\n"
                          "[target client]\n"
                          "command = sh -c 'until grep -q server trail; do sleep 0.02; done; "
                          "echo client $$ $WORD ${PROWL_LOG:-plain} >> trail; exit 4'\n"
                          "env = WORD=hello\n"
                          "profile = no\n"
                          "order = 2\n"
                          "[target server]\n"
                          "command = sh -c 'echo server $$ >> trail; exec sleep 100'\n"
                          "background = yes\n"
                          "order = 1\n");

    Result result = shell("mkdir away && cd away && prowl record --session ../s.ini");
    int server, client;

    expect_failure(result, 4, "two\n");
    cr_expect_str_empty(result.out);
    cr_assert_eq(
        sscanf(file_content("trail").data, "one two server %d client %d", &server, &client), 2);
    expect_contains(file_content("trail").data, "hello plain\nmy_order-1.prowl\n");
    script(formatted("gone %d", server));
}

Test(session, a_failed_command_stops_the_run_but_not_the_cleaning_up)
{
    scratch_text("s.ini", "[session]\nbefore = exit 3\nafter = touch cleaned\noutput = x.prowl\n"
                          "[target]\ncommand = touch started\n");
    expect_failure(shell("prowl record --session s.ini"), 1, "'exit 3' failed with status 3");
    script("test -e cleaned -a ! -e started -a ! -e x.prowl");
}

Test(session, a_target_that_cannot_start_ends_those_before_it)
{
    scratch_text("broken", "#!/no/such/interpreter\n");
    scratch_text("s.ini", "[target a]\ncommand = sleep 200\n[target b]\ncommand = ./broken\n");
    expect_failure(shell("chmod +x broken; prowl record --session s.ini | cat"), 1,
                   "cannot start ./broken");
}

Test(session, a_background_target_that_fails_is_reported)
{
    scratch_text("s.ini", "[target server]\ncommand = sh -c 'exit 5'\nbackground = yes\n"
                          "[target client]\ncommand = sleep 100\n");
    script("prowl record --session s.ini 2>err &\n"
           "await grep 'server ended early, with status 5' err");
}

Test(session, one_signal_switches_two_targets)
{
    build_worker();
    scratch_text("s.ini", "[target left]\ncommand = sh -c './left <left.in; true'\n"
                          "[target right]\ncommand = sh -c 'exec ./right <right.in'\n");

    const char *report = script("cp worker left; cp worker right; mkfifo left.in right.in\n"
                                "prowl record --session s.ini --paused -o x.prowl >out 2>err &\n"
                                "exec 3>left.in 4>right.in\n"
                                "echo a >&3; await grep 'did a' out; await grep paused err\n"
                                "kill -USR1 $!; await grep 'period 1' err\n"
                                "echo b >&3; echo c >&4; exec 3>&- 4>&-; wait $!\n"
                                "prowl report x.prowl --format csv");

    expect_lacks(report, "apples");
    expect_contains(report, "berries,left");
    expect_contains(report, "cherries,right");
}

Test(session, a_command_line_can_be_saved_and_repeated)
{
    cr_expect_str_eq(script("prowl record --save-session s.ini --env 'A=x y' -- "
                            "sh -c 'echo \"$A\" \"$0\"' \"it's\"\n"
                            "prowl record --session s.ini"),
                     "x y it's\nx y it's\n");
}

Test(session, a_saved_command_line_works_in_another_copy)
{
    script("mkdir mine; (cd mine; prowl record --save-session s.ini -o x.prowl true; rm x.prowl)\n"
           "cp -r mine yours; prowl record --session yours/s.ini\n"
           "test -s yours/x.prowl -a ! -e mine/x.prowl");
}

Test(session, a_report_folder_overrides_the_output_of_the_file)
{
    scratch_text("s.ini", "[session]\noutput = x.prowl\n[target]\ncommand = true\n");
    script(
        "prowl record --session s.ini --reports logs; test -s logs/true-*.prowl -a ! -e x.prowl");
}
