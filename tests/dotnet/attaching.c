/* Processes that ran before prowl came. */
#include <unistd.h>

#include "checks.h"
#include "support/screen.h"

#define WORK "Shop.Scenes.Work() > " SPIN
#define ATTACH "prowl attach $pid -o x.prowl"

/* Runs the scene Serve, whose id is $pid, and expects it to end well after the steps. */
static void serve(const char *wrapper, const char *steps)
{
    converse(formatted("%s dotnet Scenes.dll Serve", wrapper),
             formatted("await grep ready out; pid=$prowl\n%s", steps));
    expect_contains(shell_ok("cat out"), "done");
}

#define SAMPLE_UNTIL_NAMED(command)                                      \
    command " 2>news & attached=$!\n"                                    \
            "await bash -c 'prowl report x.prowl | grep Scenes.Churn'\n" \
            "kill $attached; wait $attached\n"

Test(attaching, samples_and_allocations_need_no_restart_and_leave_no_trace_running)
{
    need_perf_events();
    prepare_scenes(8);
    serve("",
          "pipes() { grep -l EventPipe /proc/$pid/task/*/comm | wc -l; }; before=$(pipes)\n" ATTACH
          " --mode sample,alloc 2>news & attached=$!\n"
          "await bash -c 'prowl report x.prowl --view allocations | grep SellOnline'\n"
          "await bash -c 'prowl report x.prowl | grep Scenes.Churn'\n"
          "(($(pipes) > before)); kill -USR2 $attached\n"
          "as_before() { (($(pipes) == before)); }; await as_before\n"
          "kill $attached; wait $attached");
    expect_row(ask("x.prowl --view tree --top 0"), WORK);
    expect_line("x.prowl", "the hot line");
    cr_expect_eq(atoi(shell_ok("prowl report x.prowl --view threads | grep -c worker")), 1);
}

Test(attaching, a_leak_is_traced_to_its_field)
{
    prepare_scenes(10);
    serve("", "echo 1000 >&3; await grep 'leaked 1000' out\n" ATTACH
              " --mode heap --paused 2>news & attached=$!; await grep paused news\n"
              "kill -RTMIN $attached; await grep snapshot news\n"
              "echo 2500 >&3; await grep 'leaked 3500' out\n"
              "kill -RTMIN $attached; twice() { (($(grep -c snapshot news) == 2)); }; await twice\n"
              "kill $attached; wait $attached");
    expect_answer(ask("x.prowl --view heap --since 1"), "Shop.Order", "objects", 2500);
    expect_answer(ask("x.prowl --view retainers --of Shop.Order"), "static Shop.Archive.Leaked",
                  "total", 3500 * 24);
}

Test(attaching, without_perf_events_the_runtime_samples_and_is_said_to_be_biased)
{
    prepare_scenes(9);
    shell_ok("cc -o deny_perf \"$SOURCE/tests/native/programs/deny_perf.c\"");
    serve("", SAMPLE_UNTIL_NAMED("./deny_perf " ATTACH));
    expect_row(ask("x.prowl --view tree --top 0"), WORK);
    expect_contains(shell_ok("cat news"), "charged to its caller");
}

Test(attaching, takes_no_privileges)
{
    const char *plain = geteuid() ? "" : "setpriv --bounding-set=-all --inh-caps=-all";

    prepare_scenes(10);
    serve(plain,
          formatted(SAMPLE_UNTIL_NAMED("echo 7 >&3; %s " ATTACH " --mode sample,heap"), plain));
    expect_row(ask("x.prowl --view tree --top 0"), WORK);
    expect_answer(ask("x.prowl --view heap --top 0"), "Shop.Order", "objects", 7);
}

