#include "ui/panes/pictures/picture.h"

#include "analysis/costs/trees.h"
#include "analysis/heap/heap.h"
#include "ui/panes/panes.h"
#include "ui/panes/pictures/cell.h"

static const char *const subject_titles[SUBJECT_COUNT] = {
    [SUBJECT_CALLS] = "by call path",
    [SUBJECT_CODE] = "by module, class and method",
    [SUBJECT_CLASSES] = "allocations by class",
    [SUBJECT_RETAINED] = "retained heap",
};

bool picture_available(const Browser *browser)
{
    return has_stacks(browser) || browser->profile->snapshots.count;
}

static bool has_subject(const Browser *browser, Subject subject)
{
    if (subject == SUBJECT_RETAINED)
        return heap_last_snapshot(browser->view, SIDE_AFTER) != 0;
    return has_stacks(browser) &&
           (subject != SUBJECT_CLASSES || view_memory_metric(browser->view) != NO_METRIC);
}

static Tree *subject_tree(const View *view, Subject subject)
{
    switch (subject) {
    case SUBJECT_CODE:
        return view_code_tree(view);
    case SUBJECT_CLASSES:
        return view_allocations(view);
    case SUBJECT_RETAINED:
        return heap_retained(view, (HeapQuery){ .snapshot = heap_last_snapshot(view, SIDE_AFTER) });
    default:
        return view_call_tree(view);
    }
}

/* The first subject from `from` on that the profile has. */
static Subject next_subject(const Browser *browser, Subject from)
{
    for (int step = 0; step < SUBJECT_COUNT; step++)
        if (has_subject(browser, (from + (Subject)step) % SUBJECT_COUNT))
            return (from + (Subject)step) % SUBJECT_COUNT;
    return SUBJECT_CALLS;
}

static void remember(const Tree *tree, NodeId node, Trail *trail)
{
    array_resize(trail, node ? tree_node(tree, node)->depth + 1 : 0);
    for (; node; node = tree_node(tree, node)->parent)
        trail->items[tree_node(tree, node)->depth] = tree_node(tree, node)->key;
}

static NodeId follow(Tree *tree, const Trail *trail)
{
    NodeId node = 0, child;

    for (size_t i = 0; i < trail->count && (child = tree_child_by_key(tree, node, trail->items[i]));
         i++)
        node = child;
    return node;
}

static bool is_within(const Tree *tree, NodeId node, NodeId top)
{
    while (node && node != top)
        node = tree_node(tree, node)->parent;
    return node == top;
}

void picture_choose(Picture *picture, NodeId node)
{
    picture->selected = node;
    picture->chosen = true;
    while (!is_within(picture->tree, node, picture->top))
        picture->top = tree_node(picture->tree, picture->top)->parent;
}

void picture_build(Pane *pane)
{
    Picture *picture = pane->state;

    picture->subject = next_subject(pane->browser, picture->subject);
    picture->tree = subject_tree(pane->browser->view, picture->subject);
    picture->top = follow(picture->tree, &picture->top_trail);
    picture->selected = picture->chosen ? follow(picture->tree, &picture->selected_trail) : 0;
    if (!picture->selected || !is_within(picture->tree, picture->selected, picture->top))
        picture->selected = tree_hot_end(picture->tree, picture->top);
    picture->searched.count = picture->tiles.count = 0;
}

void picture_release(Pane *pane)
{
    Picture *picture = pane->state;

    remember(picture->tree, picture->top, &picture->top_trail);
    remember(picture->tree, picture->selected, &picture->selected_trail);
    tree_free(picture->tree);
    picture->tree = NULL;
}

void picture_destroy(Pane *pane)
{
    Picture *picture = pane->state;

    array_free(&picture->top_trail);
    array_free(&picture->selected_trail);
    array_free(&picture->tiles);
    array_free(&picture->searched);
}

