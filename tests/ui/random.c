/* Seeded random keys, clicks and resizes. PROWL_RANDOM_STEPS and PROWL_RANDOM_SEED make it longer.
 */
#include "support/screen.h"
#include "ui/keymap.h"
#include "util/hash.h"

enum { STEPS = 400 };

typedef struct {
    Screen *screen;
    Keymap keymap;
    uint64_t state;
    int columns, rows;
} Monkey;

/* These would end the test, or reach outside it to programs, processes and files. */
static const Action barred[] = {
    ACT_QUIT, ACT_SUSPEND, ACT_EDIT, ACT_START_PAGE, ACT_OPEN, ACT_SAVE, ACT_EXPORT,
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

static void write_settings(void)
{
    Text text = { 0 };

    text_format(&text, "[keys]\n");
    for (size_t i = 0; i < LENGTH(barred); i++)
        text_format(&text, "%s = %s\n", bindings[barred[i]].name,
                    barred[i] == ACT_QUIT ? "F12" : "");
    shell_ok("mkdir -p config/prowl");
    scratch_text("config/prowl/config", text_string(&text));
    array_free(&text);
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

static void step(Monkey *monkey)
{
    int kind = roll(monkey, 20);

    if (kind == 0) {
        monkey->columns = 1 + roll(monkey, roll(monkey, 2) ? 12 : 170);
        monkey->rows = 1 + roll(monkey, roll(monkey, 2) ? 12 : 50);
        screen_resize(monkey->screen, monkey->columns, monkey->rows);
    } else if (kind < 4 && monkey->rows > 1) {
        /* The last row has the button that quits. */
        screen_mouse(monkey->screen, (MouseKind)roll(monkey, MOUSE_WHEEL_DOWN + 1),
                     roll(monkey, monkey->columns + 2), roll(monkey, monkey->rows - 1));
    } else {
        press_any(monkey);
    }
}

static void run_monkey(const char *arguments)
{
    Monkey monkey = { .state =
                          number_from("PROWL_RANDOM_SEED", 1) + hash_slice(slice_of(arguments)),
                      .columns = 80,
                      .rows = 24 };
    Error err;

    enter_scratch();
    shell_ok("cp $SOURCE/samples/shop/*.gz .");
    write_settings();
    cr_assert(keymap_init(&monkey.keymap, &(Settings){ 0 }, &err));
    monkey.screen = screen_browse(monkey.columns, monkey.rows, arguments);
    for (uint64_t done = 0; done < number_from("PROWL_RANDOM_STEPS", STEPS); done++) {
        step(&monkey);
        screen_wait_until_idle(monkey.screen);
    }
    screen_resize(monkey.screen, 80, 24);
    screen_press(monkey.screen, "Esc Esc Esc Esc F12");
    screen_expect_clean_end(monkey.screen);
}

Test(random, on_calls)
{
    run_monkey("calls.mlpd.gz");
}

Test(random, on_a_heap)
{
    run_monkey("heap.mlpd.gz");
}

Test(random, on_a_comparison)
{
    run_monkey("diff sample.mlpd.gz sample.mlpd.gz");
}
