/* prowl record and prowl attach, as a script sees them. */
#include "support/script.h"

Test(record, the_program_has_the_descriptors_and_gives_the_status)
{
    Result result = shell("echo in | prowl record -q -o x.prowl -- "
                          "sh -c 'cat; echo err >&2; echo extra >&7; exit 9' 7>&1");

    cr_expect_eq(result.status, 9);
    cr_expect_str_eq(result.out, "in\nextra\n");
    cr_expect_str_eq(result.err, "err\n");
    expect_failure(shell("prowl record -o x.prowl -- sh -c 'kill -TERM $$'"), 143, "signal 15");
}

Test(record, the_program_inherits_nothing_of_prowl)
{
    const char *look = "env --list-signal-handling ls /proc/self/fd 2>&1";

    need_perf_events();
    cr_expect_str_eq(shell_ok("prowl record -qo x.prowl -- %s", look), shell_ok("%s", look));
}

Test(record, prowl_adds_to_the_variables_that_the_program_is_given)
{
    expect_contains(script("prowl record --mode alloc --env ASAN_OPTIONS=verbosity=1 "
                           "printenv ASAN_OPTIONS"),
                    "verbosity=1:");
}

Test(record, closed_descriptors_stay_closed_and_catch_no_messages)
{
    scratch_text("look", "test ! -e /proc/$$/fd/2 && test /proc/$PPID/fd/2 -ef /dev/null\n");
    script("prowl record --paused sh look >&- 2>&-");
}

Test(record, recorders_sample_at_the_rate_of_the_perf_events_beside_them)
{
    need_perf_events();
    cr_expect_str_eq(script("prowl record printenv PROWL_RATE\n"
                            "prowl record --wall-clock printenv PROWL_RATE\n"
                            "prowl record --rate 70 printenv PROWL_RATE"),
                     "1000\n1000\n70\n");
}

Test(record, says_why_a_program_cannot_start)
{
    script("touch plain; mkdir empty");
    expect_failure(shell("prowl record no-such-program"), 1, "neither on the PATH nor in");
    expect_failure(shell("prowl record ./missing"), 1, "./missing: No such file");
    expect_failure(shell("prowl record ./plain"), 1, "chmod +x");
    expect_failure(shell("prowl record empty/"), 1, "no ASP.NET site");
    expect_failure(shell("prowl record --folder nowhere true"), 1, "nowhere: No such file");
    expect_failure(shell("prowl record --port 8080 true"), 1, "a port is for an ASP.NET site");
    expect_failure(shell("prowl record -o nowhere/x.prowl true"), 1, "cannot create");
    expect_failure(shell("prowl record -o /dev/ptmx true"), 1, "the log must be a file");
    expect_failure(shell("prowl record --event no-such-event true"), 1, "no-such-event");
    cr_expect_str_empty(script("find . -name '*.prowl'"));
}

Test(record, refuses_wrong_usage)
{
    expect_failure(shell("prowl record -o x.prowl"), 2, "no program");
    expect_failure(shell("prowl record --mode fast true"), 2, "sample, calls, alloc");
    expect_failure(shell("prowl record --rate 10 --every 5 true"), 2, "give one of them");
    expect_failure(shell("prowl record --session s.ini true"), 2, "with --session");
    expect_failure(shell("prowl attach firefox -o x.prowl"), 2, "'firefox' is not a whole number");
    expect_failure(shell("prowl attach 2147483647 -o x.prowl"), 1, "there is no process");
}

Test(record, signals_make_periods)
{
    build_worker();
    script("mkfifo in; prowl record -o x.prowl ./worker <in >out 2>err & exec 3>in\n"
           "echo a >&3; await grep 'did a' out; kill -USR2 $!; await grep paused err\n"
           "echo b >&3; await grep 'did b' out; kill -USR1 $!; await grep 'period 2' err\n"
           "echo c >&3; exec 3>&-; wait $!");

    const char *second = script("prowl report x.prowl --period 2");
    expect_contains(script("prowl report x.prowl --period 1"), "apples");
    expect_contains(second, "cherries");
    expect_lacks(second, "apples");
    expect_lacks(script("prowl report x.prowl"), "berries");
}