/* A tile stands for the nodes from its `first` down to its `node`. */
static const Tile *tile_of(const Picture *picture, NodeId node)
{
    const Tree *tree = picture->tree;

    for (size_t i = 0; i < picture->tiles.count; i++) {
        const Tile *tile = &picture->tiles.items[i];

        for (NodeId at = tile->node;; at = tree_node(tree, at)->parent) {
            if (at == node)
                return tile;
            if (at == tile->first)
                break;
        }
    }
    return NULL;
}

const Tile *picture_cursor(const Picture *picture)
{
    const Tile *tile = tile_of(picture, picture->selected);

    for (NodeId node = picture->selected; !tile && node;)
        tile = tile_of(picture, node = tree_node(picture->tree, node)->parent);
    return tile;
}

static double matched_weight(Tree *tree, const char *needle, Patience *patience)
{
    const double least = tree->grower.expand ? layout_weight(tree, 0) / 10000 : 0;
    double sum = 0;
    bool descend = true;

    for (NodeId node = 0; (node = tree_next(tree, node, descend));) {
        bool matches = label_matches(tree_node(tree, node)->label, needle);

        sum += matches ? layout_weight(tree, node) : 0;
        descend = !matches && layout_weight(tree, node) > least &&
                  tree_worth_searching(tree, node, needle, patience);
    }
    return sum;
}

static int draw_matched(Pane *pane, Canvas canvas)
{
    Picture *picture = pane->state;
    Text *search = &pane->browser->search, line = { 0 };

    if (search->count == 0)
        return canvas.width;
    if (!slice_equal(text_slice(search), text_slice(&picture->searched))) {
        Patience patience = tree_patience(picture->tree);

        picture->searched.count = 0;
        text_add(&picture->searched, text_slice(search));
        picture->matched = matched_weight(picture->tree, text_string(search), &patience);
        picture->may_match_more = patience.ran_out;
    }
    text_format(&line, " matches: %s%.1f%% ", picture->may_match_more ? "at least " : "",
                100 * picture->matched / layout_weight(picture->tree, 0));

    int start = canvas_right(canvas, canvas.width, 0, STYLE_MATCH, text_slice(&line));
    array_free(&line);
    return start;
}

static void draw_heading(Pane *pane, Canvas canvas)
{
    const Picture *picture = pane->state;
    const Tree *tree = picture->tree;
    int end = draw_matched(pane, canvas);
    Text line = { 0 }, name = { 0 };

    text_format(&line, "%s, %s", subject_titles[picture->subject],
                tree_figure(tree, 0, COLUMN_TOTAL, pane->browser->figures).text);
    if (picture->top)
        text_format(&line, " · zoomed to %s, %s",
                    label_name(tree_node(tree, picture->top)->label, NAME_SHORT, &name).data,
                    cost_figure(pane->browser, picture->tree, picture->top, COLUMN_TOTAL).text);
    if (tree->note)
        text_format(&line, " · %s", tree->note);
    canvas_fit(canvas, 1, 0, end - 2, STYLE_DIM, text_slice(&line));
    array_free(&line);
    array_free(&name);
}

bool picture_prepare(Pane *pane, Canvas canvas, Arranger *arrange)
{
    Picture *picture = pane->state;

    picture->tiles.count = 0;
    if (!(layout_weight(picture->tree, 0) > 0)) {
        canvas_notice(canvas, "Nothing has any cost in this view.");
        return false;
    }
    arrange(picture, canvas.width, canvas.height);
    if (picture->must_show && !tile_of(picture, picture->selected)) {
        picture->top = tree_node(picture->tree, picture->selected)->parent;
        arrange(picture, canvas.width, canvas.height);
    }
    picture->must_show = false;
    draw_heading(pane, canvas);
    return true;
}

