/* The list widget, through the Calls, Stats and Allocations panes. */
#include "support/screen.h"

static Screen *browse_folded(const char *stacks)
{
    scratch_text("app.folded", stacks);
    return screen_browse(80, 24, "app.folded");
}

static const char app[] = "main;load;parse;scan 60\nmain;load;fetch 10\nmain;draw;text;scan 20\n"
                          "main;draw;box 6\nmain;quit 4\n";
static const char shop[] = "$SOURCE/samples/shop/calls.mlpd.gz";

Test(lists, first_screen_shows_the_hot_path)
{
    Screen *screen = screen_browse(80, 24, shop);

    wait_for_detail(screen, "System.Text.RegularExpressions.Regex:IsMatch (string)   System.dll");
    expect_contains(screen_row(screen, 0), "prowl  calls.mlpd.gz");
    wait_for_match(screen, "Total▾ +Self +Calls +Mean +Function");
    wait_for_match(screen, "▾ Enumerable.Count\n.* 1,200 .*▾ Validator.IsSku\n.*  Regex.IsMatch");
    screen_quit(screen);
}

Test(lists, folds_and_unfolds)
{
    Screen *screen = browse_folded(app);

    wait_for_match(screen, "▾ load\n.*▾ parse\n.* scan\n.* fetch\n.*▸ draw\n.* quit");
    screen_press(screen, "h h");
    wait_for_match(screen, "▸ parse\n.* fetch");
    screen_press(screen, "j j Enter");
    wait_for_match(screen, "▾ draw\n.*▸ text\n.* box");
    screen_press(screen, "g C");
    wait_until_gone(screen, "load");
    screen_press(screen, "Right");
    wait_for_match(screen, "▾ main\n.*▸ load\n.*▸ draw");
    screen_press(screen, "E");
    wait_for_match(screen, "▾ text\n.* scan");
    screen_press(screen, "C l j j H");
    wait_for_match(screen, "▸ load\n.*▾ draw\n.*▾ text");
    wait_for_detail(screen, "scan");
    screen_quit(screen);
}

Test(lists, system_nodes_come_and_go_around_the_selection)
{
    Screen *screen = screen_browse(100, 40, shop);

    wait_for(screen, "system hidden");
    screen_press(screen, "k s");
    wait_for(screen, "system shown");
    wait_for(screen, "runtime_invoke");
    wait_for_detail(screen, "Shop.Validator:IsSku");
    screen_press(screen, "H");
    wait_for_detail(screen, "Regex:Run");
    screen_press(screen, "s");
    wait_until_gone(screen, "runtime_invoke");
    wait_for_detail(screen, "Regex:IsMatch");
    screen_quit(screen);
}

Test(lists, a_transform_opens_the_hot_path_from_the_selection)
{
    Screen *screen = browse_folded(app);

    screen_press(screen, "k k h m");
    wait_for_match(screen, "▾ main\n.*▾ parse\n.* scan");
    screen_press(screen, "u i f");
    wait_for_match(screen, "▾ scan\n.*▾ parse\n.*▾ load");
    screen_quit(screen);
}

Test(lists, search_looks_inside_folds)
{
    Screen *screen = browse_folded(app);

    screen_press(screen, "/ B O Enter");
    wait_for_detail(screen, "box");
    screen_press(screen, "/ s c Enter n");
    wait_for_match(screen, "▾ text\n.* scan");
    cr_expect_neq(screen_cell_of(screen, "scan").background,
                  screen_cell_of(screen, "fetch").background);
    screen_press(screen, "/ z z Enter");
    wait_for_detail(screen, "Nothing here matches \"zz\"");
    screen_quit(screen);
}

Test(lists, sorts_by_key_and_by_click)
{
    Screen *screen = browse_folded(app);

    screen_press(screen, ">");
    wait_for_match(screen, "Self▾.*\n.*main\n.* quit");
    screen_click_on(screen, "Function");
    wait_for_match(screen, "Function▴.*\n.*main\n.*draw\n.*load");
    screen_press(screen, "! s");
    wait_for_match(screen, "Function▾.*\n.*main\n.* quit\n.*load");
    screen_quit(screen);
}

Test(lists, a_click_on_a_column_that_has_just_gone_does_nothing)
{
    Screen *screen = screen_browse(160, 24, shop);
    int x, y;

    wait_for(screen, "Max");
    screen_find(screen, "Max", &x, &y);
    screen_hold(screen);
    screen_press(screen, "i");
    screen_mouse(screen, MOUSE_CLICK, x, y);
    screen_release(screen);
    wait_for(screen, "invert");
    screen_quit(screen);
}

