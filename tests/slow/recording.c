/* --slow and percentiles, in real programs. */
#include "checks.h"
#include "support/screen.h"
#include "support/script.h"

#define NATIVE_HANDLE "shop::Requests<int>::handle(int)"
#define MONO_HANDLE "Shop.Requests:Handle (int)"

static void build_native(void)
{
    need_program("g++");
    shell_ok("g++ -O2 -g -finstrument-functions " PROGRAMS "server.cpp -o server");
}

static void build_mono(void)
{
    need_program("mono");
    need_program("mcs");
    shell_ok("mcs -out:Server.exe " PROGRAMS "Server.cs");
}

static void expect_cause_found(const char *log, const char *handle, const char *cause,
                               const char *fetch)
{
    int64_t longest = number_from("sort -n times | tail -1");
    Answers first = ask("%s --view slowest --top 1", log);
    Answers tree = ask("%s --view tree --call 1", log);
    Answers usual = parse_answers(shell_ok("prowl diff %s --call 1 --format json", log));

    expect_percentiles(ask("%s", log), handle);
    expect_percentiles(first, handle);
    cr_expect_eq(count_rows(formatted("%s --view slowest", log)), 20);
    expect_near(answer(first, handle, "total"), longest);
    expect_near(answer(tree, "", "total"), longest);
    expect_answer(tree, handle, "calls", 1);
    expect_answer(tree, formatted("%s > %s", cause, fetch), "calls", 40);
    cr_expect_geq(answer(tree, cause, "total"), 400000000);
    cr_expect(!has_row(ask("%s --view tree --call 2", log), cause));
    cr_expect_lt(answer(usual, cause, "before"), 1000);
    cr_expect_geq(answer(usual, cause, "total"), 400000000);
    cr_expect_lt(answer(usual, handle, "before"), longest / 10);
}

Test(recording, finds_the_cause_of_one_slow_native_call_in_300)
{
    build_native();
    cr_expect_str_empty(
        shell_ok("prowl record -q --slow Requests::handle -o x.prowl ./server 2>&1 >times"));
    expect_cause_found("x.prowl", NATIVE_HANDLE, "rebuild_cache", "fetch_row");
    shell_ok("prowl export x.prowl -o saved.prowl");
    expect_cause_found("saved.prowl", NATIVE_HANDLE, "rebuild_cache", "fetch_row");
}

Test(recording, finds_the_cause_of_one_slow_mono_call_in_300)
{
    build_mono();
    cr_expect_str_empty(
        shell_ok("prowl record -q --slow Requests.Handle -o x.prowl Server.exe 2>&1 >times"));
    expect_cause_found("x.prowl", MONO_HANDLE, "Shop.Requests:RebuildCache ()",
                       "Shop.Requests:FetchRow ()");
}

Test(recording, keeps_calls_within_kept_calls_and_those_over_a_duration)
{
    build_native();

    const char *said = shell_ok("prowl record --slow handle:300ms --slow look_up --slow parse "
                                "--slow andle -o x.prowl ./server 2>&1 >times");
    Answers outer = ask("x.prowl --of handle --call 1");
    Answers inner = ask("x.prowl --of look_up --call 1");

    expect_contains(said, "no call of a function named 'andle'");
    expect_lacks(said, "'handle'");
    cr_expect_eq(count_rows("x.prowl --view slowest --of handle"),
                 number_from("awk '$1 > 300e6' times | wc -l"));
    expect_answer(outer, "look_up", "calls", 2);
    expect_answer(outer, "parse", "calls", 3);
    expect_answer(outer, "fetch_row", "calls", 40);
    expect_answer(inner, "look_up", "calls", 1);
    expect_answer(inner, "fetch_row", "calls", 40);
    cr_expect(!has_row(inner, "parse"));
    expect_answer(ask("x.prowl --of parse --call 20"), "parse", "calls", 3);
}