Style picture_style(Pane *pane, const Tile *tile)
{
    const Picture *picture = pane->state;
    const Tree *tree = picture->tree;
    const Label *label = tree_node(tree, tile->node)->label;

    for (NodeId at = tile->node;; at = tree_node(tree, at)->parent) {
        if (at && browser_matches(pane->browser, tree_node(tree, at)->label))
            return STYLE_MATCH;
        if (at == tile->first)
            break;
    }
    if (tree->columns[COLUMN_TOTAL].kind == CELL_CHANGE)
        return style_of_change(tree_is_noise(tree, tile->node, COLUMN_TOTAL)
                                   ? 0
                                   : (double)tree_total(tree, tile->node) /
                                         layout_weight(tree, tile->node));
    return style_of_label(label);
}

static void change_subject(Pane *pane)
{
    Picture *picture = pane->state;
    uint64_t selected = tree_node(picture->tree, picture->selected)->label->key;

    picture->top = picture->selected = 0;
    picture_release(pane);
    picture->subject = (picture->subject + 1) % SUBJECT_COUNT;
    picture_build(pane);
    picture_select(pane, selected);
}

static void find(Pane *pane, Action action)
{
    Picture *picture = pane->state;
    NodeId found =
        browser_find(pane->browser, picture->tree, picture->selected, action == ACT_PREVIOUS_MATCH);

    if (found)
        picture_choose(picture, found);
    picture->must_show = found != 0;
}

/* A row with nothing inside would fill the picture and show nothing, so its caller does. */
static void zoom_in(Picture *picture)
{
    NodeId node = picture->selected;

    if (node && !tree_has_children(picture->tree, node))
        node = tree_node(picture->tree, node)->parent;
    picture->top = node;
    picture->chosen = true;
}

/* Steps that change nothing in the picture are passed over. */
static bool zoom_out(Picture *picture)
{
    const Tree *tree = picture->tree;
    const double least = 1.05 * layout_weight(tree, picture->top);

    if (!picture->top)
        return false;
    while (picture->top && layout_weight(tree, picture->top) <= least)
        picture->top = tree_node(tree, picture->top)->parent;
    if (least > 0 && layout_weight(tree, 0) <= 1.05 * layout_weight(tree, picture->top))
        picture->top = 0;
    return true;
}

bool picture_act(Pane *pane, Action action)
{
    Picture *picture = pane->state;

    switch (action) {
    case ACT_ENTER:
        zoom_in(picture);
        return true;
    case ACT_BACK:
        return zoom_out(picture);
    case ACT_FIRST:
        picture->top = 0;
        picture_choose(picture, tree_heaviest_child(picture->tree, 0));
        return true;
    case ACT_LAST:
    case ACT_HOT_PATH:
        picture_choose(picture, tree_hot_end(picture->tree, picture->selected));
        picture->must_show = true;
        return true;
    case ACT_NEXT_MATCH:
    case ACT_PREVIOUS_MATCH:
        find(pane, action);
        return true;
    case ACT_SUBJECT:
        change_subject(pane);
        return true;
    default:
        return false;
    }
}

bool picture_point(Pane *pane, Mouse mouse)
{
    Picture *picture = pane->state;

    for (size_t i = picture->tiles.count; mouse.kind == MOUSE_CLICK && mouse.y > 0 && i-- > 0;) {
        const Tile *tile = &picture->tiles.items[i];

        if (rect_holds((Rect){ tile->x, tile->y, tile->width, tile->height }, mouse.x, mouse.y)) {
            picture_choose(picture, tile->node);
            return true;
        }
    }
    return false;
}

Selection picture_selection(Pane *pane)
{
    Picture *picture = pane->state;

    if (!picture->selected)
        return (Selection){ 0 };
    return (Selection){ tree_node(picture->tree, picture->selected)->label, picture->tree,
                        picture->selected, .in_call_tree = picture->subject == SUBJECT_CALLS };
}

void picture_select(Pane *pane, uint64_t label_key)
{
    Picture *picture = pane->state;
    NodeId node = tree_find_label(picture->tree, label_key);

    if (node && tree_node(picture->tree, picture->selected)->label->key != label_key)
        picture_choose(picture, node);
}

void picture_describe(Pane *pane, Text *out)
{
    const Picture *picture = pane->state;

    describe_cost(pane->browser, picture->tree, picture->selected, out);
}
