#include "user/history.h"

#include <sys/wait.h>
#include <unistd.h>

#include "support/command.h"

TestSuite(history, .init = enter_scratch);

static const char *listed(HistoryKind kind)
{
    StringList paths = history_list(kind);
    const char *names = "";

    for (size_t i = 0; i < paths.count; i++)
        names =
            formatted("%s%s%s", names, i ? " " : "", slice_basename(slice_of(paths.items[i])).data);
    strings_free(&paths);
    return names;
}

static void add_log(const char *name)
{
    Error err;

    scratch_text(name, "");
    cr_assert(history_add(HISTORY_LOG, name, &err), "%s", err.message);
}

Test(history, shows_the_last_five_once_each)
{
    for (const char *name = "abcdefc"; *name; name++)
        add_log(formatted("%c", *name));
    cr_expect_str_eq(listed(HISTORY_LOG), "c f e d b");
    cr_expect_str_eq(listed(HISTORY_SESSION), "");
    cr_expect_str_eq(shell_ok("stat -c %%a state/prowl state/prowl/history"), "700\n600\n");

    unlink("e");
    cr_expect_str_eq(listed(HISTORY_LOG), "c f d b a");
}

Test(history, reads_version_1)
{
    shell_ok("install -D $SOURCE/tests/user/files/history-1 state/prowl/history");
    cr_expect_str_eq(listed(HISTORY_LOG), "null zero");
    cr_expect_str_eq(listed(HISTORY_SESSION), "full");
}

Test(history, leaves_a_newer_version_alone_and_replaces_rubbish)
{
    Error err;

    shell_ok("mkdir -p state/prowl; echo 'prowl history 2' >state/prowl/history");
    cr_expect_not(history_add(HISTORY_LOG, "a", &err));
    cr_expect_str_eq(shell_ok("cat state/prowl/history"), "prowl history 2\n");

    shell_ok("head -c 3000 /bin/sh >state/prowl/history");
    add_log("a");
    cr_expect_str_eq(listed(HISTORY_LOG), "a");
}

Test(history, loses_nothing_to_other_writers)
{
    enum { WRITERS = 4, EACH = 5 };
    Error err;
    int status;

    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork() != 0)
            continue;
        for (int i = 0; i < EACH; i++)
            history_add(HISTORY_LOG, formatted("%d-%d", writer, i), &err);
        _exit(0);
    }
    while (wait(&status) > 0)
        cr_expect_eq(status, 0);
    cr_expect_str_eq(shell_ok("grep -c '^log ' state/prowl/history"), "20\n");
}

Test(history, keeps_the_text_of_listed_sessions_only)
{
    Error err;

    cr_assert(history_add(HISTORY_SESSION, scratch_text("run-mine.ini", ""), &err));
    for (int i = 0; i < 22; i++)
        cr_assert(history_keep_session(slice_of(formatted("number %d", i)), &err));

    StringList sessions = history_list(HISTORY_SESSION);
    cr_expect_str_eq(file_content(sessions.items[0]).data, "number 21");
    cr_expect_str_eq(shell_ok("ls state/prowl/*.ini | wc -l"), "20\n");
    cr_expect_eq(access("run-mine.ini", F_OK), 0);
    strings_free(&sessions);
}

Test(history, does_without_a_home)
{
    Error err;

    unsetenv("HOME");
    unsetenv("XDG_STATE_HOME");
    cr_expect_not(history_add(HISTORY_LOG, "a", &err));
    expect_contains(err.message, "no home");
    cr_expect_str_eq(listed(HISTORY_LOG), "");
}
