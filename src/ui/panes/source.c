/* The selected function's source, with the cost of each line. */
#include "util/source.h"
#include "analysis/costs/instructions.h"
#include "analysis/costs/lines.h"
#include "analysis/costs/trees.h"
#include "ui/panes/panes.h"
#include "ui/widgets/list.h"
#include "user/sources.h"

enum { MOST_SOURCE_BYTES = 16 << 20, TAB_WIDTH = 4, TOTAL_END = 8, SELF_END = 17, NUMBER_END = 24 };

typedef struct {
    uint64_t function_key;
    const Label *function; /* NULL if none is selected */
    LineCosts costs;
    const char *file;
    char *path; /* where that was found, or NULL */
    StringList text;
    Scroll scroll;
    bool placed; /* the cursor has been put on the hottest line */
    bool shows_code;
    List code;
    Error no_code;
} Listing;

static bool available(const Browser *browser)
{
    const Profile *profile = browser->profile;

    for (size_t i = 1; has_stacks(browser) && i < profile->frames.count; i++) {
        const Frame *frame = &profile->frames.items[i];
        const Function *function = &profile->functions.items[frame->function];

        if (frame->address || ((frame->file || function->file) && (frame->line || function->line)))
            return true;
    }
    return false;
}

static void read_text(Listing *listing)
{
    Error err;
    Source *in = listing->path ? source_open(listing->path, (Watcher){ 0 }, &err) : NULL;
    Text expanded = { 0 };

    for (Slice line; in && source_offset(in) < MOST_SOURCE_BYTES && source_line(in, &line);) {
        expanded.count = 0;
        for (size_t i = 0; i < line.length; i++)
            do
                array_push(&expanded, line.data[i] == '\t' ? ' ' : line.data[i]);
            while (line.data[i] == '\t' && expanded.count % TAB_WIDTH);
        strings_add(&listing->text, text_string(&expanded));
    }
    array_free(&expanded);
    source_free(in);
}

static const LineCost *hottest_line(const Listing *listing)
{
    const LineCost *hottest = NULL;

    for (size_t i = 0; i < listing->costs.count; i++)
        if (listing->costs.items[i].line &&
            (!hottest || listing->costs.items[i].total > hottest->total))
            hottest = &listing->costs.items[i];
    return hottest;
}

/* Code that was inlined from elsewhere has lines in other files; the hottest file is the one shown.
 */
static void keep_one_file(Listing *listing)
{
    const LineCost *hottest = hottest_line(listing);
    size_t kept = 0;

    listing->file = hottest ? hottest->file : "";
    for (size_t i = 0; i < listing->costs.count; i++)
        if (listing->costs.items[i].file == listing->file && listing->costs.items[i].line)
            listing->costs.items[kept++] = listing->costs.items[i];
    listing->costs.count = *listing->file ? kept : 0;
}

static void release(Pane *pane)
{
    Listing *listing = pane->state;

    array_free(&listing->costs);
    strings_free(&listing->text);
    free(listing->path);
    listing->path = NULL;
    list_release(&listing->code);
}

static void destroy(Pane *pane)
{
    list_free(&((Listing *)pane->state)->code);
}

static List *list(Pane *pane)
{
    Listing *listing = pane->state;

    return listing->shows_code ? &listing->code : NULL;
}

static void show_code(Pane *pane, const StringList *source)
{
    Listing *listing = pane->state;
    Tree *tree =
        view_instructions(pane->browser->view, listing->function, source, &listing->no_code);
    NodeId hottest = 0;

    listing->code.notice = listing->no_code.message;
    list_show(&listing->code, tree);
    for (NodeId row = 0; tree && !listing->placed && (row = tree_next(tree, row, false));)
        if (!hottest || tree_size(tree, row) > tree_size(tree, hottest))
            hottest = row;
    if (hottest)
        list_select(&listing->code, hottest);
    listing->placed = true;
}

static const Label *function_by_key(const View *view, uint64_t key)
{
    const Label *label = view_label_by_key(view, key);

    return label && label->kind == LABEL_FUNCTION && label->id ? label : NULL;
}

