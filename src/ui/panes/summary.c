/* The summary: its sections side by side, in as many columns as fit. */
#include "analysis/catalog/summary.h"

#include "ui/panes/panes.h"
#include "ui/panes/pictures/figures.h"

enum {
    LEAST_COLUMN_WIDTH = 39,
    MOST_PAGE_COLUMNS = 3,
    KEY_WIDTH = 15,
    VALUE_WIDTH = 9,
    SHARE_WIDTH = 7
};

typedef struct {
    NodeId node;
    Rect area; /* on the whole page */
} SummaryEntry;

typedef struct {
    Tree *tree;
    ARRAY(SummaryEntry) entries;
    NodeId selected; /* rows are numbered in their order, so this holds from tree to tree */
    int scroll, height;
} SummaryPage;

static Section section_of(const Tree *tree, NodeId row)
{
    const Node *node = tree_node(tree, row);

    return (node->parent ? tree_node(tree, node->parent) : node)->label->id;
}

static bool is_heading(const Tree *tree, NodeId row)
{
    return tree_node(tree, row)->parent == 0;
}

static bool available(const Browser *browser)
{
    (void)browser;
    return true;
}

static void build(Pane *pane)
{
    SummaryPage *page = pane->state;
    const Browser *browser = pane->browser;

    page->tree = view_summary(browser->view, browser->settings->summary_rows, browser->figures);
    page->entries.count = 0;
    if (page->selected && page->selected < page->tree->nodes.count &&
        !is_heading(page->tree, page->selected))
        return;
    page->selected = tree_first_child(page->tree, tree_first_child(page->tree, 0));
    for (NodeId row = 1; row < page->tree->nodes.count; row++)
        if (section_of(page->tree, row) == SECTION_HOT_PATH &&
            section_of(page->tree, page->selected) != SECTION_FINDINGS)
            page->selected = row;
}

static void release(Pane *pane)
{
    tree_free(((SummaryPage *)pane->state)->tree);
}

static void destroy(Pane *pane)
{
    array_free(&((SummaryPage *)pane->state)->entries);
}

/* Returns the row after the section. Sentences take the lines that they need. */
static int place_section(SummaryPage *page, Canvas canvas, NodeId section, Rect at)
{
    Tree *tree = page->tree;

    for (NodeId row = section; row && (row == section || !is_heading(tree, row));
         row = tree_next(tree, row, true)) {
        at.height = 1;
        if (row != section && section_is_prose(section_of(tree, row)))
            at.height = canvas_wrap(canvas_part(canvas, (Rect){ 0, 0, at.width - 2, 0 }), 0,
                                    STYLE_PLAIN, slice_of(tree_node(tree, row)->label->name));
        array_push(&page->entries, (SummaryEntry){ row, at });
        at.y += at.height;
    }
    return at.y + 1;
}

/* Sentences go across the top, and each other section under the shortest column. */
static int place_sections(SummaryPage *page, Canvas canvas)
{
    int columns = CLAMP(canvas.width / LEAST_COLUMN_WIDTH, 1, MOST_PAGE_COLUMNS);
    int width = canvas.width / columns, top = 0, ends[MOST_PAGE_COLUMNS] = { 0 }, bottom = 0;

    page->entries.count = 0;
    for (NodeId section = 0; (section = tree_next(page->tree, section, false));)
        if (section_is_prose(section_of(page->tree, section)))
            top = place_section(page, canvas, section, (Rect){ 0, top, canvas.width, 0 });
    for (NodeId section = 0; (section = tree_next(page->tree, section, false));) {
        int column = 0;

        if (section_is_prose(section_of(page->tree, section)))
            continue;
        for (int other = 1; other < columns; other++)
            column = ends[other] < ends[column] ? other : column;
        ends[column] = place_section(page, canvas, section,
                                     (Rect){ column * width, top + ends[column], width, 0 }) -
                       top;
        bottom = MAX(bottom, top + ends[column] - 1);
    }
    return bottom;
}

static const SummaryEntry *selected_entry(const SummaryPage *page)
{
    for (size_t i = 0; i < page->entries.count; i++)
        if (page->entries.items[i].node == page->selected)
            return &page->entries.items[i];
    return NULL;
}

