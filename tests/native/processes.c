#include <stdio.h>
#include <sys/utsname.h>

#include "programs.h"
#include "support/screen.h"

/* Each step lasts long enough to be asked for its arguments, even on a busy machine. */
static void record_build(const char *options)
{
    need_event("cpu-time");
    scratch_text("spin.c", "#include <stdlib.h>\n#include <time.h>\n"
                           "int main(int count, char **words) {\n"
                           "    while (clock() < atoi(words[2]) * 1000)\n"
                           "        for (volatile int i = 0; i < 100000; i++) {}\n"
                           "    return atoi(words[3]);\n}\n");
    scratch_text("build.sh", "./heavy big.c 300 0 hunter2\n./light small.c 100 3\nsleep 0.1\n");
    shell_ok("gcc -g spin.c -o heavy && cp heavy light && touch big.c small.c && "
             "prowl record %s -o log.prowl -- sh build.sh",
             options);
}

static bool kernel_tells_status(void)
{
    struct utsname system;
    char *rest;

    uname(&system);

    long major = strtol(system.release, &rest, 10);

    return major * 100 + strtol(rest + 1, NULL, 10) >= 615;
}

static const char *rows_of(const char *file)
{
    return shell_ok("prowl report %s --view processes --format json | tail -n +2", file);
}

Test(processes, tell_what_each_ran_and_how_it_ended)
{
    record_build("");

    Answers tree = ask("log.prowl --view processes");
    const char *rows = rows_of("log.prowl");

    expect_cpu(tree, "sh > heavy", 300);
    expect_cpu(tree, "sh > light", 100);
    expect_answer(tree, "sh", "total", answer(tree, "", "total"));
    cr_expect_geq(answer(tree, "heavy", "elapsed"), 300000000);
    cr_expect_geq(answer(tree, "light", "start"), answer(tree, "heavy", "elapsed"));
    cr_expect(strstr(rows, "\"files\": \"big.c\", \"command\": \"./heavy big.c ...\""), "%s", rows);
    expect_lacks(rows, "hunter2");
    if (kernel_tells_status())
        cr_expect(strstr(rows, "\"status\": \"3\", \"files\": \"small.c\""), "%s", rows);
    shell_ok("prowl export log.prowl --to prowl -o saved.prowl");
    cr_expect_str_eq(rows_of("saved.prowl"), rows);
}

Test(processes, show_the_source_file_among_what_a_build_tool_adds)
{
    record_build("");
    shell_ok("touch big.c.o big.c.o.d && prowl record -o log.prowl -- "
             "./heavy big.c.o.d 100 0 -MT big.c.o -c big.c");
    expect_contains(rows_of("log.prowl"), "\"files\": \"big.c\"");
}

Test(processes, show_each_file_once)
{
    record_build("");
    shell_ok("touch big.o g.c && prowl record -o log.prowl -- "
             "./heavy big.o 100 0 big.c g.c ./big.c");
    expect_contains(rows_of("log.prowl"), "\"files\": \"big.c g.c\"");
}

Test(processes, keep_files_of_one_name_apart)
{
    record_build("");
    scratch_text(
        "three.sh",
        "mkdir -p src/net src/db; touch src/net/util.c src/db/util.c src/main.c ccAbCdEf.s\n"
        "./heavy src/net/util.c 200 0 $PWD/ccAbCdEf.s; ./heavy src/db/util.c 60 0\n"
        "./heavy src/main.c 60 0; true\n");
    shell_ok("prowl record -o log.prowl -- sh three.sh");
    expect_contains(shell_ok("prowl report log.prowl --view summary"),
                    "ran for 3 files; net/util.c cost most");
    expect_contains(rows_of("log.prowl"), "\"files\": \"net/util.c\"");
    expect_contains(rows_of("log.prowl"), "\"files\": \"main.c\"");

    Screen *screen = screen_browse(80, 24, "log.prowl");

    wait_for(screen, "cost most");
    screen_press(screen, "J");
    wait_for(screen, "Elapsed");
    screen_quit(screen);
}

