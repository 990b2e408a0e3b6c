/* .nettrace files, as the real runtimes write them. */
#include "checks.h"

#define SAMPLER ",Microsoft-DotNETCore-SampleProfiler:0:5"
#define KEPT "\"$SOURCE/tests/dotnet/files/events.nettrace.gz\""

static void trace(const char *keywords, const char *others, const char *scenes)
{
    shell_ok("DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=x.nettrace "
             "DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:%s:5%s dotnet Scenes.dll %s",
             keywords, others, scenes);
}

Test(traces, samples_have_the_names_and_lines_of_the_source)
{
    prepare_scenes(10);
    trace("0x18", SAMPLER, "Sugar");
    expect_sugar("x.nettrace");
    expect_line("x.nettrace", "the hot line");
    expect_contains(warnings_of(ask("x.nettrace")), "charged to its caller");
}

Test(traces, a_waiting_thread_is_idle)
{
    prepare_scenes(9);
    trace("0", SAMPLER, "Events");
    cr_expect_not(has_row(ask("x.nettrace --metric samples --view tree --top 0"),
                          "Shop.Scenes.Events() > System.Threading.Thread.Sleep(int32)"));
    expect_row(ask("x.nettrace --metric samples --idle --view tree --top 0"),
               "Shop.Scenes.Events() > System.Threading.Thread.Sleep(int32)");
}

Test(traces, lines_come_from_an_embedded_pdb_and_never_from_another_builds)
{
    need_dotnet(10);
    shell_ok(
        "$SOURCE/scripts/csc Scenes.dll -debug:embedded $SOURCE/tests/dotnet/programs/Scenes.cs");
    trace("0", SAMPLER, "Second");
    expect_line("x.nettrace", "the hot line");
    shell_ok("{ echo; cat $SOURCE/tests/dotnet/programs/Scenes.cs; } >Scenes.cs && "
             "$SOURCE/scripts/csc Scenes.dll Scenes.cs");
    expect_lacks(shell("prowl report x.nettrace --format quickfix").out, "Scenes.cs");
}

Test(traces, allocations_and_lifetimes_are_estimated_from_ticks)
{
    prepare_scenes(8);
    trace("0x400001", "", "Lives");
    expect_allocations("x.nettrace");
    expect_lives("x.nettrace");
    expect_contains(warnings_of(ask("x.nettrace")), "before .NET 10");
}

Test(traces, counted_allocations_replace_the_estimates)
{
    prepare_scenes(8);
    trace("0x3280001", "", "Leak");
    expect_answer(ask("x.nettrace --view allocations --top 0"), "Shop.Order", "objects", 3000);
}

Test(traces, a_stack_that_the_runtime_cut_is_marked)
{
    prepare_scenes(10);
    trace("0x8000", "", "Deep");
    expect_contains(shell_ok("prowl report x.nettrace --view events --top 0"),
                    "[incomplete stack]");
}

Test(traces, a_kept_file_has_its_events)
{
    expect_events(KEPT);
    cr_expect_str_empty(warnings_of(ask(KEPT " --view events")));
}

Test(traces, a_cut_file_gives_what_it_holds)
{
    Answers events = ask("<(gzip -dc " KEPT " | head -c -60000) --view events --top 0");

    expect_answer(events, "Shop.SoldOut > Shop.Scenes.Reserve()", "count", 7);
    expect_contains(warnings_of(events), "cut short");
}

Test(traces, version_6_is_refused_by_name)
{
    expect_failure(shell("printf 'Nettrace\\0\\0\\0\\0\\6\\0\\0\\0\\0\\0\\0\\0' | prowl report -"),
                   1, "nettrace version 6");
}