static const Label *hottest_with_source(const View *view)
{
    Tree *stats = view_stats(view);
    NodeId row = tree_next(stats, 0, false);

    while (row && (!*tree_node(stats, row)->label->file ||
                   (view->flattened && tree_node(stats, row)->label->system)))
        row = tree_next(stats, row, false);

    const Label *label = row ? tree_node(stats, row)->label : NULL;
    tree_free(stats);
    return label;
}

static void build(Pane *pane)
{
    Listing *listing = pane->state;
    const View *view = pane->browser->view;

    listing->function = function_by_key(view, listing->function_key);
    if (!listing->function)
        listing->function = hottest_with_source(view);
    if (!listing->function)
        return;
    listing->function_key = listing->function->key;
    listing->costs = view_lines(view, listing->function->id);
    keep_one_file(listing);
    listing->path = listing->costs.count ? find_source(listing->file) : NULL;
    read_text(listing);
    if (listing->shows_code)
        show_code(pane,
                  strcmp(listing->file, listing->function->file) == 0 ? &listing->text : NULL);
}

/* Without the file, or with one too short to be the same, only the lines that have a cost are
 * listed. */
static bool has_text(const Listing *listing)
{
    return listing->costs.count && array_last(&listing->costs)->line <= listing->text.count;
}

static size_t row_count(const Listing *listing)
{
    return has_text(listing) ? listing->text.count : listing->costs.count;
}

static uint32_t line_at(const Listing *listing, size_t row)
{
    return has_text(listing) ? (uint32_t)row + 1 : listing->costs.items[row].line;
}

static void go_to_cost(Listing *listing, const LineCost *cost)
{
    listing->scroll.cursor =
        has_text(listing) ? cost->line - 1 : (size_t)(cost - listing->costs.items);
}

static void draw_cost(const Browser *browser, Canvas row, int end, int64_t value, bool selected)
{
    const View *view = browser->view;
    Figure figure = browser->amounts ? figure_amount(value, view_scale(view), browser->figures)
                                     : figure_share(value, view->total);

    if (value)
        canvas_right(row, end, 0,
                     selected ? STYLE_SELECTED
                              : style_of_share((double)value / (double)MAX(view->total, 1)),
                     slice_of(figure.text));
}

static void draw_row(Pane *pane, Canvas row, size_t index)
{
    const Listing *listing = pane->state;
    uint32_t line = line_at(listing, index);
    bool selected = index == listing->scroll.cursor;
    Style style = STYLE_PLAIN;

    if (selected)
        canvas_fill(row, (Rect){ 0, 0, row.width, 1 }, STYLE_SELECTED, " ");
    for (size_t i = 0; i < listing->costs.count; i++) {
        const LineCost *cost = &listing->costs.items[i];

        if (cost->line != line)
            continue;
        draw_cost(pane->browser, row, TOTAL_END, cost->total, selected);
        draw_cost(pane->browser, row, SELF_END, cost->self, selected);
        style = cost->total ? STYLE_BOLD : STYLE_PLAIN;
    }
    canvas_print(row, SELF_END, 0, selected ? STYLE_SELECTED : STYLE_DIM, "%*u │",
                 NUMBER_END - SELF_END, (unsigned)line);
    if (!has_text(listing))
        return;
    if (browser_matches(pane->browser, &(Label){ .name = listing->text.items[index] }))
        style = STYLE_MATCH;
    canvas_fit(row, NUMBER_END + 3, 0, row.width - NUMBER_END - 3,
               selected ? STYLE_SELECTED : style, slice_of(listing->text.items[index]));
}

static bool only_at_head(const Listing *listing)
{
    return listing->costs.count == 1 && !listing->costs.items[0].is_told;
}

static void draw_heading(const Listing *listing, Canvas canvas)
{
    const char *trouble = has_text(listing) ? (only_at_head(listing) ? " has no costs by line" : "")
                          : listing->path   ? " has changed since"
                                            : " is not here; start prowl in the source folder";
    int x = NUMBER_END + 3, room = canvas.width - x - (int)strlen(trouble);

    canvas_right(canvas, TOTAL_END, 0, STYLE_BOLD, slice_of("Total"));
    canvas_right(canvas, SELF_END, 0, STYLE_BOLD, slice_of("Self"));
    canvas_right(canvas, NUMBER_END, 0, STYLE_BOLD, slice_of("Line"));
    x = canvas_fit_end(canvas, x, 0, MAX(room, 12), STYLE_BOLD,
                       slice_of(listing->path ? listing->path : listing->file));
    canvas_text(canvas, x, 0, STYLE_WARM, slice_of(trouble));
}

