/* With no key pressed, the screen says where to look. */
#include "support/screen.h"

/* Two deep branches that leak a little at every step, and a rival near the root. */
static void write_compiler(void)
{
    shell_ok("s=Main; for i in {1..40}; do s+=\";pass$i\"; echo \"$s;minor$i 2\"\n"
             "  ((i == 12)) && fork=$s; done >deep\n"
             "echo \"$s;Emit;FindMembers 500\" >>deep\n"
             "echo \"$fork;Parse;$(seq -f 'rule%%g' -s ';' 30);Scan 300\" >>deep\n"
             "echo 'Main;Load 120' >>deep");
}

Test(first_screen, of_a_deep_profile_holds_root_rivals_and_hot_spot)
{
    write_compiler();
    for (int rows = 24; rows <= 50; rows += 26) {
        Screen *screen = screen_browse(rows == 24 ? 80 : 160, rows, "deep");

        wait_for(screen, "50.0% is in FindMembers, mostly from Emit.");
        wait_for_match(screen, "▾ Main\n.*▾ pass1 .*\n.*⋯ [0-9]+ calls\n(.*\n)+.* FindMembers\n"
                               ".*▾ Parse\n.*⋯ 30 calls\n.* Scan\n.* Load\n");
        screen_quit(screen);
    }
    expect_contains(shell_ok("prowl report deep --view tree --top 0"), "rule17");
}

Test(first_screen, what_is_left_out_can_be_unfolded_and_found)
{
    write_compiler();

    Screen *screen = screen_browse(80, 24, "deep");
    wait_for(screen, "+1 more");
    screen_press(screen, "/ r u l e 1 7 Enter");
    wait_for_match(screen, "⋯ 16 calls\n.*▾ rule17\n.*⋯ 13 calls\n");
    screen_press(screen, "/ m i n o r 2 0 Enter");
    wait_for_detail(screen, "minor20");
    screen_press(screen, "g j j j j j j j j j j h h h h h h h h h h h h h h h h h h h h h h h h");
    wait_for(screen, "▸ Main");
    screen_quit(screen);
}

Test(first_screen, of_a_recursive_profile_names_the_collector)
{
    shell_ok(
        "s=lint; for i in {1..30}; do s+=';expression;operand'; echo \"$s;token 20\"; done >js\n"
        "echo '(garbage collector) 700' >>js");

    Screen *screen = screen_browse(80, 24, "js");
    wait_for(screen, "53.8% is spent collecting garbage");
    wait_for_match(screen, "\\(garbage collector\\)\n.*▾ lint\n");
    wait_for(screen, "calls, recursive");
    screen_press(screen, "J J");
    wait_for(screen, "2 of 2: 46.2% is in token, mostly from operand.");
    screen_quit(screen);
}

Test(first_screen, the_flame_opens_on_its_root)
{
    write_compiler();

    Screen *screen = screen_browse(80, 24, "deep");
    screen_press(screen, "3");
    wait_for_match(screen, "all\n(.*\n)+.*Main(.*\n)+.*⋯ [0-9]+ calls(.*\n)+.*FindMembers");
    screen_quit(screen);
}

Test(first_screen, one_key_looks_inside_a_library_call)
{
    scratch_text("db", "main;qsort;__GI_msort;memcpy 990\nmain 10\n");

    Screen *screen = screen_browse(80, 24, "db");
    wait_for(screen, "99.0% is inside one library call, qsort");
    screen_press(screen, "J");
    wait_for_match(screen, "system shown(.*\n)+.*▾ __GI_msort\n.* memcpy");
    screen_quit(screen);
}

Test(first_screen, namesakes_differ_and_a_long_name_is_shown_whole)
{
    scratch_text("emit", "main;A.Block:Emit (int);A.Block:Emit (A.Context);"
                         "Some.Very.Long.Namespace.That.Goes.On.And.On.Table:Find "
                         "(System.Collections.Generic.List,Last) 90\n");

    Screen *screen = screen_browse(80, 24, "emit");
    wait_for_match(screen, "▾ Block.Emit\\(int\\)\n.*▾ Block.Emit\\(Context\\)\n.* Table.Find\n");
    wait_for(screen, " Some.Very.Long.Namespace");
    wait_for_detail(screen, "List,Last)");
    screen_quit(screen);
}
