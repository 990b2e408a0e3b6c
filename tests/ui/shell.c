/* What lies around the panes: transforms, menus, comparison, help, saving, the editor. */
#include "support/answers.h"
#include "support/screen.h"

static void write_profiles(void)
{
    enter_scratch();
    scratch_text(
        "new.folded",
        "main;load;parse;scan 60\nmain;load;read 10\nmain;draw;draw;scan 29\nmain;stop 1\n");
    scratch_text("old.folded", "main;load;parse;scan 20\nmain;load;read 30\n");
}

TestSuite(shell, .init = write_profiles);

Test(shell, transforms_show_in_the_breadcrumb_and_are_undone)
{
    Screen *screen = screen_browse(100, 24, "new.folded");

    screen_press(screen, "k k f");
    wait_for_match(screen, "samples 70 \\(70.0%\\).* focus load$");
    screen_press(screen, "j m");
    wait_for_match(screen, "focus load › merge parse\n.*\n.*▾ load\n.* scan");
    screen_press(screen, "G d");
    wait_for_match(screen, "samples 60 .*merge parse › drop read$");
    screen_press(screen, "u u u i");
    wait_for_match(screen, "samples 100 .* · invert.*\n.*\n.*89.0%.*▸ scan");
    screen_press(screen, "i c T 5 Enter g E");
    wait_for_match(screen, "▾ draw\n.* scan\n\n");
    screen_press(screen, "u u u");
    wait_for_detail(screen, "There is nothing to undo");
    wait_for(screen, " stop");
    screen_quit(screen);
}

Test(shell, a_subtree_leaves_out_the_function_elsewhere)
{
    Screen *screen = screen_browse(100, 24, "new.folded");

    screen_press(screen, "F");
    wait_for(screen, "samples 60 ");
    screen_press(screen, "u f");
    wait_for(screen, "samples 89 ");
    screen_quit(screen);
}

Test(shell, modules_are_grouped_and_reclassified)
{
    Screen *screen = screen_browse(100, 30, "$SOURCE/samples/shop/calls.mlpd.gz");

    screen_press(screen, "U");
    wait_for_detail(screen, "Regex:Run");
    screen_press(screen, "u B 1");
    wait_for_match(screen, "100.0%|9[0-9].[0-9]%.*▾ Shop.exe");
    wait_until_gone(screen, "Program.Main");
    screen_quit(screen);
}

Test(shell, chooses_thread_metric_and_idle_time)
{
    Screen *screen = screen_browse(100, 24, "$SOURCE/samples/shop/calls.mlpd.gz");

    screen_press(screen, "M / z");
    wait_for(screen, "No match");
    screen_press(screen, "Ctrl-U c a l Enter");
    wait_for_match(screen, "^ calls [0-9,]+ · all threads");
    screen_press(screen, "t");
    screen_click_on(screen, "Finalizer");
    wait_for(screen, "thread Finalizer");
    wait_until_gone(screen, "Program.Main");
    screen_quit(screen);

    screen = screen_browse(100, 24, "$SOURCE/samples/shop/sample.mlpd.gz");
    wait_for_match(screen, "[0-9]% idle left out");
    screen_press(screen, "I");
    wait_for(screen, "idle counted");
    screen_quit(screen);
}

Test(shell, processes_are_viewed_apart)
{
    scratch_text("perf.txt", "web 10/11 1.000000: 1 cycles:\n\t400 serve+0x1 (/srv/web)\n\n"
                             "db 20/21 1.100000: 3 cycles:\n\t500 query+0x1 (/srv/db)\n\n");

    Screen *screen = screen_browse(80, 24, "perf.txt");
    wait_for(screen, "query");
    screen_press(screen, "t");
    wait_for_match(screen, "Process db \\(20\\) +3 ");
    screen_click_on(screen, "(10)");
    wait_for(screen, "process 10 web");
    wait_for_match(screen, "100.0%.* serve");
    screen_quit(screen);
}

Test(shell, diff_opens_the_panes_on_a_terminal)
{
    Screen *screen = screen_browse(100, 24, "diff old.folded new.folded");

    wait_for(screen, "old.folded → new.folded");
    wait_for(screen, "samples 50 → 100 (+100.0%)");
    wait_for_match(screen, "\\+69 .* scan\n.*[-−]20 .* read");
    screen_press(screen, "%");
    wait_for_match(screen, "[-−]50.0.* read");
    screen_quit(screen);
}

Test(shell, any_log_becomes_the_baseline)
{
    scratch_text("other.folded", "main;load 400\n");
    screen_quit(screen_browse(100, 24, "old.folded"));

    Screen *screen = screen_browse(100, 24, "new.folded");
    screen_press(screen, "b 1");
    wait_for(screen, "samples 50 → 100");
    screen_press(screen, "b G Enter o t Tab Enter");
    wait_for(screen, "samples 400 → 100");
    screen_press(screen, "b 1");
    wait_for(screen, "samples 100 · all threads");
    screen_quit(screen);
}

Test(shell, help_explains_the_columns_and_lists_the_keys)
{
    Screen *screen = screen_browse(80, 24, "new.folded");

    screen_press(screen, "?");
    wait_for_match(screen, "Total +The cost of a function");
    screen_press(screen, "G");
    wait_for_match(screen, "  r +Turn logging on or off");
    screen_press(screen, "q Esc Esc");
    wait_for(screen, "1 Calls");
    screen_quit(screen);
}