Test(record, off_wins_when_both_signals_are_pending)
{
    script("prowl record -o x.prowl sh -c 'touch up; exec sleep 100' 2>err & await test -e up\n"
           "kill -STOP $!; await grep stopped /proc/$!/status\n"
           "kill -USR1 $!; kill -USR2 $!; kill -CONT $!; await grep paused err");
}

Test(record, a_refused_snapshot_is_not_held_against_the_log)
{
    expect_lacks(
        script("prowl record -o x.prowl sh -c 'kill -s RTMIN $PPID; exec sleep 100' 2>err &\n"
               "await grep 'snapshot needs' err; kill $!; status_of $!\n"
               "prowl report x.prowl --view summary 2>&1"),
        "snapshot needs");
}

Test(record, logs_are_private_listed_and_never_share_a_name)
{
    const char *listing = script("umask 0; mkdir tmp; export TMPDIR=$PWD/tmp\n"
                                 "for i in 1 2 3; do prowl record --reports a/b true & done; wait\n"
                                 "test -z \"$(ls tmp)\"\n"
                                 "stat -c %a a/b/true-2[0-9]*-[0-9]*.prowl\n"
                                 "grep -c a/b/true \"$XDG_STATE_HOME/prowl/history\"");

    cr_expect_str_eq(listing, "600\n600\n600\n3\n");
}

Test(record, without_a_home_the_log_goes_in_the_current_folder)
{
    script("env -u HOME -u XDG_STATE_HOME -u XDG_CONFIG_HOME prowl record true; ls true-*.prowl");
}

Test(record, replaces_only_a_log_and_only_once_the_program_runs)
{
    script("echo notes > notes.txt; printf '#!/no/such\\n' > broken; chmod +x broken\n"
           "prowl record -o x.prowl true; cp x.prowl first");
    expect_failure(shell("prowl record -o notes.txt true"), 1, "is no prowl log");
    expect_failure(shell("prowl record -o x.prowl ./broken"), 1, "cannot start");
    script("grep notes notes.txt; cmp x.prowl first\n"
           "prowl record -o x.prowl echo; if cmp x.prowl first; then exit 1; fi");
    cr_expect_str_eq(script("ls x.prowl*"), "x.prowl\n");
    expect_failure(shell("prowl record -o x.prowl prowl record -o x.prowl true"), 1,
                   "another prowl is recording");
}

Test(record, a_full_disk_stops_the_logging_and_not_the_program)
{
    Result result = shell("prowl record -o /dev/full -- sh -c 'echo done; exit 7'");

    expect_failure(result, 7, "No space left");
    cr_expect_str_eq(result.out, "done\n");
}

Test(record, a_full_temporary_folder_is_named)
{
    if (shell("mkdir small; unshare -rm mount -t tmpfs none small").status != 0)
        skip_test("a file system cannot be mounted here");

    Result result =
        shell("unshare -rm sh -c 'mount -t tmpfs -o size=8k none small && echo >small/filler && "
              "TMPDIR=$PWD/small prowl record --mode alloc -o x.prowl ls'");
    expect_contains(result.err, "No space left on device (prowl's temporary folder; TMPDIR names");
}

Test(record, a_deleted_log_is_reported)
{
    expect_failure(shell("prowl record -o x.prowl rm x.prowl"), 0, "x.prowl was deleted or moved");
    expect_failure(shell("touch other; prowl record -o x.prowl mv other x.prowl"), 0,
                   "x.prowl was deleted or moved");
}

Test(record, an_emptied_log_is_reported)
{
    expect_failure(shell("prowl record -o x.prowl truncate -s 0 x.prowl"), 0,
                   "x.prowl was emptied");
}

