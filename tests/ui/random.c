/* Seeded random keys, clicks and resizes. PROWL_RANDOM_STEPS and PROWL_RANDOM_SEED vary them. */
#include "support/screen.h"
#include "support/script.h"
#include "ui/keymap.h"
#include "util/hash.h"

enum { STEPS = 400, LONGEST_BURST = 6 };

typedef struct {
    Screen *screen;
    Keymap keymap;
    uint64_t state;
    int columns, rows;
} Monkey;

/*
 * At random, these would end the test, or reach outside it to programs, processes and files. So
 * they move to keys that only the errands press.
 */
static const char settings[] = "[keys]\nsuspend =\nedit =\nquit = F12\n"
                               "start-page = F2\nopen = F3\nsave = F4\nexport = F5\nsymbols = F6\n";

static const char *const errands[] = {
    "F2 1",
    "F2 j j G k",
    "F2 s ? Esc n x Down Down Down Down Space",
    "F2 n Tab Tab a",
    "F3 s a m Tab Enter",
    "F3 c a l Tab Enter",
    "F3 h e a Tab Enter",
    "F3 k e p t Enter",
    "F4 Ctrl-U k e p t Enter y",
    "F5 2 2 Ctrl-U o u t Enter y",
    "F5 G Enter 2 Ctrl-U o u t Enter y",
    "F5 G k k Enter 2 Ctrl-U o u t Enter y",
    "F6 Ctrl-U . Enter",
};

static int roll(Monkey *monkey, int sides)
{
    monkey->state = hash_mix(monkey->state, 1);
    return (int)(monkey->state % (uint64_t)sides);
}

static uint64_t number_from(const char *variable, uint64_t fallback)
{
    return getenv(variable) ? strtoull(getenv(variable), NULL, 10) : fallback;
}

/* Moves, tabs and undo come more often, so that the transforms do not leave every pane empty. */
static void press_any(Monkey *monkey)
{
    static const Action common[] = { ACT_UP,    ACT_DOWN, ACT_LEFT,     ACT_RIGHT,
                                     ACT_ENTER, ACT_BACK, ACT_NEXT_TAB, ACT_UNDO };
    Action action = roll(monkey, 2) ? common[roll(monkey, LENGTH(common))]
                                    : (Action)(1 + roll(monkey, ACTION_COUNT - 1));
    Text name = { 0 };

    key_spell(monkey->keymap.keys[action][action == ACT_GO_TO_TAB ? roll(monkey, 9) : 0], &name);
    screen_press(monkey->screen, text_string(&name));
    array_free(&name);
}

static void press_or_point(Monkey *monkey)
{
    /* The last row has the button that quits. */
    if (roll(monkey, 6) == 0 && monkey->rows > 1)
        screen_mouse(monkey->screen, (MouseKind)roll(monkey, MOUSE_WHEEL_DOWN + 1),
                     roll(monkey, monkey->columns + 2), roll(monkey, monkey->rows - 1));
    else
        press_any(monkey);
}

/* As over a slow line, or while a log loads: a pane gets input before it has been drawn. */
static void send_burst(Monkey *monkey)
{
    screen_hold(monkey->screen);
    for (int left = 2 + roll(monkey, LONGEST_BURST - 1); left > 0; left--)
        press_or_point(monkey);
    screen_release(monkey->screen);
}

static void close_dialogs(Monkey *monkey)
{
    screen_press(monkey->screen, "Esc Esc Esc Esc");
}

static void run_errand(Monkey *monkey)
{
    close_dialogs(monkey);
    screen_press(monkey->screen, errands[roll(monkey, LENGTH(errands))]);
    screen_wait_until_idle(monkey->screen);
    close_dialogs(monkey);
}

static void resize(Monkey *monkey)
{
    monkey->columns = 1 + roll(monkey, roll(monkey, 2) ? 12 : 170);
    monkey->rows = 1 + roll(monkey, roll(monkey, 2) ? 12 : 50);
    screen_resize(monkey->screen, monkey->columns, monkey->rows);
}

static void step(Monkey *monkey)
{
    int kind = roll(monkey, 100);

    if (kind < 3)
        run_errand(monkey);
    else if (kind < 8)
        resize(monkey);
    else if (kind < 30)
        send_burst(monkey);
    else
        press_or_point(monkey);
}

/* `make_files` leaves profiles whose names start with sample, calls and heap, for the errands. */
static void run_monkey(const char *make_files, const char *arguments)
{
    Monkey monkey = { .state =
                          number_from("PROWL_RANDOM_SEED", 1) + hash_slice(slice_of(arguments)),
                      .columns = 80,
                      .rows = 24 };
    Error err;

    enter_scratch();
    shell_ok("%s; mkdir -p config/prowl", make_files);
    scratch_text("config/prowl/config", settings);
    cr_assert(keymap_init(&monkey.keymap, &(Settings){ 0 }, &err));
    monkey.screen = screen_browse(monkey.columns, monkey.rows, arguments);
    for (uint64_t done = 0; done < number_from("PROWL_RANDOM_STEPS", STEPS); done++) {
        step(&monkey);
        screen_wait_until_idle(monkey.screen);
    }
    screen_resize(monkey.screen, 80, 24);
    close_dialogs(&monkey);
    screen_press(monkey.screen, "F12");
    screen_expect_clean_end(monkey.screen);
}

static const char shop_logs[] = "cp $SOURCE/samples/shop/*.gz .";

Test(random, on_calls)
{
    run_monkey(shop_logs, "calls.mlpd.gz");
}

Test(random, on_a_heap)
{
    run_monkey(shop_logs, "heap.mlpd.gz");
}

Test(random, on_a_comparison)
{
    run_monkey(shop_logs, "diff sample.mlpd.gz sample.mlpd.gz");
}

/* Processes, waits, instructions, kept calls, and .NET's events and heap. */
Test(random, on_recordings)
{
    need_perf_events();
    run_monkey(
        "mkdir bin; cc -O2 -g -pthread $SOURCE/samples/native/bank.c -o bin/bank;"
        "cc -O2 -g $SOURCE/samples/native/words.c -o bin/words;"
        "prowl record --mode sample,alloc -o sample.prowl -- sh -c 'bin/bank & bin/words; wait';"
        "prowl record --slow deposit -o calls.prowl -- bin/bank;"
        "cp $SOURCE/tests/dotnet/files/events.nettrace.gz heap.nettrace.gz",
        "sample.prowl");
}
