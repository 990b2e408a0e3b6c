/* Waits, in every kind of program, against the program's own clock. */
#include "programs.h"
#include "support/dotnet.h"
#include "util/memory.h"

typedef struct {
    const char *printed, *function, *kind;
} KnownWait;

static const KnownWait native[] = { { "on_lock", "on_lock", "[lock]" },
                                    { "on_pipe", "on_pipe", "[io]" },
                                    { "on_sleep", "on_sleep", "[sleep]" } };
static const KnownWait mono[] = { { "OnLock", "Waiting:OnLock ()", "[lock]" },
                                  { "OnPipe", "Waiting:OnPipe ()", "[io]" },
                                  { "OnSleep", "Waiting:OnSleep ()", "[sleep]" } };
static const KnownWait dotnet[] = { { "OnLock", "Waiting.OnLock()", "[lock]" },
                                    { "OnPipe", "Waiting.OnPipe()", "[io]" },
                                    { "OnSleep", "Waiting.OnSleep()", "[sleep]" } };

static int64_t measured(const char *output, const char *name)
{
    const char *line = strstr(output, name);

    cr_assert(line, "%s is not in: %s", name, output);
    return atol(line + strlen(name)) * 1000;
}

static void expect_wait(const char *output, KnownWait wait, const char *outermost)
{
    Answers within = ask("log.prowl --metric wall --focus '^%.*s'",
                         (int)strcspn(wait.function, " ("), wait.function);
    int64_t truth = measured(output, wait.printed);

    expect_between(answer(within, wait.function, "total"), truth * 9 / 10, truth * 11 / 10);
    expect_between(answer(within, wait.kind, "self"), truth * 7 / 10, truth * 11 / 10);
    cr_expect_geq(answer(ask("log.prowl --metric wall"), outermost, "total"), truth * 9 / 10);
}

/* The programs fail if a call is interrupted. */
static void expect_waits(const char *output, const KnownWait waits[3], const char *outermost)
{
    for (size_t i = 0; i < 3; i++)
        expect_wait(output, waits[i], outermost);
}

static const char *record_as(const char *prefix, const char *arguments)
{
    return shell_ok("%s prowl record -o log.prowl %s", prefix, arguments);
}

static const char *record_scene(const char *scene)
{
    build("gcc -O1", "waiting.c");
    return record_as(drop_privileges(), formatted("-- ./program %s", scene));
}

Test(waits, in_c_however_it_was_compiled)
{
    static const char *const compilers[] = { "gcc -O0", "clang -O2 -fno-omit-frame-pointer" };

    for (size_t i = 0; i < LENGTH(compilers); i++) {
        build(compilers[i], "waiting.c");
        expect_waits(record_as(drop_privileges(), "-- ./program kinds"), native, "main");
    }
}

Test(waits, in_a_child_without_perf_events)
{
    build("gcc -O2", "waiting.c");
    expect_waits(record_as(deny_perf(), "-- sh -c './program kinds; true'"), native, "main");
}

static void build_for_mono(void)
{
    need_program("mono");
    need_program("mcs");
    shell_ok("mcs -debug \"$SOURCE\"/tests/dotnet/programs/Waiting.cs -out:Waiting.exe");
}

Test(waits, in_mono)
{
    build_for_mono();
    expect_waits(record_as(drop_privileges(), "Waiting.exe"), mono, "Waiting:Main (string[])");

    Answers tree = ask("log.prowl --view tree --metric wall");

    cr_expect(has_row(tree, "Waiting:OnLock () > [lock]"));
    cr_expect_gt(answer(tree, "Waiting:BlockedJob (object)", "total"), 250000000);
    cr_expect_str_eq(shell_ok("prowl report log.prowl --view threads | grep -c holder"), "1\n");
    cr_expect_gt(answer(ask("log.prowl --metric wall --idle"), "Waiting:AwaitJobs ()", "total"),
                 answer(tree, "", "total"));
}

Test(waits, in_mono_without_perf_events)
{
    build_for_mono();
    expect_waits(record_as(deny_perf(), "Waiting.exe"), mono, "Waiting:Main (string[])");
}

static const char *attach_to(const char *command)
{
    return shell_ok(DRIVE "start %s %s attached\n"
                          "%s prowl attach $pid -o log.prowl 2>>messages & prowl=$!\n"
                          "await 'attached to'; echo >&3; cat <&4; wait $prowl\n"
                          "rm -f /tmp/perf-$pid.map; trap - EXIT",
                    drop_privileges(), command, drop_privileges());
}

Test(waits, in_mono_that_is_attached_to)
{
    build_for_mono();
    expect_waits(attach_to("mono --jitmap Waiting.exe"), mono, "Waiting:Main (string[])");
}

Test(waits, in_dotnet)
{
    need_dotnet(10);
    build_dotnet_program("Waiting");
    expect_waits(record_as(drop_privileges(), "Waiting.dll"), dotnet,
                 "Waiting.Main(System.String[])");
    cr_expect_gt(
        answer(ask("log.prowl --metric wall"), "Waiting.BlockedJob(System.Object)", "total"),
        250000000);
}