Test(record, an_older_log_outlives_a_new_one_that_cannot_be_written)
{
    shell_ok("prowl record -o x.prowl true; cp x.prowl before");

    const char *said = shell_ok("(ulimit -f 4; prowl record --keep-arguments -o x.prowl true "
                                "$(shuf -i 1-9999); echo $?) 2>&1 | cat");
    expect_contains(said, "the older log is kept\n1\n");
    shell_ok("cmp x.prowl before");
}

Test(record, a_daemon_is_left_running_and_named)
{
    build_worker();
    scratch_text("starter", "./worker <in >out & echo $! > pid\n"
                            "until grep -qs did out; do sleep 0.02; done\n");
    script("mkfifo in; exec 3<>in; echo a >&3; prowl record --mode alloc sh starter 2>err\n"
           "echo b >&3; await grep 'did b' out; echo q >&3; grep \"process $(<pid) outlives\" err");
}

Test(record, a_stop_leaves_nothing_behind)
{
    scratch_text("stubborn", "trap '' TERM; (setsid sleep 100 & echo $! > orphan)\n"
                             "echo $$ > pid; exec sleep 100\n");
    cr_expect_str_eq(script("prowl record -o x.prowl sh stubborn & await test -s pid\n"
                            "kill $!; status_of $!; gone $(<pid); gone $(<orphan)\n"
                            "prowl report x.prowl --view summary >/dev/null"),
                     "status 137\n");
}

Test(record, a_stop_spares_children_that_prowl_did_not_start)
{
    script("(sleep 100 & echo $! > other; exec prowl record --duration 0.1 sleep 100)\n"
           "kill $(<other)");
}

#define SLEEPER " sh -c 'echo $$ > pid; exec sleep 100' & await test -s pid\n"

Test(record, a_hang_up_ends_the_program_unless_it_is_kept)
{
    cr_expect_str_eq(script("env --default-signal prowl record" SLEEPER
                            "kill -HUP $!; status_of $!; gone $(<pid); rm pid\n"
                            "env --default-signal prowl record --keep" SLEEPER
                            "kill -HUP $! $(<pid); status_of $!; kill $(<pid)"),
                     "status 129\nstatus 0\n");
}

Test(record, killing_prowl_keeps_the_log_and_ends_the_program)
{
    build_worker();
    script("mkfifo in; TMPDIR=$PWD prowl record -o x.prowl "
           "sh -c 'echo $$ > pid; exec ./worker' <in & exec 3>in\n"
           "logged() { prowl report x.prowl | grep apples; }\n"
           "echo a >&3; await logged; kill -KILL $!; await gone $(<pid)\n"
           "logged; grep x.prowl \"$XDG_STATE_HOME/prowl/history\"");
}

Test(record, the_folder_of_a_killed_prowl_goes_at_the_next_start)
{
    script("mkdir -p tmp/prowl-source; touch tmp/prowl-source/notices; export TMPDIR=$PWD/tmp\n"
           "start() { prowl record sh -c \"printenv PROWL_RUN_FOLDER >$1; exec sleep 100\" &\n"
           "          await test -s $1; }\n"
           "start alive; start killed; killed=$!; start elsewhere\n"
           "mv \"$(dirname \"$(<elsewhere)\")\" tmp/prowl-00000000-remote\n"
           "kill -KILL $killed $!; wait $killed $! || test -d \"$(<killed)\"\n"
           "swept() { prowl record true && test ! -e \"$(<killed)\"; }; await swept\n"
           "ls \"$(<alive)\" tmp/prowl-00000000-remote tmp/prowl-source/notices");
}

