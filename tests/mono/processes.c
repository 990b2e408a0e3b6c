/* The ways in which a program starts, ends and gets into trouble. */
#include "scenes.h"

TestSuite(processes, .init = compile_scenes);

static void expect_one_call(const char *path)
{
    expect_answer(ask("x.prowl --view tree"), path, "calls", 1);
}

Test(processes, a_script_and_the_children_of_its_program_are_recorded)
{
    scratch_text("start", "#!/bin/sh\nmono --profile=prowl Scenes.exe Spawn\necho after\n");
    cr_expect_str_eq(shell_ok("chmod +x start; prowl record --mode calls,alloc -o x.prowl ./start"),
                     "after\n");
    expect_one_call("Scenes:Spawn () > Scenes:Leaf ()");
    expect_one_call("Scenes:Sleep () > Scenes:Nap ()");
}

Test(processes, the_log_is_whole_after_exit_and_after_a_crash)
{
    cr_expect_eq(shell("prowl record --mode calls,heap -o x.prowl Scenes.exe Exit").status, 7);
    expect_one_call("Scenes:Exit () > Scenes:Leaf ()");

    expect_failure(shell("prowl record --mode calls,heap -o x.prowl Scenes.exe Crash"), 1,
                   "Refusal");
    expect_one_call("Scenes:Crash () > Scenes:Leaf ()");
    cr_expect(has_row(ask("x.prowl --view heap"), "Refusal"));
}

Test(processes, a_killed_program_leaves_what_was_flushed)
{
    const char *out = script("mkfifo in; prowl record --mode calls -o x.prowl Scenes.exe Linger "
                             "<in >out & exec 3>in\n"
                             "shows() { prowl report x.prowl --view tree --top 0 >live && "
                             "grep Console:ReadLine live; }\n"
                             "await shows; kill -KILL $(<out); status_of $!");

    cr_expect_str_eq(out, "status 137\n");
    expect_one_call("Scenes:Linger () > Scenes:Leaf ()");
}

Test(processes, the_recorder_opens_no_socket)
{
    const char *descriptors =
        converse("--mode sample,calls,alloc Scenes.exe Linger",
                 "await test -s out; find /proc/$(<out)/fd -printf '%l\\n' || true");

    expect_contains(descriptors, "x.prowl");
    expect_lacks(descriptors, "socket:");
}

Test(processes, the_program_may_close_every_descriptor)
{
    record_scene("--mode calls", "CloseAll");
    expect_one_call("Scenes:CloseAll () > Scenes:Leaf ()");
}

/* A limit on the size of files fails a write as a full disk does, and needs no privileges. */
Test(processes, a_full_disk_stops_the_logging_and_not_the_program)
{
    compile("Busy");

    const char *out = script("mkfifo in; (ulimit -f 80; exec prowl record --mode calls,alloc "
                             "-o x.prowl Busy.exe <in >out 2>err) & exec 3>in\n"
                             "await grep 'Logging has stopped' err; exec 3>&-; wait $!\n"
                             "cat out");

    cr_expect_str_eq(out, "ready\ndone\n");
    cr_expect_str_not_empty(warnings_of(ask("x.prowl")));
}