Test(lists, mouse_selects_folds_and_switches_tabs)
{
    Screen *screen = browse_folded(app);
    int x, y;

    screen_click_on(screen, "fetch");
    wait_for_detail(screen, "fetch");
    screen_click_on(screen, "▸ draw");
    wait_for(screen, "box");
    screen_find(screen, "text", &x, &y);
    screen_mouse(screen, MOUSE_CLICK, x, y);
    screen_mouse(screen, MOUSE_WHEEL_DOWN, x, y);
    wait_for_detail(screen, "quit");
    screen_click_on(screen, "Stats");
    wait_for(screen, "Called by");
    screen_click_on(screen, "help");
    wait_for(screen, "Each function once");
    screen_press(screen, "Esc");
    screen_quit(screen);
}

Test(lists, deep_trees_keep_the_selection_readable)
{
    shell_ok("{ seq -f 'level%%g' -s ';' 900 | tr -d '\\n'; echo ' 5'; } >deep.folded");

    Screen *screen = screen_browse(80, 24, "deep.folded");
    wait_for_match(screen, "▾ level899\n.*  level900\n");
    wait_for_match(screen, "▾ level1\n.*⋯ 897 calls\n");
    screen_press(screen, "k k Right");
    wait_for_match(screen, "▾ level2\n.*▾ level3\n");
    screen_press(screen, "G");
    wait_for_match(screen, "▾ level899\n.*  level900\n");
    screen_quit(screen);
}

Test(lists, stats_goes_to_a_neighbour_and_back)
{
    Screen *screen = browse_folded(app);

    screen_press(screen, "2");
    wait_for_match(screen, "Called by.*\n.*60.0%.* parse .*\n.*20.0%.* text ");
    screen_press(screen, "Right j Enter");
    wait_for_match(screen, "Called by.*Calls to.*\n.* draw .* scan");
    screen_press(screen, "Esc");
    wait_for_match(screen, "Called by.*\n.* parse .*\n.* text ");
    wait_for_detail(screen, "text");
    screen_press(screen, "Esc");
    wait_for_detail(screen, "scan");
    screen_quit(screen);
}

Test(lists, callers_of_a_leaf_have_room_for_their_times)
{
    Screen *screen = screen_browse(80, 24, shop);

    screen_press(screen, "2");
    wait_for_match(screen, "Calls +Mean +Called by.*\n.* Validator.IsSku");
    screen_quit(screen);
}

Test(lists, namesakes_show_their_places)
{
    scratch_text("out", "events: Ir\nfl=a.c\nfn=init\n7 100\nfl=b.c\nfn=init\n9 50\n");

    Screen *screen = screen_browse(80, 24, "out");
    wait_for_match(screen, " init \\(a\\.c.*\n.* init \\(b\\.c");
    screen_quit(screen);
}

Test(lists, a_comparison_has_both_sides_at_80_columns)
{
    Screen *screen = screen_browse(80, 24, formatted("diff %s %s", shop, shop));

    wait_for_match(screen, "Before +After +Function");
    screen_quit(screen);
}

Test(lists, bars_of_changes_go_by_the_largest)
{
    scratch_text("old", "main;up 100\nmain;down 100\n");
    scratch_text("new", "main;up 180\nmain;down 60\n");

    Screen *screen = screen_browse(100, 24, "diff old new");
    screen_press(screen, "1 g E");
    wait_for_match(screen, "\\+80 (█){10} .* up\n.*40 (█){5} .* down");
    screen_quit(screen);
}

Test(lists, the_chosen_function_goes_from_tab_to_tab)
{
    Screen *screen = browse_folded(app);

    screen_press(screen, "j 2");
    wait_for(screen, "Called by");
    wait_for_detail(screen, "fetch");
    screen_press(screen, "/ b o x Enter 1");
    wait_for_match(screen, "▾ draw\n.*▸ text\n.* box");
    wait_for_detail(screen, "box");
    screen_quit(screen);
}

Test(lists, allocations_open_on_the_method_that_allocates_most)
{
    Screen *screen = screen_browse(80, 24, shop);

    screen_press(screen, "3");
    wait_for_match(screen, "Bytes▾ +Objects +Mean size.*\n.* MB .*▾ String\n.*▸ Report.Render");
    screen_press(screen, "Enter");
    wait_for_match(screen, "▾ Report.Render\n.*Program.Serve");
    screen_quit(screen);
}

Test(lists, cost_that_spreads_out_is_shown_one_level_further)
{
    shell_ok("seq -f 'main;part%%g 1' 100 >wide");

    Screen *screen = screen_browse(80, 24, "wide");
    wait_for_match(screen, "▾ main\n.* part");
    screen_quit(screen);
}