Test(record, an_older_log_comes_back_if_prowl_is_killed_before_the_program_starts)
{
    script(
        "export TMPDIR=$PWD; mkdir logs; prowl record -o logs/x.prowl true; cp logs/x.prowl old\n"
        "printf '[target late]\\ncommand = true\\ndelay = 100\\n' >s.ini\n"
        "noted() { test -s prowl-*/private/beginning; }\n"
        "interrupt() { prowl record --session s.ini -o logs/x.prowl &\n"
        "              await noted; }\n"
        "interrupt; kill -KILL $!; status_of $!; prowl record true; cmp old logs/x.prowl\n"
        "interrupt; kill -KILL $!; status_of $!\n"
        "TMPDIR=/tmp prowl record -o logs/x.prowl true; cp logs/x.prowl new\n"
        "prowl record true; cmp new logs/x.prowl; test $(ls logs) = x.prowl");
}

Test(record, a_log_opens_if_prowl_is_killed_before_it_has_figures)
{
    script("TMPDIR=$PWD prowl record --paused -o x.prowl sleep 100 2>news &\n"
           "await grep paused news; kill -KILL $!; status_of $!");
    expect_contains(shell_ok("prowl report x.prowl --view summary 2>&1"), "measured nothing yet");
}

Test(record, no_recorder_is_taken_from_a_shared_folder)
{
    const char *record = "shared/bin/prowl record --mode alloc true";

    script(formatted("mkdir -p shared/bin; cp '%s/prowl' shared/bin; cp -r '%s/lib' shared; %s",
                     plain_build_dir(), plain_build_dir(), record));
    expect_failure(shell("chmod 1777 shared; %s", record), 1, "is missing");
}

Test(record, attaching_samples_a_process_and_leaves_it_running)
{
    need_perf_events();
    build_worker();
    expect_contains(script("mkfifo in; ./worker <in >out & exec 3>in\n"
                           "worker=$!; echo a >&3; await grep 'did a' out\n"
                           "prowl attach $worker -o x.prowl 2>err & await grep attached err\n"
                           "echo b >&3; await grep 'did b' out; kill $!; wait $!\n"
                           "prowl attach $worker --duration 0.05 -o y.prowl\n"
                           "echo c >&3; await grep 'did c' out; prowl report x.prowl"),
                    "berries");
}

Test(record, the_log_of_an_attach_is_named_after_the_program)
{
    need_perf_events();
    script("sleep 100 & await grep -qx sleep /proc/$!/comm\n"
           "printf '[session]\\nattach = %d\\nduration = 0.01\\n' $! > s.ini\n"
           "prowl record --session s.ini --reports logs; ls logs/sleep-*.prowl");
}

Test(record, events_says_what_can_be_had)
{
    const char *events = script("prowl events");

    expect_contains(events, "page-faults");
    expect_contains(events, "cycles");
}

Test(record, only_the_arguments_that_name_a_file_are_logged)
{
    const char *command = "true --password=hunter2 hunter3 input.txt hunter4";

    scratch_text("input.txt", "");
    shell_ok("prowl record -o a.prowl %s && prowl record --keep-arguments -o b.prowl %s", command,
             command);
    expect_contains(shell_ok("prowl report a.prowl --view summary"), "true ... input.txt ...");
    expect_contains(shell_ok("prowl report b.prowl --view summary"), command);
}

Test(record, so_it_is_for_a_process_with_a_title)
{
    need_perf_events();

    const char *summary =
        script("(exec -a 'server: hunter2' sleep 99) & await grep hunter /proc/$!/cmdline\n"
               "prowl attach $! --duration 0.1 -o a.prowl\n"
               "prowl report a.prowl --view summary");

    expect_contains(summary, "server: ...");
    expect_lacks(summary, "hunter");
}

Test(record, a_variable_is_passed_on_by_name)
{
    cr_expect_str_eq(
        shell_ok("TOKEN=hunter2 prowl record --env TOKEN --save-session s.ini printenv TOKEN"),
        "hunter2\n");
    expect_lacks(shell_ok("cat s.ini"), "hunter2");
    expect_failure(shell("prowl record --session s.ini"), 1, "TOKEN is to be passed on");
}
