#include "support/screen.h"
#include "util/memory.h"

#define SHOP "$SOURCE/samples/shop/calls.mlpd.gz"

static Screen *open_tab(const char *command, const char *tab)
{
    Screen *screen = screen_start(80, 24, "%s", command);
    int x, y;

    wait_for(screen, "1 Calls");
    wait_until_gone(screen, "loading");
    screen_resize(screen, 200, 24);
    wait_for(screen, " Summary");
    cr_assert(screen_find(screen, tab, &x, &y));
    screen_type(screen, screen_cell(screen, x - 2, y).text);
    screen_resize(screen, 80, 24);
    return screen;
}

static void write_profiles(void)
{
    scratch_text("app",
                 "main;parse;scan 50\nmain;parse;parse;scan 10\nmain;draw;fill 30\nmain;save 10\n");
    scratch_text("old", "main;parse;scan 20\nmain;draw;fill 70\nmain;save 10\n");
}

TestSuite(pictures, .init = write_profiles);

Test(pictures, flame_boxes_are_as_wide_as_their_cost)
{
    Screen *screen = open_tab("env NO_COLOR=1 prowl app", "Flame");

    wait_for_match(screen, "^\\[parse {41}\\]\\[draw {18}\\]\\[save {2}\\]$");
    screen_press(screen, "Up Right");
    wait_for_detail(screen, "draw");
    screen_press(screen, "Enter");
    wait_for_match(screen, "^\\[fill {74}\\]$");
    wait_until_gone(screen, "[parse");
    wait_until_gone(screen, "[save");
    screen_press(screen, "Esc");
    screen_click_on(screen, "[save");
    wait_for_detail(screen, "save");
    screen_type(screen, "/scan\r");
    wait_for(screen, "matches: 60.0%");
    screen_quit(screen);
}

Test(pictures, flame_colours_tell_system_code_and_change)
{
    Screen *shop = open_tab("prowl " SHOP, "Flame"),
           *change = open_tab("prowl diff old app", "Flame");

    wait_for(shop, "▏Enumerable.Count");
    cr_expect_geq(screen_cell_of(shop, "▏Enumerable.Count").background, 232, "system code is grey");
    cr_expect_lt(screen_cell_of(shop, "▏Cart.Checkout").background, 232);
    screen_press(shop, "s");
    wait_for(shop, "system shown");
    screen_quit(shop);

    wait_for(change, "▏save");
    screen_click_on(change, "▏main");
    wait_for_detail(change, "from 100 to 100");
    cr_expect_neq(screen_cell_of(change, "▏parse").background,
                  screen_cell_of(change, "▏draw").background);
    wait_for(change, "-40");
    screen_quit(change);
}

Test(pictures, the_graph_moves_to_neighbours_and_marks_recursion)
{
    Screen *screen = open_tab("prowl app", "Graph");

    wait_for_detail(screen, "scan");
    screen_press(screen, "Up Enter");
    wait_for(screen, "↺ calls itself 10.0%");
    wait_for(screen, "▼ 60.0%");
    screen_press(screen, "Up Enter");
    wait_for_match(screen, "parse.*draw.*save");
    screen_press(screen, "- - - -");
    wait_for_match(screen, "parse.*draw.*1 more");
    screen_press(screen, "Down Right Enter");
    wait_for_detail(screen, "draw");
    wait_until_gone(screen, "parse");
    screen_press(screen, "Esc");
    wait_for_detail(screen, "main");
    screen_quit(screen);
}

Test(pictures, the_graph_collapses_ten_thousand_callees)
{
    shell_ok("{ echo 'main;hot 9000'; seq -f 'main;f%%g 1' 10000; } > wide");

    Screen *screen = open_tab("prowl wide", "Graph");
    wait_for_detail(screen, "hot");
    screen_press(screen, "Up Enter");
    wait_for_match(screen, "hot.*10000 more");
    screen_quit(screen);
}

Test(pictures, the_graph_and_the_treemap_show_the_heap)
{
    Screen *screen = open_tab("prowl $SOURCE/samples/shop/heap.mlpd.gz", "Graph");

    wait_for(screen, "self ");
    screen_type(screen, "v/Shop.Session\r");
    wait_for_match(screen, "│ +Action +│");
    screen_press(screen, "Tab v v v");
    wait_for(screen, "retained heap");
    wait_for(screen, "Session");
    screen_quit(screen);
}

Test(pictures, the_treemap_drills_in_and_regroups)
{
    Screen *screen = open_tab("env NO_COLOR=1 prowl " SHOP, "Treemap");

    wait_for(screen, "┌Validator.IsSku › Regex.IsMatch");
    screen_click_on(screen, "┌Render");
    screen_press(screen, "Enter");
    wait_for(screen, "zoomed to Report.Render");
    screen_press(screen, "Esc");
    wait_for(screen, "Regex.IsMatch");
    screen_press(screen, "v");
    wait_for(screen, "by module, class and method");
    wait_for(screen, "System.dll");
    screen_quit(screen);
}

static void write_trace(void)
{
    scratch_text("trace",
                 "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"main\",\"ts\":0,\"dur\":1000},"
                 "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"early\",\"ts\":0,\"dur\":400},"
                 "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"tiny\",\"ts\":199,\"dur\":20},"
                 "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"late\",\"ts\":600,\"dur\":400},"
                 "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"name\":\"helper\",\"ts\":700,\"dur\":200}]");
}

