/* The handle that the live screens use, against a real keeper and real ptys. */
#include "control/keeper/run.h"

#include <poll.h>
#include <signal.h>

#include "control/launch/processes.h"
#include "control/session/keys.h"
#include "support/script.h"
#include "util/clock.h"

#define PATIENCE (60 * SECOND)

static Run *run;
static Text output;

static void let_go(void)
{
    run_free(run);
    run = NULL;
    array_free(&output);
}

TestSuite(run, .init = enter_scratch, .fini = let_go);

/* `key` and `value` are one more setting, or NULL. */
static void start(const char *command, const char *key, const char *value)
{
    Session session = { 0 };
    Error err;

    cr_assert(!command || target_set(session_add_target(&session, NULL), "command", command, &err));
    cr_assert(!key || session_set(&session, key, value, &err));
    run = run_start(&session, prowl_program(), &err);
    session_clear(&session);
    cr_assert_not_null(run, "%s", err.message);
}

static const RunStatus *status(void)
{
    return run_status(run);
}

static void pump(int64_t deadline, const char *condition)
{
    cr_assert(clock_now() < deadline && status()->state != RUN_FAILED,
              "never came true: %s (state %d; %s)", condition, status()->state,
              status()->problem.message);
    poll(&(struct pollfd){ run_descriptor(run), POLLIN, 0 }, 1, 100);
    run_update(run);
    if (output.count > 1 << 20)
        output.count = 0;
    text_add(&output, run_take_output(run, 0));
}