static void draw_figures(Browser *browser, const Tree *tree, NodeId row, Canvas line, bool selected)
{
    const Label *label = tree_node(tree, row)->label;
    Slice value = slice_of(tree_text(tree, row, SUMMARY_VALUE));
    int64_t part = tree_total(tree, row), whole = tree_total(tree, tree_node(tree, row)->parent);
    bool has_share = value.length && whole && tree->columns[COLUMN_TOTAL].kind == CELL_SHARE;
    int x = VALUE_WIDTH + (tree->columns[COLUMN_TOTAL].kind == CELL_SHARE ? SHARE_WIDTH : 0) + 1;
    Style name_style = browser_matches(browser, label) ? STYLE_MATCH
                       : label->system                 ? STYLE_DIM
                                                       : STYLE_PLAIN;
    Text name = { 0 };

    canvas_right(line, VALUE_WIDTH, 0, selected ? STYLE_SELECTED : STYLE_PLAIN, value);
    if (has_share)
        canvas_right(line, x - 1, 0,
                     selected ? STYLE_SELECTED : style_of_share((double)part / (double)whole),
                     slice_of(figure_share(part, whole).text));
    canvas_fit(line, x, 0, line.width - x, selected ? STYLE_SELECTED : name_style,
               label_fit(label, NAME_SHORT, line.width - x, &name));
    array_free(&name);
}

static void draw_entry(Pane *pane, NodeId row, Canvas line)
{
    const SummaryPage *page = pane->state;
    const Tree *tree = page->tree;
    Slice name = slice_of(tree_node(tree, row)->label->name);
    bool selected = row == page->selected;

    if (selected)
        canvas_fill(line, (Rect){ 0, 0, line.width, line.height }, STYLE_SELECTED, " ");
    if (is_heading(tree, row)) {
        int x = canvas_text(line, 0, 0, STYLE_ACCENT | STYLE_BOLD, name) + 1;

        canvas_fill(line, (Rect){ x, 0, line.width, 1 }, STYLE_DIM, "─");
    } else if (section_is_prose(section_of(tree, row))) {
        Style style = section_of(tree, row) == SECTION_WARNINGS ? STYLE_WARM : STYLE_PLAIN;

        canvas_wrap(line, 0, selected ? STYLE_SELECTED : style, name);
    } else if (section_of(tree, row) == SECTION_RECORDING ||
               section_of(tree, row) == SECTION_LIST) {
        int x = canvas_text(line, 0, 0, selected ? STYLE_SELECTED : STYLE_DIM, name) + 1;

        x = MAX(x, KEY_WIDTH);
        canvas_fit(line, x, 0, line.width - x, selected ? STYLE_SELECTED : STYLE_PLAIN,
                   slice_of(tree_text(tree, row, SUMMARY_VALUE)));
    } else {
        draw_figures(pane->browser, tree, row, line, selected);
    }
}

static void draw(Pane *pane, Canvas canvas)
{
    SummaryPage *page = pane->state;
    int bottom = place_sections(page, canvas);
    const SummaryEntry *cursor = selected_entry(page);

    page->height = canvas.height;
    if (cursor)
        page->scroll = CLAMP(page->scroll, cursor->area.y + cursor->area.height + 1 - canvas.height,
                             cursor->area.y - 1);
    page->scroll = CLAMP(page->scroll, 0, bottom - canvas.height);
    for (size_t i = 0; i < page->entries.count; i++) {
        Rect area = page->entries.items[i].area;

        draw_entry(pane, page->entries.items[i].node,
                   canvas_part(canvas, (Rect){ area.x + 1, area.y - page->scroll, area.width - 2,
                                               area.height }));
    }
    if (bottom - page->scroll > canvas.height)
        canvas_text(canvas, canvas.width - 1, canvas.height - 1, STYLE_ACCENT, slice_of("▾"));
}