static void draw(Pane *pane, Canvas canvas)
{
    Listing *listing = pane->state;
    Scroll *scroll = &listing->scroll;

    if (listing->shows_code) {
        list_draw(&listing->code, pane->browser, canvas,
                  (Rect){ 0, 0, canvas.width, canvas.height });
        return;
    }
    if (listing->costs.count == 0) {
        canvas_notice(canvas, "The profile has no source lines for this function. Follow the hot "
                              "path to one that has, or build it with debug information.");
        return;
    }
    if (!listing->placed) {
        go_to_cost(listing, hottest_line(listing));
        scroll->top = scroll->cursor - MIN(scroll->cursor, (size_t)canvas.height / 2);
        listing->placed = true;
    }
    scroll_fit(scroll, row_count(listing), canvas.height - 1);
    draw_heading(listing, canvas);
    for (int y = 1; y < canvas.height && scroll->top + (size_t)y <= scroll->count; y++)
        draw_row(pane, canvas_rows(canvas, y, 1), scroll->top + (size_t)y - 1);
}

static void find_text(Pane *pane, bool backwards)
{
    Listing *listing = pane->state;
    size_t count = has_text(listing) ? listing->text.count : 0;

    for (size_t step = 1; step <= count; step++) {
        size_t row = (listing->scroll.cursor + (backwards ? count - step : step)) % count;

        if (browser_matches(pane->browser, &(Label){ .name = listing->text.items[row] })) {
            listing->scroll.cursor = row;
            return;
        }
    }
    browser_say(pane->browser, "No match in this file");
}

static void show_function(Pane *pane, uint64_t label_key)
{
    Listing *listing = pane->state;

    release(pane);
    listing->function_key = label_key;
    listing->placed = false;
    build(pane);
}

static bool act(Pane *pane, Action action)
{
    Listing *listing = pane->state;

    if (action == ACT_MACHINE_CODE) {
        listing->shows_code = !listing->shows_code;
        show_function(pane, listing->function_key);
        return true;
    }
    if (listing->shows_code)
        return false;
    if (action == ACT_HOT_PATH && listing->costs.count)
        go_to_cost(listing, hottest_line(listing));
    else if (action == ACT_HOT_PATH)
        show_function(pane, 0);
    else if (action == ACT_NEXT_MATCH || action == ACT_PREVIOUS_MATCH)
        find_text(pane, action == ACT_PREVIOUS_MATCH);
    else
        return scroll_act(&listing->scroll, action);
    return true;
}

static bool point(Pane *pane, Mouse mouse)
{
    mouse.y--;
    return !list(pane) && scroll_point(&((Listing *)pane->state)->scroll, mouse);
}

static Selection selection(Pane *pane)
{
    const Listing *listing = pane->state;

    if (listing->shows_code || !listing->placed || listing->scroll.cursor >= row_count(listing))
        return (Selection){ .label = listing->function };
    return (Selection){ listing->function, .file = listing->file,
                        .line = line_at(listing, listing->scroll.cursor) };
}

static void select_function(Pane *pane, uint64_t label_key)
{
    Listing *listing = pane->state;

    if (label_key != listing->function_key && function_by_key(pane->browser->view, label_key))
        show_function(pane, label_key);
}

const PaneOps source_pane = {
    .title = "Source",
    .help = "The lines of the function that is selected in the other tabs. Total includes what a "
            "line calls. Where the profile knows no lines within a function, its cost stands at "
            "its head. Files are looked for where they were built, and below the current folder.",
    .scopes = IN(SCOPE_SOURCE),
    .hints = { { ACT_HOT_PATH, "hottest line" },
               { ACT_MACHINE_CODE, NULL },
               { ACT_EDIT, NULL },
               { ACT_SEARCH, NULL },
               { ACT_SHARES, NULL } },
    .follows_selection = true,
    .state_size = sizeof(Listing),
    .available = available,
    .build = build,
    .release = release,
    .destroy = destroy,
    .list = list,
    .draw = draw,
    .act = act,
    .point = point,
    .selection = selection,
    .select = select_function,
};
