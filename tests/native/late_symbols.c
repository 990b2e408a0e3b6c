#include <netinet/in.h>

#include "programs.h"
#include "support/screen.h"
#include "support/script.h"

/* The program is gone afterwards, and its symbols lie under another name. */
static void record_stripped(void)
{
    build("gcc -O1 -g", "tiny.c");
    shell_ok("mkdir -p kept/deep && objcopy --only-keep-debug program kept/deep/x.debug && "
             "strip program && cp program kept/stripped");
    record("--mode calls -- ./program 6000");
    build("gcc -O0 -g", "tiny.c");
    shell_ok("mkdir other && mv program other");
}

Test(late_symbols, come_from_a_folder_and_are_saved)
{
    record_stripped();
    expect_lacks(shell_ok("prowl report log.prowl"), "tiny");
    expect_answer(ask("log.prowl --view tree --symbols other --symbols kept"), "main > many > tiny",
                  "calls", 20000);
    shell_ok("prowl export log.prowl --to prowl -o bare.prowl && "
             "prowl export bare.prowl --symbols kept --to prowl -o named.prowl && rm -r kept");
    expect_answer(ask("named.prowl --view tree"), "main > single", "calls", 20);
    expect_contains(shell_ok("prowl report named.prowl --format quickfix"), "tiny.c:");
}

/* Both with no symbols at all, and with only the debug information taken out. */
Test(late_symbols, bring_lines_and_inlined_functions)
{
    static const char *const strips[] = { "strip", "strip -g" };

    need_event("cpu-time");
    for (size_t i = 0; i < sizeof strips / sizeof *strips; i++) {
        build("gcc -O1 -g", "tiny.c");
        shell_ok("mkdir -p kept && cp program kept && %s program", strips[i]);
        record("-- ./program 6000");
        shell_ok("prowl export log.prowl --symbols kept --to prowl -o named.prowl");

        Answers tree = ask("named.prowl --view tree");
        int64_t total = answer(ask("log.prowl"), "", "total");

        expect_answer(tree, "", "total", total);
        expect_between(answer(tree, "main > single > work", "self"), total / 2, total);
        expect_between(answer(tree, "main > many > tiny > work", "self"), total / 10, total / 2);

        const char *places = shell_ok("prowl report log.prowl --symbols kept --format quickfix");

        expect_contains(places, "tiny.c:14:"); /* in the loop of work */
        expect_contains(places, "tiny.c:46:"); /* where main calls single */
    }
}

Test(late_symbols, come_through_links_to_files_but_not_to_folders)
{
    record_stripped();
    shell_ok("mkdir links far && ln -s ../kept/deep/x.debug links && ln -s ../kept far");
    expect_contains(shell_ok("prowl report log.prowl --symbols links"), "tiny");
    expect_contains(shell_ok("prowl report log.prowl --symbols far/kept"), "tiny");
    expect_lacks(shell_ok("prowl report log.prowl --symbols far"), "tiny");
}

Test(late_symbols, another_build_names_nothing)
{
    record_stripped();

    Result result = shell("prowl report log.prowl --symbols other");

    expect_lacks(result.out, "tiny");
    expect_contains(result.err, "--symbols named nothing");
    expect_failure(shell("prowl report log.prowl --symbols missing"), 1,
                   "cannot look for symbols in missing");
    expect_failure(shell("DEBUGINFOD_URLS= prowl report log.prowl --symbols debuginfod"), 1,
                   "DEBUGINFOD_URLS");
}

Test(late_symbols, come_by_a_key)
{
    record_stripped();

    Screen *screen = screen_start(80, 24, "prowl log.prowl");

    wait_for(screen, "program+0x");
    screen_press(screen, "Y");
    screen_type(screen, "kept\r");
    wait_for(screen, "single");
    screen_quit(screen);
}

Test(late_symbols, the_key_tells_of_a_missing_folder)
{
    record_stripped();

    Screen *screen = screen_start(80, 24, "prowl log.prowl");

    wait_for(screen, "program+0x");
    screen_press(screen, "Y");
    screen_type(screen, "missing\r");
    wait_for(screen, "cannot look for symbols in");
    wait_for(screen, "program+0x");
    screen_quit(screen);
}

/* It takes connections on the loopback, and never answers. Returns its port. */
static int start_silent_server(void)
{
    struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    cr_assert(server >= 0 && bind(server, (struct sockaddr *)&address, length) == 0 &&
              listen(server, 1) == 0 &&
              getsockname(server, (struct sockaddr *)&address, &length) == 0);
    return ntohs(address.sin_port);
}

Test(late_symbols, a_download_shows_progress_and_can_be_stopped)
{
    need_program("debuginfod-find");
    record_stripped();
    setenv("DEBUGINFOD_URLS", formatted("http://127.0.0.1:%d", start_silent_server()), true);
    setenv("DEBUGINFOD_CACHE_PATH", scratch_file("cache"), true);
    setenv("no_proxy", "127.0.0.1", true);

    Screen *screen = screen_start(80, 24, "prowl log.prowl");

    wait_for(screen, "program+0x");
    screen_press(screen, "Y");
    screen_type(screen, "debuginfod\r");
    wait_for(screen, "loading 0%");
    screen_press(screen, "Esc");
    wait_for(screen, "search for symbols was stopped");
    screen_press(screen, "Y");
    screen_type(screen, "kept\r");
    wait_for(screen, "single");
    screen_quit(screen);
}

/* The server listens on every interface, so it gets a network with only a loopback. */
static void expect_names_from_debuginfod(const char *file)
{
    need_program("debuginfod");
    scratch_text("fetch",
                 "source \"$SOURCE/tests/support/script.sh\"\n"
                 "ip link set lo up\n"
                 "export DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1\n"
                 "DEBUGINFOD_URLS= debuginfod -p 8002 -d :memory: -F kept >server.log 2>&1 &\n"
                 "trap \"kill $!\" EXIT\n"
                 "named() { rm -rf cache; DEBUGINFOD_URLS=http://127.0.0.1:8002 \\\n"
                 "    prowl report $1 --symbols debuginfod | grep single; }\n"
                 "await named $1\n");
    expect_lacks(shell_ok("prowl report %s", file), "single");
    shell_ok("\"$SOURCE/scripts/offline\" bash fetch %s", file);
}

Test(late_symbols, come_from_debuginfod)
{
    record_stripped();
    expect_names_from_debuginfod("log.prowl");
}

Test(late_symbols, debuginfod_also_brings_a_program_that_perf_data_lacks)
{
    need_event("cpu-time");
    need_program("perf");
    record_stripped();
    shell_ok(
        "cp kept/stripped gone && perf record -q -N -e cpu-clock:u -o data ./gone 6000 && rm gone");
    expect_names_from_debuginfod("data");
}
