/* The Heap tab of a native program: the blocks still live at the end of a period. */
#include "ui/panes/heap/moments.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

typedef struct {
    HeapQuery moments;
    List list;
} Blocks;

static bool available(const Browser *browser)
{
    return browser->profile->snapshots.count == 0 && has_live_blocks(browser->profile);
}

static List *list(Pane *pane)
{
    return &((Blocks *)pane->state)->list;
}

static void build(Pane *pane)
{
    Blocks *blocks = pane->state;

    blocks->list.notice = "No more blocks are live than before.";
    list_show(&blocks->list, heap_live_blocks(pane->browser->view, blocks->moments));
}

static void draw(Pane *pane, Canvas canvas)
{
    Blocks *blocks = pane->state;
    const ViewOptions *options = &pane->browser->view->options;
    HeapQuery moments = blocks->moments;
    int x = canvas_print(canvas, 1, 0, STYLE_ACCENT, "Blocks still live");

    if (options->compare || options->ranged) {
        canvas_print(canvas, x, 0, STYLE_ACCENT,
                     options->compare ? ", compared" : ": the change over the selected time");
    } else {
        x = moments.snapshot
                ? canvas_print(canvas, x, 0, STYLE_ACCENT, " after period %u", moments.snapshot)
                : canvas_print(canvas, x, 0, STYLE_ACCENT, " at the end");
        if (moments.before)
            canvas_print(canvas, x, 0, STYLE_ACCENT, ", less those after period %u",
                         moments.before);
    }
    list_draw(&blocks->list, pane->browser, canvas,
              (Rect){ 0, 1, canvas.width, canvas.height - 1 });
}

static bool act(Pane *pane, Action action)
{
    Blocks *blocks = pane->state;
    uint32_t periods = (uint32_t)pane->browser->profile->periods.count;

    if (!step_moments(&blocks->moments, action, 0, periods))
        return false;
    if (periods < 2)
        browser_say(pane->browser,
                    "There is one period; select a range in the Timeline to compare two moments");
    build(pane);
    return true;
}

const PaneOps blocks_pane = {
    .title = "Heap",
    .view = "heap",
    .help = "Blocks that were allocated and not freed, by the function that asked for them and its "
            "callers. Compare the ends of two periods, or select a range in the Timeline, to see "
            "what grows.",
    .scopes = IN(SCOPE_HEAP),
    .hints = { { ACT_LATER_BASE, "since" },
               { ACT_EARLIER_SNAPSHOT, "earlier" },
               { ACT_HOT_PATH, NULL },
               { ACT_SYSTEM, NULL },
               { ACT_SEARCH, NULL } },
    .state_size = sizeof(Blocks),
    .available = available,
    .build = build,
    .draw = draw,
    .act = act,
    .list = list,
};
