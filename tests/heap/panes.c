/* The Heap, Lifetime and Events panes, as a user sees them. */
#include "export/save.h"
#include "model.h"
#include "support/screen.h"

/* Opens the file, and goes to the tab of that title. */
static Screen *open_tab(int columns, int rows, const char *file, const char *tab)
{
    Screen *screen = screen_browse(columns, rows, file);

    wait_for(screen, tab);
    screen_click_on(screen, tab);
    return screen;
}

static Screen *open_shop(int columns, int rows, const char *tab)
{
    return open_tab(columns, rows, "$SOURCE/samples/shop/heap.mlpd.gz", tab);
}

static Screen *open_model(const char *tab)
{
    FILE *file = fopen(scratch_file("model.prowl"), "w");
    Error err;

    cr_assert(file && profile_save(profile, file, &err) && fclose(file) == 0);
    return open_tab(80, 24, "model.prowl", tab);
}

Test(panes, the_first_screen_names_the_holder_and_the_maker)
{
    Screen *screen = open_shop(80, 24, "Heap");

    wait_for(screen, "snapshot 4 of 4");
    wait_for_match(screen, "Held by +[0-9.]+% static Shop.Bus › Action");
    wait_for_match(screen, "Made by +[0-9.]+% Session.Subscribe ‹ Program.Serve");
    screen_quit(screen);
}

/* A snapshot keeps its graph from one view to the next, and this view has a profile of its own. */
Test(panes, the_heap_outlasts_a_view_by_process)
{
    Screen *screen = open_tab(80, 24, "$SOURCE/samples/shop/heap.mlpd.gz --group process", "Heap");

    wait_for(screen, "Held by");
    screen_press(screen, "u");
    screen_wait_until_idle(screen);
    screen_press(screen, "j Enter");
    screen_wait_until_idle(screen);
    screen_press(screen, "Esc");
    screen_quit(screen);
}

Test(panes, a_class_that_grows_leads_to_its_new_objects)
{
    Screen *screen = open_shop(80, 24, "Heap");

    wait_for(screen, "snapshot 4 of 4");
    screen_press(screen, "v } j j");
    wait_for(screen, "snapshot 2 → 4");
    wait_for_match(screen, "\\+40 .*Session");
    wait_for_detail(screen, "Shop.Session");
    screen_press(screen, "Enter");
    wait_for_match(screen, " 40 +static Shop.Bus");
    screen_press(screen, "v");
    wait_for_match(screen, " 40 +▾ Program.Serve");
    screen_press(screen, "Esc");
    wait_for(screen, "Steady growth");
    wait_for_detail(screen, "Shop.Session");
    screen_quit(screen);
}

Test(panes, an_object_opens_and_is_left_with_its_snapshot)
{
    Screen *screen = open_shop(160, 50, "Heap");

    wait_for(screen, "snapshot 4 of 4");
    screen_press(screen, "j j Enter V Enter");
    wait_for_match(screen, "Session #[0-9]+");
    screen_click_on(screen, "References");
    wait_for_match(screen, " 1 .*Shop.Cart");
    screen_press(screen, "-");
    wait_for_match(screen, "Shop.Session +snapshot 3 of 4");
    screen_quit(screen);
}

Test(panes, every_page_survives_any_size_and_snapshot)
{
    Screen *screen = open_shop(80, 24, "Heap");

    wait_for(screen, "snapshot 4 of 4");
    screen_resize(screen, 20, 6);
    screen_press(screen, "- - - - v Enter v Enter v s v v v { } Enter v v v E v E v v Esc + + +");
    screen_resize(screen, 80, 24);
    wait_for(screen, "snapshot 1 → 4");
    screen_quit(screen);
}

Test(panes, lifetimes_unfold_to_the_allocating_method)
{
    Screen *screen = open_shop(160, 50, "Lifetime");

    wait_for(screen, "Died young");
    screen_press(screen, "g Right");
    wait_for_detail(screen, "mean age 254 ms, 0.6 collections");
    wait_for_match(screen, "5,760 .* 5,760 +0 .*Render");
    screen_quit(screen);
}

Test(panes, events_are_filtered_by_kind)
{
    Screen *screen = open_shop(160, 50, "Events");

    wait_for_match(screen, "▸ Collections");
    screen_press(screen, "v");
    wait_for_match(screen, " 4 .*█ +major");
    wait_until_gone(screen, "▸ JIT");
    screen_press(screen, "L");
    wait_for_match(screen, "ms +gc +Main +major");
    screen_quit(screen);
}

Test(panes, a_narrow_screen_keeps_both_ends_of_a_path, .init = model_start, .fini = model_end)
{
    add_snapshot("1 System.Threading.Timer.Scheduler 16 queue:2\n"
                 "2 System.Threading.TimerQueueOfLongName 16 first:3\n"
                 "3 System.Threading.TimerCallback 16 target:4\n4 Connection 900\n"
                 "static System.Threading.Timer.Scheduler.instance 1\n");

    Screen *screen = open_model("Heap");
    wait_for(screen, "Held by");
    screen_press(screen, "G");
    wait_for(screen, "static Scheduler.instance › … › TimerCallback › Connection");
    screen_press(screen, "Enter");
    wait_for_match(screen, "Objects +Class, held by");
    wait_for_match(screen, " 1 +static Scheduler.instance");
    screen_press(screen, "v v Right");
    wait_for_match(screen, "#4 +Connection");
    screen_quit(screen);
}

Test(panes, lifetimes_open_on_the_selected_class_with_the_heaviest_in_sight)
{
    Screen *screen = open_shop(160, 24, "Heap");

    wait_for(screen, "snapshot 4 of 4");
    screen_press(screen, "j j");
    wait_for_detail(screen, "Shop.Session");
    screen_click_on(screen, "Lifetime");
    wait_for(screen, "Died young");
    wait_for_detail(screen, "Shop.Session");
    wait_for_match(screen, "▸ System.String( |$)");
    screen_resize(screen, 80, 24);
    wait_for_match(screen, "Objects▾ +Died young +Promoted +Died old +Alive +Class");
    screen_quit(screen);
}

Test(panes, native_blocks_are_compared_between_periods, .init = model_start, .fini = model_end)
{
    add_live_blocks();

    Screen *screen = open_model("Heap");
    wait_for(screen, "Blocks still live at the end");
    wait_for_match(screen, "150 B .*A.Leak");
    screen_press(screen, "}");
    wait_for(screen, "less those after period 1");
    wait_for_match(screen, "\\+50 B .*A.Leak");
    screen_quit(screen);
}