Test(attaching, requests_keep_their_queries_if_asked_to)
{
    need_dotnet(8);
    shell_ok("$SOURCE/scripts/csc Store.dll $SOURCE/samples/store/Store.cs");
    converse("dotnet Store.dll --urls http://127.0.0.1:0",
             "await grep listening out; pid=$prowl\n" ATTACH
             " --trace request --keep-arguments 2>news & attached=$!; await grep attached news\n"
             "curl -s \"$(grep -o 'http://.*' out)/orders/none?a=b\"\n"
             "await bash -c 'prowl report x.prowl --view events | grep orders'\n"
             "kill $attached; wait $attached; kill $pid");
    expect_answer(ask("x.prowl --view event-log"), "GET /orders/none?a=b", "value", 400);
}

Test(attaching, reaches_into_other_mount_and_pid_namespaces)
{
    need_perf_events();
    prepare_scenes(10);
    if (shell("unshare -rmpf --mount-proc true").status != 0)
        skip_test("namespaces are not allowed here");
    scratch_text("contain", "mkdir inside && mount -t tmpfs none inside && cp Scenes.* inside && "
                            "cd inside && TMPDIR=$PWD exec \"$@\"");
    serve("unshare -rmpf --mount-proc --kill-child sh contain",
          "echo 10 >&3; await grep leaked out; pid=$(pgrep -P $prowl)\n" SAMPLE_UNTIL_NAMED(
              ATTACH " --mode sample,alloc,heap"));
    expect_row(ask("x.prowl --view tree --top 0"), WORK);
    expect_line("x.prowl", "the hot line");
    expect_row(ask("x.prowl --view retained --top 0"), "static Shop.Archive.Leaked");
    cr_expect_eq(atoi(shell_ok("prowl report x.prowl --view threads | grep -c worker")), 1);
}

Test(attaching, a_thousand_quick_toggles_harm_nothing)
{
    prepare_scenes(10);
    serve("", ATTACH
          " --mode sample,alloc --trace gc 2>news & attached=$!; await grep attached news\n"
          "mkfifo never; nap() { read -t 0.001 <>never || true; }\n"
          "for ((i = 0; i < 1000; i++)); do\n"
          "    kill -USR2 $attached; nap; kill -USR1 $attached; nap\n"
          "done\n"
          /* Of two signals that are pending, the kernel delivers USR2 last. */
          "await bash -c \"kill -USR1 $attached; tail -1 news | grep period\"\n"
          "last=$(tail -1 news | grep -o 'period [0-9]*')\n"
          "await bash -c \"prowl report x.prowl --$last --view allocations | grep SellOnline\"\n"
          "kill $attached; wait $attached");
    expect_row(ask("x.prowl --view tree --top 0"), WORK);
    expect_lacks(shell_ok("prowl report x.prowl --view allocations --system --top 0"),
                 "[unnamed method]");
}

Test(attaching, the_process_outlives_a_killed_prowl)
{
    prepare_scenes(8);
    serve("", ATTACH
          " --mode alloc 2>news & attached=$!; await grep attached news\n"
          "kill -KILL $attached; status_of $attached; echo 5 >&3; await grep 'leaked 5' out");
}

Test(attaching, says_why_a_process_has_no_socket)
{
    prepare_scenes(10);
    serve("env DOTNET_EnableDiagnostics=0", ATTACH " --mode heap 2>news && exit 1; true");
    expect_contains(shell_ok("cat news"), "DOTNET_EnableDiagnostics");
}

Test(attaching, with_no_id_offers_the_processes_with_their_runtimes)
{
    prepare_scenes(10);

    Screen *screen = screen_start(
        100, 24,
        "mkfifo in; cp Scenes.dll P$$.dll; cp Scenes.runtimeconfig.json P$$.runtimeconfig.json\n"
        "dotnet P$$.dll Serve <in >out & exec 3>in\n"
        "until grep -q ready out; do sleep 0.05; done; exec prowl attach");
    wait_for(screen, "Attach to");
    screen_type(screen, formatted("/P%d.dll", screen_pid(screen)));
    wait_for_match(screen, formatted("P%d.dll Serve .*\\.NET .* CPU .*MB", screen_pid(screen)));
    screen_press(screen, "Enter");
    wait_for(screen, "Scenes.Churn");
    screen_quit(screen);
}
