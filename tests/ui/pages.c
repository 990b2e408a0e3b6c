/* The ways to a new profile from the start page: the form, sessions and the process picker. */
#include "support/screen.h"
#include "support/script.h"

static Screen *start_page(void)
{
    Screen *screen = screen_start(100, 30, "EDITOR=./edit prowl");

    wait_for(screen, "Profile a program");
    return screen;
}

static void fill_in(Screen *screen, const char *text)
{
    screen_type(screen, text);
    screen_press(screen, "Down");
}

Test(pages, the_form_starts_a_program_and_one_key_repeats_it)
{
    script("mkdir place");

    Screen *screen = start_page();
    screen_press(screen, "n");
    fill_in(screen, "sh");
    fill_in(screen, "-c 'echo $WORD $PROWL_MODES >> trail'");
    fill_in(screen, "place");
    fill_in(screen, "WORD='two words'");
    screen_press(screen, "Space Right Right Space Down Space");
    wait_for_match(screen, "\\[ \\] sample.*\\[x\\] alloc");
    wait_for(screen, "[ ] on from the start");
    screen_press(screen, "Enter");
    wait_for(screen, "exited");
    screen_quit(screen);

    screen = start_page();
    wait_for(screen, "Run again");
    screen_press(screen, "a");
    wait_for(screen, "exited");
    screen_quit(screen);
    cr_expect_str_eq(script("cat place/trail"), "two words 4\ntwo words 4\n");
}

Test(pages, the_form_says_what_is_wrong_and_keeps_what_was_typed)
{
    Screen *screen = start_page();

    screen_press(screen, "n Enter");
    wait_for(screen, "name the program");
    fill_in(screen, "true");
    fill_in(screen, "'open");
    screen_press(screen, "Enter");
    wait_for(screen, "is not closed");
    expect_contains(screen_text(screen), "'open");
    screen_press(screen, "Esc");
    wait_for(screen, "Attach to a process");
    screen_quit(screen);
}

Test(pages, a_start_that_failed_can_be_tried_again_with_its_session_file)
{
    Screen *screen =
        screen_start(100, 30, "prowl run sh -c 'until test -e go; do sleep 0.1; done'");

    wait_for(screen, "● logging");
    screen_press(screen, "O n");
    fill_in(screen, "true");
    screen_press(screen, "Down Down Down Down Down Down");
    screen_type(screen, "next.ini");
    screen_press(screen, "Enter");
    wait_for(screen, "still running");
    screen_press(screen, "Enter");
    screen_wait_until_idle(screen);
    expect_contains(screen_text(screen), "still running");
    script("test ! -e next.ini; touch go");
    screen_press(screen, "Esc");
    wait_for(screen, "Attach to a process");
    screen_press(screen, "Esc");
    wait_for(screen, "exited");
    screen_quit(screen);
}

Test(pages, repeating_a_run_leaves_its_log_alone)
{
    Screen *screen = screen_start(80, 24, "prowl run -o x.prowl true");

    wait_for(screen, "exited");
    screen_quit(screen);
    script("cp x.prowl first");

    screen = start_page();
    screen_press(screen, "a");
    wait_for(screen, "exited");
    screen_quit(screen);
    script("cmp x.prowl first");
}

Test(pages, sessions_are_listed_with_targets_and_reports_and_run)
{
    scratch_text("pair.ini", "[session]\nname = pair\nreports = logs\ntimestamp = no\n"
                             "[target left]\ncommand = echo from the left\n"
                             "[target right]\ncommand = echo from the right\nprofile = no\n");
    scratch_text("empty.ini", "; some other program's\n");

    Screen *screen = start_page();
    screen_press(screen, "s");
    wait_for_match(screen, "right .*\\(not profiled\\)");
    expect_lacks(screen_text(screen), "empty.ini");
    screen_press(screen, "Enter");
    wait_for(screen, "exited");
    screen_press(screen, "0");
    wait_for(screen, "from the left");
    screen_press(screen, "v");
    wait_for(screen, "from the right");
    screen_press(screen, "O s");
    wait_for(screen, "pair ● current");
    wait_for(screen, "pair-1.prowl");
    screen_press(screen, "Down Enter");
    wait_for(screen, "prowl  pair-1.prowl");
    screen_quit(screen);
}

static void double_click_on(Screen *screen, const char *text, int rows_below)
{
    int x, y;

    wait_for(screen, text);
    screen_find(screen, text, &x, &y);
    screen_mouse(screen, MOUSE_DOUBLE_CLICK, x, y + rows_below);
    screen_wait_until_idle(screen);
}