#define await(condition)                                           \
    for (int64_t deadline = clock_now() + PATIENCE; !(condition);) \
    pump(deadline, #condition)

static bool printed(const char *text)
{
    return slice_contains(text_slice(&output), text);
}

static void work(char letter)
{
    run_send_keys(run, 0, slice_of(formatted("%c\r", letter)));
    await(printed(formatted("did %c", letter)));
}

static void toggle_to(RunState state)
{
    run_order(run, (Order){ ORDER_TOGGLE, 0 });
    await(status()->state == state);
}

static void await_end_of(pid_t pid)
{
    cr_assert_gt(pid, 0);
    script(formatted("await gone %d", pid));
}

Test(run, keys_reach_the_program_and_a_toggle_makes_a_period)
{
    build_worker();
    start("./worker", "paused", "yes");
    await(status()->state == RUN_PAUSED);
    work('a');
    toggle_to(RUN_LOGGING);
    cr_expect_eq(status()->period, 1);
    work('b');
    toggle_to(RUN_PAUSED);
    work('c');
    run_send_keys(run, 0, slice_of("q\r"));
    await(status()->state == RUN_EXITED);

    const char *report = shell_ok("prowl report %s", status()->log);
    expect_contains(report, "berries");
    expect_lacks(report, "apples");
    expect_lacks(report, "cherries");
}

Test(run, the_program_has_a_terminal_of_its_own)
{
    start("sh -c 'read line </dev/tty; stty size; exec sleep 100'", NULL, NULL);
    run_resize(run, 101, 33);
    run_send_keys(run, 0, slice_of("\r"));
    await(printed("33 101"));
    run_send_keys(run, 0, slice_of("\003"));
    await(status()->state == RUN_EXITED);
    cr_expect_eq(status()->exit_signal, SIGINT);
}

Test(run, a_redirected_input_goes_to_the_program)
{
    Session session = { .shares_input = true };
    Error err;

    cr_assert_not_null(freopen(scratch_text("input", "from a file\n"), "r", stdin));
    strings_add(&session_add_target(&session, NULL)->command, "cat");
    run = run_start(&session, prowl_program(), &err);
    session_clear(&session);
    await(status()->state == RUN_EXITED);
    cr_expect(printed("from a file"));
}

Test(run, the_last_output_comes_before_the_end)
{
    start("sh -c 'seq 100000; echo last; exit 3'", NULL, NULL);
    await(status()->state == RUN_EXITED);
    cr_expect(printed("100000\r\nlast"));
    cr_expect_eq(status()->exit_status, 3);
}

Test(run, says_why_it_could_not_start)
{
    start("./missing", NULL, NULL);
    await(status()->state == RUN_FAILED);
    expect_contains(status()->problem.message, "cannot start ./missing");
    cr_expect_str_empty(status()->log);
}

Test(run, names_the_limit_on_a_command_line)
{
    Session session = { 0 };
    Error err;

    strings_add(&session_add_target(&session, NULL)->command, formatted("%070000d", 0));
    cr_expect_null(run_start(&session, prowl_program(), &err));
    expect_contains(err.message, "put the command in a script");
    session_clear(&session);
}

Test(run, a_flood_does_not_get_in_the_way)
{
    start("yes", NULL, NULL);
    await(printed("y\r\ny") && status()->state == RUN_LOGGING);
    toggle_to(RUN_PAUSED);
    run_order(run, (Order){ ORDER_STOP, SIGTERM });
    await(status()->state == RUN_EXITED);
    cr_expect_eq(status()->exit_signal, SIGTERM);
}

Test(run, a_restart_keeps_the_first_log)
{
    start("sleep 100", "output", "first.prowl");
    await(status()->state == RUN_LOGGING);

    pid_t first = status()->pid;
    run_restart(run);
    await(status()->state == RUN_LOGGING && status()->pid != first);
    cr_expect_not(process_is_alive(first));
    expect_contains(status()->log, "/sleep-2");
    run_order(run, (Order){ ORDER_STOP, SIGTERM });
    await(status()->state == RUN_EXITED);
    script("test -s first.prowl -a -s sleep-2*.prowl");
}

Test(run, a_restart_puts_no_log_beside_a_device)
{
    start("sleep 100", "output", "/dev/null");
    await(status()->state == RUN_LOGGING);

    pid_t first = status()->pid;
    run_restart(run);
    await(status()->state == RUN_LOGGING && status()->pid != first);
    cr_expect_str_eq(status()->log, "/dev/null");
}

Test(run, a_restart_gets_the_terminal_as_new)
{
    start("sh -c 'stty -g >> modes; stty raw -echo; echo up $(wc -l < modes); exec sleep 100'",
          NULL, NULL);
    await(printed("up 1"));
    run_restart(run);
    await(printed("up 2"));
    run_order(run, (Order){ ORDER_STOP, SIGTERM });
    await(status()->state == RUN_EXITED);
    cr_expect_str_eq(script("uniq modes | wc -l"), "1\n");
}

Test(run, a_hang_up_ends_the_program_and_the_keeper)
{
    start("sh -c 'echo $PPID > keeper; echo $PROWL_RUN_FOLDER > folder; echo up; exec sleep 100'",
          NULL, NULL);
    await(printed("up") && status()->pid);

    pid_t pid = status()->pid;
    let_go();
    await_end_of(pid);
    script("await gone $(<keeper); test ! -e \"$(<folder)\"");
}

Test(run, a_killed_keeper_is_reported)
{
    setenv("TMPDIR", scratch_file("."), 1);
    start("sh -c 'kill -KILL $PPID'", NULL, NULL);
    await(status()->state == RUN_FAILED);
    expect_contains(status()->problem.message, "was killed");
    cr_expect_eq(run_descriptor(run), -1);
}

static bool is_listed_as_kept(pid_t pid)
{
    ProcessList list = processes_list();
    bool found = false;

    for (size_t i = 0; i < list.count; i++)
        found |= list.items[i].pid == pid && list.items[i].kept &&
                 strcmp(list.items[i].command, "./worker") == 0;
    processes_free(&list);
    return found;
}

Test(run, a_program_that_was_left_is_taken_up_again)
{
    build_worker();
    start("./worker", "output", "x.prowl");
    await(status()->state == RUN_LOGGING);
    work('a');

    pid_t pid = status()->pid;
    expect_failure(shell("prowl attach %d --duration 0.01 -o y.prowl", pid), 1, "another prowl");
    run_order(run, (Order){ ORDER_LEAVE, 0 });
    let_go();
    cr_expect(is_listed_as_kept(pid));

    start(NULL, "attach", formatted("%d", pid));
    await(status()->state == RUN_PAUSED && printed("did a"));
    cr_expect_str_eq(session_name(run_session(run)), "worker");
    toggle_to(RUN_LOGGING);
    work('b');
    let_go();

    Result copy = shell("prowl attach %d --duration 0.01 -qo y.prowl && "
                        "prowl report y.prowl --period 2",
                        pid);
    expect_contains(copy.out, "berries");
    cr_expect_str_empty(copy.err);
    kill(pid, SIGTERM);
    await_end_of(pid);
}

Test(run, stopping_only_detaches_from_a_process_that_was_attached_to)
{
    need_perf_events();

    const char *pid = script("sleep 100 >/dev/null 2>&1 & printf $!; disown");
    start(NULL, "attach", pid);
    await(status()->state == RUN_LOGGING);
    run_order(run, (Order){ ORDER_STOP, SIGTERM });
    await(status()->state == RUN_EXITED);
    script(formatted("if gone %s; then exit 1; fi; kill %s", pid, pid));
}

Test(run, the_state_waits_for_the_recorder)
{
    start("sh -c 'echo up; read line'", "mode", "alloc");
    await(status()->state == RUN_LOGGING && printed("up"));
    kill(status()->pid, SIGSTOP);
    script(formatted("stopped() { ! grep -h State /proc/%d/task/*/status | grep -v stopped; }\n"
                     "await stopped",
                     status()->pid));
    run_order(run, (Order){ ORDER_TOGGLE, 0 });
    await(status()->switching);
    cr_expect_eq(status()->state, RUN_LOGGING);
    kill(status()->pid, SIGCONT);
    await(status()->state == RUN_PAUSED);
}

Test(run, a_site_opens_in_a_browser_if_there_is_a_display)
{
    need_program("mono");
    scratch_text("xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    script("chmod +x xdg-open; mkdir site; echo hello > 'site/My page.aspx'");
    setenv("PATH", formatted("%s:%s", scratch_file("."), getenv("PATH")), 1);
    setenv("DISPLAY", ":0", 1);
    start("'site/My page.aspx'", NULL, NULL);
    await(status()->address[0]);
    expect_contains(status()->address, "/My%20page.aspx");
    expect_contains(script("await test -s opened; cat opened"), status()->address);
    run_order(run, (Order){ ORDER_STOP, SIGTERM });
    await(status()->state == RUN_EXITED);
}