Test(pictures, the_timeline_zooms_to_a_call)
{
    write_trace();

    Screen *screen = open_tab("prowl trace", "Timeline");
    wait_for_match(screen, "early 400 µs .*late 400 µs");
    screen_type(screen, "/tiny\r");
    wait_for_detail(screen, "this call took 20.0 µs");
    screen_press(screen, "Enter");
    wait_for(screen, "tiny 20.0 µs");
    screen_press(screen, "Esc Esc Esc Down");
    wait_for(screen, "▏helper");
    screen_quit(screen);
}

Test(pictures, a_range_of_the_timeline_narrows_the_other_panes)
{
    write_trace();

    Screen *screen = open_tab("prowl trace", "Timeline");
    wait_for(screen, "late 400 µs");
    screen_press(screen, "v End Enter 2");
    wait_for(screen, "Called by");
    wait_for(screen, "helper");
    expect_lacks(screen_text(screen), "early");
    screen_quit(screen);

    screen = open_tab("prowl trace", "Timeline");
    wait_for(screen, "late 400 µs");
    screen_mouse(screen, MOUSE_CLICK, 12, 5);
    screen_mouse(screen, MOUSE_DRAG, 35, 5);
    screen_mouse(screen, MOUSE_RELEASE, 35, 5);
    screen_press(screen, "2");
    wait_for(screen, "Called by");
    wait_for(screen, "early");
    expect_lacks(screen_text(screen), "late");
    screen_quit(screen);
}

Test(pictures, source_lines_have_their_costs)
{
    scratch_text("costs", "events: Ir\nfl=/built/elsewhere/sum.c\nfn=sum\n3 25\n4 75\n");

    Screen *screen = open_tab("prowl costs", "Source");
    wait_for(screen, "sum.c is not here");
    wait_for_match(screen, "75.0% +75.0% +4 │");
    screen_quit(screen);

    scratch_text("sum.c", "int sum(int n)\n{\n\tfor (;;)\n\t\tn += \x1b[31m1;\n}\n");
    screen = open_tab("prowl costs", "Source");
    wait_for_match(screen, "25.0% +3 │ {5}for \\(;;\\)");
    wait_for(screen, "n += ?[31m1;");
    wait_for_detail(screen, "sum.c:4");
    screen_quit(screen);
    expect_contains(shell_ok("prowl report costs --format quickfix"),
                    "/built/elsewhere/sum.c:4: 100.0% sum\n");
}

Test(pictures, source_opens_on_the_selected_function)
{
    scratch_text("costs",
                 "events: Ir\nfl=a.c\nfn=main\n1 1\ncfn=near\ncalls=1 5\n2 40\ncfn=outer\n"
                 "calls=1 9\n3 60\nfn=near\n5 40\nfn=outer\n9 25\ncfn=inner\ncalls=1 20\n10 35\n"
                 "fn=inner\n20 35\n");

    Screen *screen = open_tab("prowl costs", "Source");
    wait_for_detail(screen, "inner   a.c:20");
    screen_quit(screen);
}

Test(pictures, the_summary_leads_to_its_rows)
{
    Screen *screen = open_tab("prowl " SHOP, "Summary");

    wait_for(screen, "Most self cost");
    screen_click_on(screen, "Report.Render");
    screen_press(screen, "Enter");
    wait_for(screen, "Called by");
    wait_for_detail(screen, "Shop.Report:Render");
    screen_press(screen, "Esc");
    wait_for(screen, "Most self cost");
    screen_quit(screen);
}

Test(pictures, the_selection_carries_over_and_ascii_has_no_other_bytes)
{
    Screen *screen = screen_start(80, 24, "env LC_ALL=C prowl app");
    static const char *const signs[] = { "by call path", "self 0.0%", "drill in", "Hot path" };

    wait_for_detail(screen, "scan");
    screen_type(screen, "/draw\r2");
    for (size_t i = 0; i < LENGTH(signs); i++) {
        screen_press(screen, "Tab");
        wait_for(screen, signs[i]);
        wait_for_detail(screen, "draw");
    }
    screen_quit(screen);
    for (size_t i = 0; i < screen_received(screen).length; i++)
        cr_assert_geq(screen_received(screen).data[i], 0);
}

Test(pictures, survive_every_small_size)
{
    Screen *screen = screen_start(80, 24, "prowl " SHOP);

    wait_for(screen, "Regex.IsMatch");
    for (int size = 1; size <= 14; size++) {
        screen_resize(screen, size % 2 ? size : 6 * size, size % 3 ? size : 1);
        screen_type(screen, "4jl\rv5kj\r6lj\r7+\rjv8j1");
    }
    screen_resize(screen, 80, 24);
    screen_press(screen, "8");
    wait_for(screen, "Hot path");
    screen_quit(screen);
}

Test(pictures, survive_a_view_with_nothing_in_it)
{
    static const char *const tabs[] = { "Flame", "Graph", "Treemap", "Timeline" };

    write_trace();
    for (size_t i = 0; i < LENGTH(tabs); i++) {
        Screen *screen = open_tab("prowl trace --drop .", tabs[i]);

        wait_for(screen, "Nothing has any cost");
        screen_press(screen, "j l Enter H g G Esc");
        screen_quit(screen);
    }
}