Test(pages, only_a_double_click_on_a_session_runs_it)
{
    scratch_text("s.ini", "[session]\nname = tiny\n[target]\ncommand = true\n");

    Screen *screen = start_page();
    double_click_on(screen, "saved set-ups", 3);
    expect_contains(screen_text(screen), "saved set-ups");
    expect_lacks(screen_text(screen), "Open:");
    double_click_on(screen, "saved set-ups", 0);
    expect_contains(screen_text(screen), "run or open");
    double_click_on(screen, "tiny", 8);
    expect_contains(screen_text(screen), "run or open");
    double_click_on(screen, "tiny", 0);
    wait_for(screen, "exited");
    screen_quit(screen);
}

Test(pages, a_double_click_in_a_menu_does_not_reach_the_pane_beneath)
{
    shell_ok("for i in {10..40}; do echo \"main;f$i;g$i $i 1\"; done > two");

    Screen *screen = screen_browse(80, 24, "two");

    wait_for(screen, "f20");
    screen_press(screen, "g");
    wait_for_detail(screen, "main");
    screen_press(screen, "M");
    double_click_on(screen, "before", 0);
    wait_for(screen, "before 775");
    wait_for_detail(screen, "main");
    screen_quit(screen);
}

Test(pages, a_session_lists_only_its_own_reports)
{
    scratch_text("s.ini", "[session]\ntimestamp = no\n[target]\ncommand = echo a\n");
    scratch_text("other", "[session]\ntimestamp = no\n[target]\ncommand = echo s.ini\n");
    script("prowl record --session s.ini; prowl record --session s.ini --mode alloc\n"
           "prowl record --session other; rm \"$XDG_STATE_HOME/prowl/history\"");

    Screen *screen = start_page();
    screen_press(screen, "s");
    wait_for(screen, "echo-1.prowl");
    screen_wait_until_idle(screen);
    expect_lacks(screen_text(screen), "echo-2.prowl");
    expect_lacks(screen_text(screen), "echo-3.prowl");
    screen_press(screen, "Esc");
    wait_until_gone(screen, "echo-1.prowl");
    screen_quit(screen);
}

Test(pages, a_session_is_created_and_edited_and_a_mistake_named)
{
    scratch_text("edit", "#!/bin/sh\necho 'order = soon' >> session.ini\n");
    script("chmod +x edit");

    Screen *screen = start_page();
    screen_press(screen, "s n");
    fill_in(screen, "true");
    screen_press(screen, "Enter");
    wait_for(screen, "true ● current");
    expect_contains(script("cat session.ini"), "command = true\n");
    screen_press(screen, "e");
    wait_for_match(screen, "session.ini:[0-9]: order");
    screen_quit(screen);
}

Test(pages, the_picker_attaches_and_quitting_detaches)
{
    need_perf_events();

    /* The name makes sure that no other process is picked. The list leaves its folder out. */
    const char *name =
        formatted("sleeper-%s", slice_basename(slice_of(script("printf $PWD"))).data);
    Screen *sleeper = screen_start(80, 24, "exec -a /far/below/%s sleep 100", name);
    script(formatted("await grep -z /sleeper- /proc/%d/cmdline", screen_pid(sleeper)));

    Screen *screen = start_page();
    screen_press(screen, "p /");
    screen_type(screen, formatted("%d  %s", screen_pid(sleeper), name));
    screen_press(screen, "Enter");
    wait_for(screen, "● logging");
    screen_quit(screen);
    script(formatted("if gone %d; then exit 1; fi", screen_pid(sleeper)));
}

Test(pages, the_form_offers_the_options_of_the_command_line)
{
    Screen *screen = start_page();

    screen_press(screen, "s n");
    fill_in(screen, "true");
    screen_press(screen, "Down Down Down Down Down Down Down Down Down");
    wait_for(screen, "--duration SECONDS: then end the program");
    fill_in(screen, "soon");
    screen_press(screen, "Enter");
    wait_for(screen, "duration: ");
    screen_press(screen, "Up Ctrl-U 7 Down Down Down Space Enter");
    wait_for(screen, "session.ini");
    screen_wait_until_idle(screen);
    expect_contains(script("cat session.ini"), "duration = 7");
    expect_contains(script("cat session.ini"), "keep-arguments = yes");
    screen_press(screen, "Esc");
    wait_for(screen, "Attach to a process");
    screen_quit(screen);
}
