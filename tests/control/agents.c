/* The controller's books, with this process playing the agent. */
#include "record/agents.h"

#include "control/launch/run_folder.h"
#include "support/script.h"

static char *folder;
static Agents agents;

static void open_agents(void)
{
    Error err;

    setenv("TMPDIR", scratch_file("."), 1);
    agents.run_folder = folder = run_folder_make(&agents.notices, &err);
    cr_assert(folder, "%s", err.message);
}

static void close_agents(void)
{
    run_folder_remove(folder);
    array_free(&agents.live);
    free(folder);
}

TestSuite(agents, .init = open_agents, .fini = close_agents);

Test(agents, a_pid_of_another_namespace_gets_no_orders)
{
    Notice notice = { .kind = NOTICE_ANNOUNCE, .tid = gettid() };

    cr_assert(protocol_notify(folder, notice) && agents_receive(&agents, &notice));
    cr_assert_eq(agents.live.count, 1);
    agents.live.count = 0;

    notice.pid_space++;
    cr_assert_eq(write(agents.notices, &notice, sizeof notice), sizeof notice);
    cr_assert(agents_receive(&agents, &notice));
    cr_expect_eq(agents.live.count, 0);
    cr_expect_eq(notice.kind, NOTICE_WARNING);
    expect_contains(notice.text, "pid namespace");
}

Test(agents, a_stand_in_for_the_folder_is_not_used)
{
    const char *stand_in = scratch_file("stand-in");

    agents_order(&agents, (Order){ ORDER_ON, 3 });
    cr_assert_eq(symlink(folder, stand_in), 0);
    cr_expect_eq(protocol_period(folder), 3);
    cr_expect_eq(protocol_period(stand_in), 0);
    cr_expect_not(protocol_notify(stand_in, (Notice){ .kind = NOTICE_EXIT }));
}