/* To the row nearest to a point, among those that lie that way from the selected one. */
static void move(SummaryPage *page, int across, int down)
{
    const SummaryEntry *from = selected_entry(page);
    int nearest = INT32_MAX;

    for (size_t i = 0; from && i < page->entries.count; i++) {
        const SummaryEntry *to = &page->entries.items[i];
        int dx = to->area.x - from->area.x, dy = to->area.y - from->area.y;
        int distance = abs(dy - down) + (across ? 8 : 1024) * abs(dx);

        if (!is_heading(page->tree, to->node) && (dx * across > 0 || dy * down > 0) &&
            distance < nearest) {
            nearest = distance;
            page->selected = to->node;
        }
    }
}

static void go_to_row(Pane *pane)
{
    const SummaryPage *page = pane->state;
    Section section = section_of(page->tree, page->selected);
    uint64_t key = tree_node(page->tree, page->selected)->label->key;

    /* The findings' section is the first row, and they are the next. */
    if (section == SECTION_FINDINGS)
        go_to_finding(pane->browser, &browser_findings(pane->browser)->items[page->selected - 2]);
    else if (section >= SECTION_HOT_PATH)
        browser_go(pane->browser,
                   section == SECTION_HOT_PATH  ? &calls_pane
                   : section == SECTION_CLASSES ? &allocations_pane
                                                : &stats_pane,
                   key);
}

static bool act(Pane *pane, Action action)
{
    enum { FAR = 1000 };
    SummaryPage *page = pane->state;
    const int steps[ACTION_COUNT] = {
        [ACT_UP] = -1,
        [ACT_DOWN] = 1,
        [ACT_PAGE_UP] = -page->height,
        [ACT_PAGE_DOWN] = page->height,
        [ACT_FIRST] = -FAR,
        [ACT_LAST] = FAR,
    };

    if (steps[action] || action == ACT_LEFT || action == ACT_RIGHT) {
        move(page, (action == ACT_RIGHT) - (action == ACT_LEFT), steps[action]);
    } else if (action == ACT_NEXT_MATCH || action == ACT_PREVIOUS_MATCH) {
        NodeId found =
            browser_find(pane->browser, page->tree, page->selected, action == ACT_PREVIOUS_MATCH);

        page->selected = found && !is_heading(page->tree, found) ? found : page->selected;
    } else if (action == ACT_ENTER) {
        go_to_row(pane);
    } else {
        return false;
    }
    return true;
}

static bool point(Pane *pane, Mouse mouse)
{
    SummaryPage *page = pane->state;

    for (size_t i = 0; mouse.kind == MOUSE_CLICK && i < page->entries.count; i++) {
        SummaryEntry entry = page->entries.items[i];

        if (rect_holds(entry.area, mouse.x, mouse.y + page->scroll) &&
            !is_heading(page->tree, entry.node))
            page->selected = entry.node;
    }
    return mouse.kind == MOUSE_CLICK;
}

static Selection selection(Pane *pane)
{
    const SummaryPage *page = pane->state;

    if (section_of(page->tree, page->selected) == SECTION_FINDINGS)
        return (Selection){ 0 };
    return (Selection){ .label = tree_node(page->tree, page->selected)->label };
}

static void select_row(Pane *pane, uint64_t label_key)
{
    SummaryPage *page = pane->state;

    for (NodeId row = 1; row < page->tree->nodes.count &&
                         tree_node(page->tree, page->selected)->label->key != label_key;
         row++)
        if (tree_node(page->tree, row)->label->key == label_key && !is_heading(page->tree, row))
            page->selected = row;
}

static void describe(Pane *pane, Text *out)
{
    const SummaryPage *page = pane->state;

    if (section_of(page->tree, page->selected) == SECTION_RECORDING)
        text_add(out, slice_of(tree_text(page->tree, page->selected, SUMMARY_VALUE)));
}

const PaneOps summary_pane = {
    .title = "Summary",
    .help = "What stands out, what was recorded, and the top of each list. Enter goes to the row "
            "in its own pane.",
    .hints = { { ACT_ENTER, "go there" },
               { ACT_SYSTEM, NULL },
               { ACT_SEARCH, NULL },
               { ACT_METRIC, NULL } },
    .state_size = sizeof(SummaryPage),
    .available = available,
    .build = build,
    .release = release,
    .destroy = destroy,
    .draw = draw,
    .act = act,
    .point = point,
    .selection = selection,
    .select = select_row,
    .describe = describe,
};
