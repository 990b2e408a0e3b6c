/* The start page, recent logs, and loading that shows progress and can be stopped. */
#include <fcntl.h>
#include <unistd.h>

#include "support/screen.h"
#include "util/file.h"

TestSuite(opening, .init = enter_scratch);

static void open_once(const char *name)
{
    scratch_text(name, formatted("main;in_%s 1\n", name));
    screen_quit(screen_browse(80, 24, name));
}

Test(opening, steps_through_recent_logs_without_reordering_them)
{
    open_once("one");
    open_once("two");
    open_once("gone");
    open_once("three");
    unlink("gone");

    Screen *screen = screen_start(80, 24, "prowl");
    wait_for_match(screen, "Recent logs\n +1 +three .*\n +2 +two .*\n +3 +one .*\n\n");
    screen_press(screen, "1");
    wait_for(screen, "in_three");
    screen_press(screen, "[");
    wait_for(screen, "prowl  two");
    screen_press(screen, "[");
    wait_for(screen, "in_one");
    screen_press(screen, "[");
    wait_for_detail(screen, "There is no older log");
    screen_press(screen, "]");
    wait_for(screen, "in_two");
    screen_press(screen, "O");
    wait_for_match(screen, "1 +three .*\n +2 +two .*\n +3 +one ");
    screen_press(screen, "Esc");
    wait_for(screen, "in_two");
    screen_quit(screen);
}

Test(opening, the_prompt_completes_and_edits)
{
    shell_ok("mkdir logs; echo 'main;first 1' >'logs/día 1'; echo 'main;second 1' >'logs/día 2'");

    Screen *screen = screen_start(80, 24, "prowl");
    wait_for(screen, "Open a profile");
    screen_press(screen, "o ~ / l Tab Tab");
    wait_for_match(screen, "día 1 +día 2\n Open: ~/logs/día");
    screen_press(screen, "Ctrl-W x Ctrl-A Delete Delete Ctrl-E Backspace Tab");
    wait_for(screen, "Open: logs/día");
    screen_press(screen, "2 Enter");
    wait_for(screen, "second");
    screen_quit(screen);
}

Test(opening, a_bad_file_leaves_the_open_one_in_place)
{
    scratch_text("good", "main;work 1\n");

    Screen *screen = screen_browse(80, 24, "good");
    screen_press(screen, "f o n o n e Enter");
    wait_for_detail(screen, "none: ");
    wait_for(screen, "prowl  good");
    wait_for(screen, "focus work");
    screen_quit(screen);
}

Test(opening, a_bad_file_on_the_command_line_is_an_error)
{
    Screen *screen = screen_start(80, 24, "prowl none.mlpd");

    cr_expect_eq(screen_finish(screen), 1);
    expect_contains(screen_text(screen), "prowl: none.mlpd: ");
    cr_expect(screen_is_restored(screen));
}

/* Writes more than a reader looks at before it begins, and leaves the pipe open. */
static Screen *start_endless_load(int *pipe)
{
    shell_ok("mkfifo pipe");
    *pipe = open("pipe", O_RDWR | O_CLOEXEC);

    Screen *screen =
        screen_start(80, 24, "{ yes 'main;early;work 1' | head -30000; cat; } <pipe | prowl -");
    wait_for(screen, "work");
    wait_for_match(screen, "standard input +loading");
    return screen;
}

Test(opening, fills_in_while_keys_work)
{
    int pipe;
    Screen *screen = start_endless_load(&pipe);

    screen_press(screen, "k");
    wait_for_detail(screen, "early");
    write_all(pipe, slice_of("main;late 90000\n"));
    close(pipe);
    wait_for(screen, "samples 120,000");
    wait_until_gone(screen, "loading");
    wait_for_match(screen, " late\n.*early");
    wait_for_detail(screen, "early");
    screen_quit(screen);
}

Test(opening, the_chosen_tab_comes_back_once_the_next_log_has_data)
{
    scratch_text("first", "main;work 1\n");
    shell_ok("mkfifo second");

    int pipe = open("second", O_RDWR | O_CLOEXEC);
    Screen *screen = screen_browse(80, 24, "first");
    screen_press(screen, "2 o s e Tab Enter");
    wait_for_match(screen, "prowl  second +loading");
    write_all(pipe, slice_of("main;late 1\n"));
    close(pipe);
    wait_for_match(screen, "Called by.*\n.* main");
    screen_quit(screen);
}

Test(opening, a_stopped_load_keeps_what_was_read)
{
    int pipe;
    Screen *screen = start_endless_load(&pipe);

    screen_type(screen, "\033");
    wait_for_detail(screen, "loading was stopped");
    wait_for(screen, "work");
    close(pipe);
    screen_quit(screen);
}

Test(opening, quits_during_a_load)
{
    int pipe;
    Screen *screen = start_endless_load(&pipe);

    screen_press(screen, "q");
    wait_until_gone(screen, "prowl");
    close(pipe);
    cr_expect_eq(screen_finish(screen), 0);
}

Test(opening, works_without_a_home)
{
    scratch_text("log", "main;work 1\n");

    Screen *screen =
        screen_start(80, 24, "env -u HOME -u XDG_STATE_HOME -u XDG_CONFIG_HOME prowl log");
    screen_wait_for_load(screen);
    screen_press(screen, "[");
    wait_for_detail(screen, "There is no older log");
    screen_quit(screen);
}

Test(opening, a_file_that_fails_midway_leaves_the_transforms)
{
    scratch_text("good", "main;work 1\nmain;rest 1\n");
    shell_ok("mkfifo slow");

    int pipe = open("slow", O_RDWR | O_CLOEXEC);
    Screen *screen = screen_browse(80, 24, "good --focus work --metric samples");
    screen_type(screen, "oslow\r");
    wait_for(screen, "prowl  slow");
    cr_assert_eq(write(pipe, "no profile\n", 11), 11);
    close(pipe);
    wait_for(screen, "slow: this is text");
    wait_for(screen, "prowl  good");
    wait_for(screen, "focus work");
    screen_quit(screen);
}
