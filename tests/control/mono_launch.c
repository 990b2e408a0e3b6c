/* Projects and ASP.NET sites, with the real build tool and real HTTP requests. */
#include "support/script.h"

#define SERVE(arguments)                                            \
    "cp -r \"$SOURCE/tests/control/site\" .\n"                      \
    "prowl record -o x.prowl " arguments " 2>err &\n"               \
    "await grep serving err; url=$(sed -n 's/.*serving //p' err)\n" \
    "get() { curl -sS --noproxy '*' \"$@\"; echo; }\n"

static void need_mono(void)
{
    need_program("mono");
    need_program("curl");
}

TestSuite(mono_launch, .init = need_mono);

static void copy_project(void)
{
    need_program("xbuild");
    script("cp -r \"$SOURCE/tests/control/project\" 'my & app'");
}

Test(mono_launch, a_project_is_built_and_its_program_profiled)
{
    copy_project();

    Result result = shell("prowl record --mode calls -o x.prowl my*/App.csproj Ann Bob");
    cr_expect_eq(result.status, 5, "%s", result.err);
    cr_expect_str_eq(result.out, "hello Ann\nhello Bob\n");
    expect_contains(script("prowl report x.prowl --format csv"), "Greeter:Greet (string)");
}

Test(mono_launch, a_failed_build_shows_the_compiler_and_leaves_no_log)
{
    copy_project();

    Result result = shell("cd my*; echo oops >> Greeter.cs; prowl record -o ../x.prowl App.csproj");
    expect_failure(result, 1, "App.csproj did not build");
    expect_contains(result.err, "error CS");
    script("test ! -e x.prowl");
}

Test(mono_launch, a_library_is_refused)
{
    copy_project();
    expect_failure(shell("cd my*; sed -i s/Exe/Library/ App.csproj; prowl record App.csproj"), 1,
                   "only a library");
}

Test(mono_launch, a_recorder_that_did_not_load_is_reported)
{
    scratch_text("mono", "#!/bin/sh\n");
    expect_contains(shell("chmod +x mono; prowl record ./mono").err, "Mono did not load");
    expect_contains(shell("prowl record --mode heap true").err, "heap needs a Mono");
    expect_failure(shell("prowl record --event page-faults mono"), 1, "for native programs");
}

Test(mono_launch, a_signal_takes_a_snapshot_in_any_mode)
{
    scratch_text("Wait.cs", "class Wait { static Wait held = new Wait(); static void Main() {"
                            " System.Console.WriteLine(held); System.Console.ReadLine(); } }");
    expect_contains(script("mcs Wait.cs; mkfifo in\n"
                           "prowl record --paused -o x.prowl Wait.exe <in >out 2>err & exec 3>in\n"
                           "await grep Wait out; kill -RTMIN $!; await grep 'took a heap' err\n"
                           "exec 3>&-; wait $!; prowl report x.prowl --view heap --top 0"),
                    "Wait");
}

Test(mono_launch, pages_are_profiled_as_user_code)
{
    cr_expect_str_eq(
        script(SERVE(
            "site/ --mode calls --paused") "get $url; kill -USR1 $!; await grep 'period 1' err\n"
                                           "get \"${url}Default.aspx?items=3\"\n"
                                           "logged() { prowl report x.prowl --view events | grep "
                                           "'GET /Default.aspx'; }\n"
                                           "await logged; kill $!; status_of $!"),
        "total 7\n\ntotal 21\n\nstatus 143\n");

    const char *tree = script("prowl report x.prowl --view tree --format csv");
    expect_contains(tree, "ASP.default_aspx:Page_Load");
    expect_contains(tree, "Prices:Total (int)");
    cr_expect_eq(
        shell("prowl report x.prowl --view tree --format csv | grep 'Page_Load.*dll,0,'").status, 0,
        "the host's frames are above the page's");
    expect_lacks(tree, "Mono.CSharp");
    expect_contains(tree, ",App_Web.dll,");
    expect_contains(tree, ",App_Code.dll,");
}

Test(mono_launch, the_host_serves_what_a_site_needs_and_no_more)
{
    const char *answers =
        script(SERVE("site/admin/Echo.ashx") "get -d word=hi -H 'X-Mark: m' -c jar $url/more; grep "
                                             "-c -e first -e second jar\n"
                                             "top=${url%admin/*}; get ${top}style.css\n"
                                             "for path in web.config App_Data/orders.txt ..%2ferr "
                                             "admin missing.aspx; do\n"
                                             "    get -o /dev/null -w '%{http_code}' $top$path\n"
                                             "done\n"
                                             "port=${top##*:}; port=${port%/}\n"
                                             "grep -h \":$(printf %04X $port) 0*:0000 0A\" "
                                             "/proc/net/tcp* | awk '{ print $2 }' |"
                                             " cut -d: -f1\n"
                                             "prowl record site --port $port 2>&1 | grep -o "
                                             "'already in use' || true");

    cr_expect_str_eq(answers, "POST /more hi m\n2\np { color: teal }\n\n403\n404\n404\n302\n404\n"
                              "0100007F\nalready in use\n");
}

/* Debian's xsp4 fails even for --version, and there is no other to be had. */
Test(mono_launch, xsp_is_used_only_if_it_starts)
{
    scratch_text("xsp4", "#!/bin/sh\necho \"$@\"; test -e works\n");

    const char *arguments = script(
        "chmod +x xsp4; PATH=$PWD:$PATH\n" SERVE("site") "kill $!; touch works; prowl record site");
    expect_contains(arguments, "--nonstop --address 127.0.0.1 --port ");
    expect_contains(arguments, "/site\n");
}

Test(mono_launch, a_kept_site_still_serves_after_a_hang_up)
{
    script("cp -r \"$SOURCE/tests/control/site\" .; mkdir tmp; export TMPDIR=$PWD/tmp\n"
           "env --default-signal prowl record --keep site/ >err 2>&1 & await grep serving err\n"
           "server=$(xargs </proc/$!/task/$!/children); trap 'kill $server || true' EXIT\n"
           "kill -HUP $!; wait $!; prowl record true\n"
           "curl -fsS --noproxy '*' \"$(sed -n 's/.*serving //p' err)\"\n"
           "kill $server; await gone $server; trap - EXIT\n"
           "swept() { prowl record true && rmdir tmp; }; await swept");
}