Test(recording, is_bounded_in_calls_and_in_stacks)
{
    need_program("gcc");
    shell_ok("gcc -pthread -finstrument-functions " PROGRAMS "crowd.c -o crowd && "
             "prowl record --slow creep:1ns --slow bushy -o x.prowl ./crowd");

    Answers first = ask("x.prowl --view slowest --of bushy --top 1");
    Answers tree = ask("x.prowl --of bushy --call 1");

    cr_expect_eq(count_rows("x.prowl --view slowest --of creep"), 1000);
    expect_near(answer(ask("x.prowl --view slowest --of creep --top 1"), "creep", "total"),
                answer(ask("x.prowl"), "creep", "max"));
    expect_near(answer(ask("x.prowl"), "creep", "p99"),
                answer(ask("x.prowl --of creep --call 151"), "creep", "total"));
    cr_expect(has_field(ask("x.prowl"), "branch", "p50"));
    expect_near(answer(first, "bushy", "total"), answer(ask("x.prowl"), "bushy", "max"));
    expect_near(answer(tree, "", "total"), answer(first, "bushy", "total"));
    expect_contains(answer_text(tree, "note"), "too many stacks");
}

Test(recording, refuses_what_cannot_be)
{
    static const char *const refusals[][2] = {
        { "record --slow f:5 true", "not a duration" },
        { "record --slow f: true", "not a duration" },
        { "record --slow :5ms true", "function's name" },
        { "record --slow=f{1..16} true", "at most 15" },
    };

    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        Result result = shell("prowl %s", refusals[i][0]);

        cr_expect_eq(result.status, 2, "%s", refusals[i][0]);
        expect_contains(result.err, refusals[i][1]);
    }
    shell_ok("prowl record --slow A:b --slow c:1.5s --save-session s.ini -o x.prowl true");
    expect_contains(shell_ok("cat s.ini"), "slow = A:b\nslow = c:1.5s\n");
    expect_contains(shell("prowl report x.prowl --view slowest").err, "--slow NAME");
}

static void keep_by_key(const char *program, const char *name, const char *cause)
{
    Screen *screen = screen_start(80, 50, "prowl run --mode calls -- %s again", program);

    wait_for(screen, "2 Stats");
    screen_press(screen, "2");
    wait_for(screen, cause);
    screen_type(screen, formatted("/%s\r", name));
    wait_for_detail(screen, name);
    screen_press(screen, "D");
    wait_for(screen, "Keeping its slowest calls");
    screen_press(screen, "0");
    wait_for(screen, "Slowest");
    screen_press(screen, "Shift-Tab");
    wait_for_match(screen, "\n *([4-9][0-9][0-9] ms|[0-9.]+ s) +1 ");
    screen_press(screen, "g Enter");
    wait_for(screen, "b usual call");
    wait_for(screen, cause);
    screen_press(screen, "q");
    wait_for(screen, "y end it");
    screen_press(screen, "y");
    screen_expect_clean_end(screen);
}

Test(recording, a_key_starts_keeping_a_native_function)
{
    build_native();
    keep_by_key("./server", "handle", "rebuild_cache");
}

Test(recording, a_key_starts_keeping_a_mono_method)
{
    build_mono();
    keep_by_key("Server.exe", "Handle", "RebuildCache");
}

static void serve_300_requests(const char *options)
{
    need_program("mono");
    need_program("curl");
    script(formatted("cp -r \"$SOURCE/samples/site\" .\n"
                     "prowl record -o x.prowl --paused %s site/ 2>err &\n"
                     "await grep serving err; url=$(sed -n 's/.*serving //p' err)\n"
                     "curl -fsS --noproxy '*' $url >/dev/null\n"
                     "kill -USR1 $!; await grep 'period 1' err\n"
                     "curl -fsS --http1.0 --noproxy '*' \"$url?cart=[1-300]\" >/dev/null\n"
                     "kill $!; status_of $!",
                     options));
}

Test(recording, a_timed_request_has_its_own_tree)
{
    serve_300_requests("--mode calls");

    Answers tree = ask("x.prowl --call 1"), paths = ask("x.prowl --view events --of request");

    cr_expect_eq(count_rows("x.prowl --view slowest"), 300);
    expect_answer(tree, "Prices:Reload ()", "calls", 1);
    expect_answer(tree, "Database:Query (string,int)", "calls", 121);
    expect_lacks(answer_text(tree, "note"), "Not tied");
    cr_expect_geq(answer(paths, "GET /", "p50"), 4750000);
    cr_expect_lt(answer(paths, "GET /", "p99"), answer(paths, "GET /", "longest"));
}

Test(recording, a_sampled_request_is_narrowed_to_its_time)
{
    serve_300_requests("");
    cr_expect_geq(answer(ask("x.prowl --view slowest --top 1"), "GET /", "total"), 600000000);
    expect_contains(answer_text(ask("x.prowl --call 1"), "note"), "Not tied to the request");
}
