/* No command that succeeds leaves a good file worse than it was. */
#include "logs.h"

static void write_files(void)
{
    write_rich_log("a.prowl", 1);
    shell_ok("cp a.prowl kept; head -c 60 a.prowl >stub; echo 'main 1' >good.folded");
}

TestSuite(replacing, .init = write_files);

Test(replacing, a_profile_is_not_lost_to_its_own_output)
{
    const char *const commands[] = {
        "prowl export a.prowl --focus Help -o a.prowl",
        "prowl export a.prowl --flatten -o ./a.prowl",
        "prowl export - --thread first -o a.prowl <a.prowl",
        "prowl report - -o a.prowl <a.prowl",
        "cat a.prowl | prowl report - -o a.prowl",
        "prowl export good.folded --to folded -o a.prowl",
        "prowl report - -o good.folded <good.folded",
    };

    for (size_t i = 0; i < LENGTH(commands); i++)
        expect_failure(shell("%s", commands[i]), 1, "would be lost");
    expect_failure(shell("cat kept stub >cut.prowl; prowl export cut.prowl -o cut.prowl"), 1,
                   "would be lost");
    shell_ok("cmp a.prowl kept && prowl export a.prowl kept -o a.prowl");
    expect_answer(ask("a.prowl"), "", "total", 2 * answer(ask("kept"), "", "total"));
}

Test(replacing, nothing_takes_the_place_of_something)
{
    finish_log(start_log("empty"));
    expect_failure(shell("prowl export stub -o a.prowl"), 1, "stub: nothing could be read");
    expect_failure(shell("prowl report stub -o good.folded"), 1, "stub: nothing could be read");
    expect_failure(shell("prowl export empty -o a.prowl"), 1, "nothing to export");
    expect_failure(shell("prowl export kept --focus Missing -o good.folded"), 1,
                   "nothing to export");
    shell_ok("cmp a.prowl kept && grep -qx 'main 1' good.folded");
}

Test(replacing, a_session_replaces_only_a_session)
{
    scratch_text("notes.md", "# Notes\n");
    expect_failure(shell("prowl record --save-session a.prowl -o x.prowl true"), 1,
                   "is no sound session");
    expect_failure(shell("prowl record --save-session notes.md -o x.prowl true"), 1,
                   "is no sound session");
    expect_failure(shell("prowl record --save-session both -o both true"), 2, "a file each");
    shell_ok("cmp a.prowl kept && prowl record --save-session s.ini -o x.prowl true && "
             "prowl record --save-session s.ini -o y.prowl true && grep -q y.prowl s.ini");
}
