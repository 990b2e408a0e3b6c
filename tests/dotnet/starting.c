/* The ways to start a .NET program. */
#include "checks.h"

#define SECOND_PHASE MAIN " > Shop.Scenes.Second()"

static void write_project(const char *folder, const char *type)
{
    shell_ok("mkdir -p %s; cp \"$SOURCE/tests/dotnet/programs/Scenes.cs\" %s", folder, folder);
    scratch_text(
        formatted("%s/%s.csproj", folder, folder),
        formatted("<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><OutputType>%s</OutputType>"
                  "<TargetFramework>net10.0</TargetFramework><NoWarn>649</NoWarn></PropertyGroup></"
                  "Project>",
                  type));
}

static void prepare_sdk(void)
{
    need_dotnet(10);
    scratch_text("nuget.config",
                 "<configuration><packageSources><clear/></packageSources></configuration>");
    setenv("MSBUILDDISABLENODEREUSE", "1", 1);
    setenv("UseSharedCompilation", "false", 1);
}

static void expect_only_the_program(void)
{
    Answers tree = ask("x.prowl --view tree --top 0");

    expect_near(tree, SECOND_PHASE, "total", 4e8, 0.25);
    cr_expect_lt(answer(tree, "", "total"), 12e8, "the build was recorded too");
}

Test(starting, a_solution_its_launcher_and_dotnet_run)
{
    prepare_sdk();
    write_project("Shop", "Exe");
    scratch_text("All.slnx", "<Solution><Project Path=\"Shop/Shop.csproj\" /></Solution>");
    shell_ok("prowl record -o x.prowl -- All.slnx Second");
    expect_only_the_program();
    shell_ok("prowl record -o x.prowl -- Shop/bin/Release/net10.0/Shop Second");
    expect_only_the_program();
    expect_contains(shell_ok("prowl report x.prowl --view tree --top 1"), MAIN);
    shell_ok("prowl record -o x.prowl -- dotnet run -c Release --project Shop Second");
    expect_only_the_program();
}

Test(starting, a_web_project_is_served_and_its_requests_are_logged)
{
    prepare_sdk();
    shell_ok("mkdir store; cp \"$SOURCE\"/samples/store/Store.cs* store");
    converse("prowl record -o x.prowl store",
             "await grep -o 'http://127.0.0.1:[0-9]*/' err; site=$(grep -om1 "
             "'http://127.0.0.1:[0-9]*/' err)\n"
             "curl -s \"${site}report?key=secret\" ${site}orders/1 ${site}orders/99999 >/dev/null\n"
             "await bash -c 'prowl report x.prowl --view events | grep 99999'\n"
             "kill $prowl; status_of $prowl; exit");

    Answers requests = ask("x.prowl --view event-log --of request");
    expect_answer(requests, "GET /report", "value", 200);
    expect_answer(requests, "GET /orders/99999", "value", 404);
    cr_expect_gt(answer(requests, "GET /report", "duration"), 20000000);
    expect_row(ask("x.prowl --view tree --top 0"),
               "Site.BuildReport > Site.CountCustomers(Order[])");
    expect_lacks(shell_ok("prowl report x.prowl --view events --top 0"), "secret");
}

Test(starting, a_script_and_a_child_are_followed)
{
    prepare_scenes(8);
    shell_ok("prowl record -o x.prowl -- sh -c 'dotnet Scenes.dll Child; true'");
    expect_near(ask("x.prowl --view tree --top 0"), SECOND_PHASE, "total", 4e8, 0.25);
}

Test(starting, nothing_hangs_if_prowl_dies_while_a_program_waits_for_it)
{
    prepare_scenes(10);
    converse("prowl record --keep -o x.prowl -- sh -c 'echo $$; read go; exec dotnet Scenes.dll "
             "Child Wait'",
             "await test -s out; pid=$(head -1 out); kill -STOP $prowl; echo >&3\n"
             "await grep libprowl-dotnet /proc/$pid/maps; kill -KILL $prowl; status_of $prowl\n"
             "await grep waiting out; echo >&3; await gone $pid; exit");
}

Test(starting, a_mode_that_cannot_apply_is_an_error)
{
    prepare_scenes(10);
    expect_failure(shell("prowl record --exact -o x.prowl -- Scenes.dll"), 1,
                   "--exact is for the mode alloc");
}