Test(processes, name_the_step_that_failed)
{
    record_build("");
    scratch_text("fail.sh",
                 "./heavy big.c 60 1\nsh -c './light small.c 60 4; exit $?' || exit 2\n");
    cr_expect_eq(shell("prowl record -o log.prowl -- sh fail.sh").status, 2);

    const char *summary = shell_ok("prowl report log.prowl --view summary");

    if (kernel_tells_status())
        expect_contains(summary, "sh failed after light small.c ended with status 4.");
    else
        expect_lacks(summary, "failed after");
}

/* The costliest file has a small part of all, and lies in the lesser of two branches. */
Test(processes, of_a_recursive_build_name_the_costliest_file_at_once)
{
    record_build("");
    scratch_text("many.sh", "for i in $(seq 60); do touch f$i.c; ./heavy f$i.c 50 0; done\n");
    scratch_text("few.sh", "./heavy small.c 50 0; ./heavy big.c 110 0; true\n");
    scratch_text("all.sh", "sh many.sh; sh few.sh; true\n");
    shell_ok("prowl record -o log.prowl -- sh all.sh");
    expect_contains(shell_ok("prowl report log.prowl --view processes | sed -n 1p"),
                    "costliest file for heavy: big.c");

    Screen *screen = screen_browse(80, 24, "log.prowl");

    wait_for(screen, "big.c cost most");
    screen_quit(screen);
    screen = screen_browse(160, 24, "log.prowl");
    wait_for(screen, "Processes");
    screen_click_on(screen, "Processes");
    wait_for_detail(screen, "./heavy big.c ...");
    screen_quit(screen);
}

Test(processes, keep_all_arguments_if_asked)
{
    record_build("--keep-arguments");
    cr_expect(strstr(rows_of("log.prowl"), "./heavy big.c 300 0 hunter2"));
}

Test(processes, hold_their_functions_when_grouped)
{
    record_build("");

    Answers tree = ask("log.prowl --view tree --group process");

    expect_cpu(tree, "heavy > main", 300);
    expect_cpu(tree, "light > main", 100);
    expect_answer(tree, "", "total", answer(ask("log.prowl"), "", "total"));
}

Test(processes, all_count_however_short)
{
    need_event("cpu-time");
    scratch_text("many.sh", "for i in $(seq 2000); do /bin/true; done\n");
    shell_ok("prowl record -o log.prowl -- sh many.sh");
    cr_expect_str_eq(shell_ok("prowl report log.prowl --view processes --format json | "
                              "grep -c '\"name\": \"true\"'"),
                     "2000\n");
}

/* Finer samples would slow the long ones too. */
Test(processes, a_few_short_ones_after_each_long_one_leave_the_rate_alone)
{
    record_build("");
    scratch_text("steps.sh", "for step in 1 2 3; do ./heavy big.c 300 0\n"
                             "    for i in 1 2 3 4 5; do /bin/true; done\ndone\n");
    shell_ok("prowl record -o log.prowl -- sh steps.sh");
    expect_lacks(shell_ok("prowl report log.prowl --view summary"), "new threads");
}

Test(processes, come_from_threads_where_a_file_has_no_more)
{
    scratch_text("script", "cc 10/10 1.000000: 5 cycles:\n\t1 parse (/bin/cc)\n\n"
                           "cc 10/11 1.100000: 6 cycles:\n\t1 parse (/bin/cc)\n\n"
                           "ld 20/20 1.200000: 7 cycles:\n\t1 link (/bin/ld)\n\n");

    Answers list = ask("script --view processes --metric cycles");

    expect_answer(list, "cc", "total", 11);
    expect_answer(list, "ld", "pid", 20);
    cr_expect_not(has_field(list, "ld", "status"));
}

Test(processes, narrow_every_pane_on_enter)
{
    record_build("");

    Screen *screen = screen_browse(160, 24, "log.prowl --group process");

    wait_for(screen, "light");
    screen_click_on(screen, "Processes");
    wait_for(screen, "small.c");
    screen_click_on(screen, "heavy");
    wait_for_detail(screen, "./heavy big.c ...");
    screen_press(screen, "Enter");
    wait_until_gone(screen, "light");
    wait_for(screen, "main");
    screen_press(screen, "u u");
    wait_for(screen, "main #2");
    screen_quit(screen);
}