Test(shell, a_cut_log_opens_with_its_warning)
{
    shell_ok("zcat $SOURCE/samples/shop/sample.mlpd.gz >whole; head -c -1000 whole >cut.mlpd");

    Screen *screen = screen_browse(80, 24, "cut.mlpd");
    wait_for_match(screen, "W: [0-9] warning");
    screen_press(screen, "W");
    wait_for_match(screen, "^ Warnings\n.*[a-z]");
    screen_press(screen, "Esc");
    screen_quit(screen);
}

Test(shell, saves_and_asks_before_replacing)
{
    Screen *screen = screen_browse(80, 24, "new.folded");

    screen_press(screen, "f w Enter");
    wait_for_detail(screen, "Wrote new.prowl");
    expect_answer(ask("new.prowl"), "", "total", 100);

    screen_press(screen, "w Ctrl-U o l Tab Enter");
    wait_for(screen, "old.folded exists");
    screen_press(screen, "n w Ctrl-A n o / Enter");
    wait_for_detail(screen, "cannot write no/new.prowl");
    expect_answer(ask("old.folded"), "", "total", 50);

    screen_press(screen, "w Ctrl-U");
    screen_type(screen, "/dev/full\ry");
    wait_for_detail(screen, "No space left");
    screen_quit(screen);
}

/* A pipe holds the save up at a known point. */
Test(shell, a_hang_up_lets_a_save_finish)
{
    shell_ok("seq -f 'main;part%%g 1' 20000 >wide; mkfifo pipe");

    Screen *screen = screen_browse(80, 24, "wide");
    screen_press(screen, "x");
    screen_click_on(screen, "  folded");
    screen_press(screen, "1 Ctrl-U p i p e Enter y");
    wait_for(screen, "Writing pipe");
    cr_expect_str_eq(shell_ok("{ read -r; kill -HUP %d; wc -l; } <pipe", screen_pid(screen)),
                     "19999\n");
    screen_expect_clean_end(screen);
}

Test(shell, a_long_name_leaves_room_for_the_figures)
{
    scratch_text("long", formatted("main;Space.Kind:Method (%070d) 3\nmain 1\n", 0));

    Screen *screen = screen_browse(80, 24, "long");
    screen_press(screen, "j");
    screen_click_on(screen, "Flame");
    wait_for_match(screen, "^ Space.Kind:Method \\(0+… +3, 75.0%$");
    screen_quit(screen);
}

Test(shell, every_pane_copes_with_an_empty_view)
{
    Screen *screen = screen_browse(100, 24, "new.folded");

    screen_press(screen, "g d");
    wait_for(screen, "drop main");
    for (int tab = 0; tab < 8; tab++) {
        screen_press(screen, "Tab");
        screen_wait_until_idle(screen);
    }
    screen_quit(screen);
}

Test(shell, a_selection_that_the_profile_lacks_is_dropped_alone)
{
    Screen *screen =
        screen_browse(80, 24, "--system --period 3 $SOURCE/samples/shop/calls.mlpd.gz");

    wait_for_detail(screen, "there is no period 3");
    wait_for(screen, "system shown");
    screen_quit(screen);
}

Test(shell, exports_the_view)
{
    Screen *screen = screen_browse(80, 24, "new.folded");

    screen_press(screen, "k f x");
    screen_click_on(screen, "  folded");
    screen_press(screen, "2 Ctrl-W o u t Enter");
    wait_for_detail(screen, "Wrote out");
    cr_expect_str_eq(file_content("out").data, "parse;scan 60\n");
    screen_quit(screen);
}

Test(shell, copies_the_selected_path)
{
    Screen *screen = screen_browse(80, 24, "new.folded");

    screen_press(screen, "y");
    wait_for_detail(screen, "clipboard");
    cr_expect(slice_contains(
        screen_received(screen),
        formatted("\033]52;c;%s\a",
                  shell_ok("printf 'main\\nload\\nparse\\nscan' | base64 | tr -d '\\n'"))));
    screen_quit(screen);
}

Test(shell, the_editor_gets_the_file_as_one_word)
{
    scratch_text("a $(touch b);.c", "");
    scratch_text("callgrind.out", "events: Ir\nfl=a $(touch b);.c\nfn=main\n7 100\n");
    scratch_text("editor", "printf '%s\\n' \"$@\" >edited\n");

    Screen *screen = screen_start(80, 24, "EDITOR='sh editor' prowl callgrind.out");
    screen_wait_for_load(screen);
    screen_press(screen, "e");
    shell_ok("until test -s edited; do sleep 0.02; done; ! test -e b");
    wait_for(screen, "main");
    screen_quit(screen);
    expect_contains(file_content("edited").data, "/a $(touch b);.c\n");
}

Test(shell, keys_work_during_a_save)
{
    shell_ok("mkfifo pipe");

    Screen *screen = screen_browse(80, 24, "new.folded");
    screen_press(screen, "w Ctrl-U p i p e Enter y");
    wait_for_detail(screen, "Writing pipe");
    screen_press(screen, "s");
    wait_for(screen, "system shown");
    screen_press(screen, "w");
    wait_for_detail(screen, "pipe is still being written");
    expect_answer(ask("pipe"), "", "total", 100);
    wait_for_detail(screen, "Wrote pipe");
    screen_quit(screen);
}
