/* The controller's books, with this process playing the recorder. */
#include "record/agents.h"

#include "support/script.h"

static Recorders recorders;

static void open_recorders(void)
{
    Error err;

    setenv("TMPDIR", scratch_file("."), 1);
    cr_assert(recorders_open(&recorders, &err), "%s", err.message);
}

static void close_recorders(void)
{
    recorders_close(&recorders);
}

TestSuite(recorders, .init = open_recorders, .fini = close_recorders);

Test(recorders, a_pid_of_another_namespace_gets_no_orders)
{
    Notice notice = { .kind = NOTICE_ANNOUNCE, .tid = gettid() };

    cr_assert(protocol_notify(recorders.folder, notice) && recorders_receive(&recorders, &notice));
    cr_assert_eq(recorders.live.count, 1);
    recorders.live.count = 0;

    notice.pid_space++;
    cr_assert_eq(write(recorders.notices, &notice, sizeof notice), sizeof notice);
    cr_assert(recorders_receive(&recorders, &notice));
    cr_expect_eq(recorders.live.count, 0);
    cr_expect_eq(notice.kind, NOTICE_WARNING);
    expect_contains(notice.text, "pid namespace");
}

Test(recorders, a_stand_in_for_the_folder_is_not_used)
{
    const char *stand_in = scratch_file("stand-in");

    recorders_set_period(&recorders, 3);
    cr_assert_eq(symlink(recorders.folder, stand_in), 0);
    cr_expect_eq(protocol_period(recorders.folder), 3);
    cr_expect_eq(protocol_period(stand_in), 0);
    cr_expect_not(protocol_notify(stand_in, (Notice){ .kind = NOTICE_EXIT }));
}
