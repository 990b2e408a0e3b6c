/* Functions by cost, above the callers and callees of the selected one. */
#include "analysis/costs/trees.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"

typedef enum { PART_FUNCTIONS, PART_CALLERS, PART_CALLEES, PART_COUNT } StatsPart;

enum { LEAST_HEIGHT_TO_SPLIT = 8, EMPTY_WIDTH = 16 };

typedef struct {
    uint64_t function;
    StatsPart part;
} StatsVisit;

typedef struct {
    List lists[PART_COUNT];
    StatsPart part;
    uint64_t subject; /* whose neighbours are listed */
    ARRAY(StatsVisit) visits;
} Stats;

static uint64_t selected_key(const List *list)
{
    Selection selection = list_selection(list);

    return selection.label ? selection.label->key : 0;
}

static void list_neighbours(Stats *stats, const View *view)
{
    uint64_t subject = selected_key(&stats->lists[PART_FUNCTIONS]);

    if (subject == stats->subject && stats->lists[PART_CALLERS].tree)
        return;
    for (StatsPart part = PART_CALLERS; part < PART_COUNT; part++) {
        if (subject != stats->subject)
            list_forget(&stats->lists[part]);
        list_show(&stats->lists[part],
                  view_neighbours(view, subject, part == PART_CALLERS ? CALLERS : CALLEES));
    }
    stats->subject = subject;
    if (!list_node(&stats->lists[stats->part]))
        stats->part = PART_FUNCTIONS;
}

static void build(Pane *pane)
{
    Stats *stats = pane->state;
    List *callers = &stats->lists[PART_CALLERS], *callees = &stats->lists[PART_CALLEES];

    callers->title = "Called by";
    callers->notice = "No callers";
    callees->title = "Calls to";
    callees->notice = "No callees";
    callers->brief = callees->brief = true;

    list_show(&stats->lists[PART_FUNCTIONS], view_stats(pane->browser->view));
    list_neighbours(stats, pane->browser->view);
}

static void release(Pane *pane)
{
    Stats *stats = pane->state;

    for (StatsPart part = 0; part < PART_COUNT; part++)
        list_release(&stats->lists[part]);
}

static void destroy(Pane *pane)
{
    Stats *stats = pane->state;

    for (StatsPart part = 0; part < PART_COUNT; part++)
        list_free(&stats->lists[part]);
    array_free(&stats->visits);
}

/* The column between callers and callees. Where there are no callees, the callers need the room. */
static int divide(const Stats *stats, int width)
{
    return list_node(&stats->lists[PART_CALLEES]) ? width / 2 : MAX(width / 2, width - EMPTY_WIDTH);
}

static void draw(Pane *pane, Canvas canvas)
{
    Stats *stats = pane->state;

    list_neighbours(stats, pane->browser->view);

    int lower = canvas.height < LEAST_HEIGHT_TO_SPLIT ? 0 : canvas.height / 3;
    int rule = lower ? canvas.height - lower - 1 : canvas.height;
    int middle = divide(stats, canvas.width);
    const Rect areas[PART_COUNT] = {
        { 0, 0, canvas.width, rule },
        { 0, rule + 1, middle, lower },
        { middle + 1, rule + 1, canvas.width - middle - 1, lower },
    };

    canvas_fill(canvas, (Rect){ 0, rule, canvas.width, 1 }, STYLE_DIM, "─");
    canvas_fill(canvas, (Rect){ middle, rule, 1, lower + 1 }, STYLE_DIM, "│");
    canvas_text(canvas, middle, rule, STYLE_DIM, slice_of("┬"));
    for (StatsPart part = 0; part < PART_COUNT; part++) {
        stats->lists[part].inactive = part != stats->part;
        list_draw(&stats->lists[part], pane->browser, canvas, areas[part]);
    }
}

/* To the next part in that direction that has rows. */
static void step(Stats *stats, int direction)
{
    for (int part = (int)stats->part + direction; part >= 0 && part < PART_COUNT;
         part += direction) {
        if (list_node(&stats->lists[part])) {
            stats->part = (StatsPart)part;
            return;
        }
    }
}

static void visit_neighbour(Stats *stats, const View *view)
{
    StatsPart from = stats->part;
    StatsVisit left = { stats->subject, from };

    if (!list_select_label(&stats->lists[PART_FUNCTIONS], selected_key(&stats->lists[from])))
        return;
    array_push(&stats->visits, left);
    list_neighbours(stats, view);
}

static bool go_back(Stats *stats, const View *view)
{
    uint64_t here = stats->subject;
    bool in_neighbours = stats->part != PART_FUNCTIONS;

    stats->part = PART_FUNCTIONS;
    if (stats->visits.count == 0)
        return in_neighbours;

    StatsVisit visit = stats->visits.items[--stats->visits.count];
    list_select_label(&stats->lists[PART_FUNCTIONS], visit.function);
    list_neighbours(stats, view);
    if (list_select_label(&stats->lists[visit.part], here))
        stats->part = visit.part;
    return true;
}

static bool act(Pane *pane, Action action)
{
    Stats *stats = pane->state;
    const View *view = pane->browser->view;

    list_neighbours(stats, view);
    if (action == ACT_NEXT_MATCH || action == ACT_PREVIOUS_MATCH)
        stats->part = PART_FUNCTIONS;
    if (action == ACT_ENTER && stats->part != PART_FUNCTIONS)
        visit_neighbour(stats, view);
    else if (action == ACT_ENTER || action == ACT_RIGHT || action == ACT_LEFT)
        step(stats, action == ACT_LEFT ? -1 : 1);
    else
        return action == ACT_BACK && go_back(stats, view);
    return true;
}

static bool point(Pane *pane, Mouse mouse)
{
    Stats *stats = pane->state;

    list_neighbours(stats, pane->browser->view);
    for (StatsPart part = 0; part < PART_COUNT && mouse.kind != MOUSE_RELEASE; part++)
        if (list_node(&stats->lists[part]) && rect_holds(stats->lists[part].area, mouse.x, mouse.y))
            stats->part = part;
    return false;
}

static List *list(Pane *pane)
{
    Stats *stats = pane->state;

    return &stats->lists[stats->part];
}

static void select_function(Pane *pane, uint64_t label_key)
{
    Stats *stats = pane->state;

    stats->part = PART_FUNCTIONS;
    stats->visits.count = 0;
    list_select_label(&stats->lists[PART_FUNCTIONS], label_key);
}

const PaneOps stats_pane = {
    .title = "Stats",
    .help = "Each function once, wherever it was called from. Below are the callers and callees of "
            "the selected one, with the cost through each: Right goes down to them, Enter goes to "
            "one, and Esc comes back.",
    .hints = { { ACT_RIGHT, "callers" },
               { ACT_SYSTEM, NULL },
               { ACT_SEARCH, NULL },
               { ACT_FOCUS, NULL },
               { ACT_SORT_RIGHT, NULL } },
    .state_size = sizeof(Stats),
    .available = has_stacks,
    .build = build,
    .release = release,
    .destroy = destroy,
    .draw = draw,
    .act = act,
    .point = point,
    .list = list,
    .select = select_function,
};
