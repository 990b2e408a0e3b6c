/* The tabs of a log that has something for each. */
#include "logs.h"
#include "support/screen.h"

Test(tabs, keep_their_numbers_and_each_has_a_key, .init = enter_scratch)
{
    write_rich_log("rich", 3);

    Screen *screen = screen_browse(200, 40, "rich");
    wait_for_match(screen, "4 Heap +5 Flame.* F2 Lifetime +F3 Events +F4 Slowest");
    screen_press(screen, "F4");
    wait_for(screen, "Enter narrow");
    screen_press(screen, "Enter");
    wait_until_gone(screen, "4 Heap");
    wait_for(screen, "5 Flame");
    screen_quit(screen);
}