Test(waits, in_dotnet_8_that_is_attached_to)
{
    need_dotnet(8);
    build_dotnet_program("Waiting");
    expect_waits(attach_to("dotnet Waiting.dll"), dotnet, "Waiting.Main(System.String[])");
}

Test(waits, short_ones_are_shared_fairly)
{
    const char *output = record_scene("naps");
    Answers wall = ask("log.prowl --metric wall");
    int64_t often = measured(output, "nap_often"), all = often + measured(output, "nap_seldom");

    expect_between(answer(wall, "", "total"), all * 9 / 10, all * 11 / 10);
    expect_between(answer(wall, "nap_often", "total"), often * 3 / 4, often * 5 / 4);
}

Test(waits, a_pool_is_idle_and_a_lock_has_a_holder)
{
    expect_waits(record_scene("pool"), native, "main");

    Answers wall = ask("log.prowl --metric wall");

    cr_expect_gt(answer(wall, "", "idle"), 200 * INT64_C(1000000000));
    cr_expect_not(
        has_row(ask("log.prowl --metric wall --view tree"), "pthread_cond_wait > [wait]"));
    expect_contains(shell_ok("prowl report log.prowl --view events"), "mutex held by holder");
}

static void expect_hog_blamed(const char *prefix)
{
    build("gcc -O1", "waiting.c");

    int64_t truth = measured(record_as(prefix, "-- ./program relay"), "behind_hog");
    const char *blamed = shell_ok("prowl report log.prowl --view events --format csv | "
                                  "grep '^mutex held by hog' | cut -d, -f7");

    expect_between(atol(blamed), truth * 7 / 10, truth * 13 / 10);
    expect_contains(shell_ok("prowl report log.prowl --view events"), "mutex held by program");
}

Test(waits, a_wait_is_split_among_those_who_held_the_mutex)
{
    expect_hog_blamed(drop_privileges());
}

Test(waits, it_is_split_without_perf_events_too)
{
    expect_hog_blamed(deny_perf());
}

Test(waits, they_are_still_found_after_a_storm_of_switches)
{
    expect_wait(record_scene("rally"), native[2], "main");
}

Test(waits, one_beneath_a_deep_stack_reaches_main)
{
    expect_wait(record_scene("deep"), native[2], "main");
}

Test(waits, a_stack_that_may_not_be_read_leaves_its_duration)
{
    int64_t truth = measured(record_scene("secretive"), "on_sleep");

    expect_between(answer(ask("log.prowl --metric wall"), "[no permission for its stack]", "total"),
                   truth * 9 / 10, truth * 11 / 10);
}

static void expect_deadlock_shown(const char *prefix)
{
    build("gcc -O1", "waiting.c");
    shell_ok(DRIVE "start ./program deadlock; %s prowl attach $pid --duration 0.6 -o log.prowl",
             prefix);

    Answers wall = ask("log.prowl --metric wall --view tree");

    expect_between(answer(wall, "deadlock > pthread_mutex_lock", "total"), 400000000, 2000000000);
    cr_expect(has_row(wall, "take_backwards > pthread_mutex_lock"));
    expect_contains(warnings_of(wall), "waits for a mutex held by backwards");
}

Test(waits, a_deadlock_shows_where_each_thread_stands)
{
    need_event("cpu-time");
    expect_deadlock_shown("");
}

Test(waits, so_it_does_without_perf_events)
{
    expect_deadlock_shown(deny_perf());
}

Test(waits, the_first_screen_and_the_threads_tell_of_them)
{
    record_scene("kinds");
    expect_contains(shell_ok("prowl report log.prowl"), "Mostly waiting");
    expect_contains(shell_ok("prowl report log.prowl"), "cpu: ");
    shell_ok("prowl report log.prowl --view threads | grep -E 'lll+i+ss+'");
    record("--wall-clock -- sleep 0.2");
    expect_contains(shell_ok("prowl report log.prowl"), "wall: ");
    expect_lacks(shell_ok("prowl report log.prowl"), "Mostly waiting");
}

static void expect_fine_times(const char *prefix)
{
    build("gcc -O1", "waiting.c");
    record_as(prefix, "-- ./program bursts");
    shell_ok("prowl export log.prowl --metric wall -o log.trace.json");

    Answers cpu = ask("log.prowl"), trace = ask("log.trace.json");
    int64_t burst = answer(cpu, "burst", "total"), slices = 0, sum = 0;
    long start = atol(shell_ok("grep -m1 '\"burst\"' log.trace.json | sed 's/.*\"ts\"://'")) / 1000;

    /* An export holds idle time too, such as the wait for the agent as the program exits. */
    expect_answer(trace, "", "total", answer(ask("log.prowl --metric wall --idle"), "", "total"));
    for (long from = start - 30; sum < burst && from < start + 1000; from += 10) {
        Answers slice = ask("log.prowl --time %lde-3:%lde-3", from, from + 10);
        int64_t part = has_row(slice, "burst") ? answer(slice, "burst", "total") : 0;

        sum += part;
        slices += part > 0;
    }
    cr_expect_eq(sum, burst);
    cr_expect_geq(slices, 3);
}

Test(waits, samples_keep_their_time_and_export_to_chrome)
{
    expect_fine_times(drop_privileges());
}

Test(waits, so_do_the_timers)
{
    expect_fine_times(deny_perf());
}
