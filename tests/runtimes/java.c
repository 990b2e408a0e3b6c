#include "checks.h"

/* Compiled once for all the tests, which may run side by side. */
static void need_java(void)
{
    need_runtime(NULL, "java");
    shell_ok(
        "built='%s/java-programs' sources=" PROGRAMS "\n"
        "mkdir -p \"$built\" && exec 9>\"$built.lock\" && flock 9 &&\n"
        "{ [[ $built/Pool.class -nt $sources/Split.java &&\n"
        "     $built/Pool.class -nt $sources/Pool.java ]] ||\n"
        "  java -m jdk.compiler/com.sun.tools.javac.Main -d \"$built\" \"$sources\"/*.java; } &&\n"
        "cp \"$built\"/* .",
        plain_build_dir());
}

Test(java, launched_it_has_time_lines_waits_and_allocations)
{
    need_java();

    Result result = record("--mode sample,alloc --rate 1000 java -cp . Split 2.5 fill");

    cr_expect_eq(result.status, 0);
    cr_expect_str_eq(result.out, "ready\n");
    expect_silence(result.err);
    expect_split("Split.");
    expect_hottest_line("Split.java:8:");
    cr_expect_float_eq((double)answer(ask("log.prowl"), "Split.work", "total"), 2.5e9, 0.6e9);
    cr_expect_geq(answer(ask("log.prowl --metric wall"), "Split.nap", "total"), 290000000);
    cr_expect_float_eq((double)answer(ask("log.prowl --view allocations"), "long[]", "total"),
                       512e6, 50e6);
}

Test(java, allocations_can_be_had_alone)
{
    need_java();
    cr_assert_eq(record("--mode alloc java -cp . Split 0 fill").status, 0);
    cr_expect(has_row(ask("log.prowl --view allocations"), "long[] > Split.fill"));
}

Test(java, attached_in_a_container_it_prints_nothing)
{
    need_java();
    attach(in_container("java -cp . Split 100"), "", "Split.work");
    cr_expect(has_row(ask("log.prowl"), "Split.work"));
    cr_expect_str_eq(shell_ok("cat printed"), "ready\n");
    expect_lacks(shell_ok("cat left"), "prowl");
    expect_lacks(shell_ok("cat left"), "attach");
}

Test(java, one_that_refuses_attaching_is_not_signalled)
{
    need_java();
    attach(

        "java -XX:+DisableAttachMechanism -XX:+PerfDisableSharedMem -Dhasty=true -cp . Split 100",
        "", "compiled code");
    cr_expect_str_eq(shell_ok("cat printed"), "ready\n");
    expect_contains(warnings_of(ask("log.prowl")), "have no names");
    cr_expect_gt(answer(ask("log.prowl --system"), "[compiled code]", "total"), 0);
}

Test(java, one_that_is_killed_leaves_nothing)
{
    need_java();
    script(
        "prowl record -q -o log.prowl -- sh -c 'echo $$ >pid; exec java -cp . Split 100' 2>err &\n"
        "shows() { prowl report log.prowl >report; grep Split.work report; }\n"
        "await shows; pid=$(<pid)\n"
        "ls -d /tmp/.java_pid$pid /tmp/2*_$pid >files\n"
        "kill -KILL $pid; wait; rm -f /tmp/hsperfdata_*/$pid");
    cr_expect_str_eq(shell("xargs ls -d <files").out, "");
}

/* Its folder comes some time before the reply that says that the recording has started. */
Test(java, one_that_is_killed_as_the_recording_starts_leaves_nothing)
{
    need_java();
    script(
        "prowl record -q -o log.prowl -- sh -c 'echo $$ >pid; exec java -cp . Split 100' 2>err &\n"
        "await test -s pid; pid=$(<pid)\n"
        "until compgen -G \"/tmp/2*_$pid\" >files; do kill -0 $pid; done\n"
        "kill -KILL $pid; wait; rm -f /tmp/hsperfdata_*/$pid");
    cr_expect_str_eq(shell("xargs ls -d <files").out, "");
}

Test(java, lightly_loaded_threads_keep_their_time)
{
    need_java();
    cr_assert_eq(record("java -cp . Pool light").status, 0);

    Answers stats = ask("log.prowl --system --thread Thread-");

    cr_expect_gt(answer(stats, "Pool.serve", "total"), answer(stats, "", "total") / 2);
}

Test(java, allocations_count_once_beside_a_recording_of_its_own)
{
    need_java();
    shell_ok("echo \"<configuration version='2.0'><event name='jdk.ObjectAllocationSample'>"
             "<setting name='enabled'>true</setting></event></configuration>\" >own.jfc");
    cr_assert_eq(record("--mode alloc java -XX:StartFlightRecording=settings=own.jfc,"
                        "filename=own.jfr -Drecordings=2 -cp . Split 0 fill")
                     .status,
                 0);
    cr_expect_float_eq((double)answer(ask("log.prowl --view allocations"), "long[]", "total"),
                       512e6, 50e6);
    cr_expect_float_eq((double)answer(ask("own.jfr --view allocations"), "long[]", "total"), 512e6,
                       50e6);
}

Test(java, one_that_crashes_leaves_only_its_own_report)
{
    need_java();
    cr_expect_neq(record("java -XX:-CreateCoredumpOnCrash -cp . Pool crash").status, 0);
    expect_contains(shell_ok("ls hs_*"), ".log");
    expect_lacks(shell_ok("ls hs_*"), ".jfr");
}

Test(java, another_launcher_is_warned_of)
{
    need_java();
    need_program("keytool");
    record("sh -c 'sleep 1 | keytool -printcert'");
    expect_contains(warnings_of(ask("log.prowl")), "no names in keytool");
}

Test(java, a_recording_that_is_too_short_says_so)
{
    scratch_text("short.folded", "[before Flight Recorder] 720\nSplit.work 280\n");
    expect_contains(shell_ok("prowl report short.folded --view summary"),
                    "72.0% is Java's from before");
}
