/* A list's state and its actions; list_draw.c has its looks. */
#include "ui/widgets/list.h"

#include "ui/widgets/overview.h"

/* Trees may be endless, so a row that has moved is looked for among only so many. */
enum { MOST_NODES_SEARCHED = 60000 };

/* A tree with a longer hot path opens as an overview. */
enum { LONGEST_PLAIN_PATH = 10, USUAL_HEIGHT = 17 };

NodeId list_node(const List *list)
{
    return list->scroll.cursor < list->outline.rows.count
               ? list->outline.rows.items[list->scroll.cursor]
               : 0;
}

Selection list_selection(const List *list)
{
    NodeId node = list_node(list);

    return node ? (Selection){ .label = tree_node(list->tree, node)->label,
                               .tree = list->tree,
                               .node = node }
                : (Selection){ 0 };
}

static void remember_selection(List *list)
{
    NodeId node = list_node(list);

    if (!node)
        return;
    list->chosen_key = tree_node(list->tree, node)->key;
    array_resize(&list->trail, tree_node(list->tree, node)->depth + 1);
    for (size_t i = list->trail.count; i-- > 0; node = tree_node(list->tree, node)->parent)
        list->trail.items[i] = tree_node(list->tree, node)->label->key;
}

/* Lists the rows anew and puts the cursor on `node`, at the same height on the screen. */
static void settle_on(List *list, NodeId node)
{
    Scroll *scroll = &list->scroll;
    size_t above = scroll->cursor - scroll->top;

    outline_reveal(&list->outline, list->tree, node, false);
    outline_update(&list->outline, list->tree);
    scroll->cursor = outline_row(&list->outline, node);
    scroll->top = scroll->cursor - MIN(above, scroll->cursor);
    scroll->count = list->outline.rows.count;
}

/* Scrolls only if the row is out of sight, and then leaves some rows beneath it. */
static void jump_to(List *list, NodeId node)
{
    Scroll *scroll = &list->scroll;
    size_t top = scroll->top;

    if (node != list_node(list))
        outline_reveal(&list->outline, list->tree, node, true);
    settle_on(list, node);
    /* Before it is first drawn a list has no height; drawing brings the cursor into sight. */
    if (scroll->height && (scroll->cursor < top || scroll->cursor >= top + scroll->height))
        top = scroll->cursor - MIN(scroll->cursor, scroll->height * 2 / 3);
    scroll->top = top;
}

void list_select(List *list, NodeId node)
{
    jump_to(list, node);
    remember_selection(list);
}

static NodeId child_with_label(Tree *tree, NodeId parent, uint64_t label_key)
{
    NodeId child = tree_first_child(tree, parent);

    while (child && tree_node(tree, child)->label->key != label_key)
        child = tree_node(tree, child)->next_sibling;
    return child;
}

/* Totals fall on the way down, so nothing beneath a row lighter than the best can beat it. */
static NodeId heaviest_with_label(Tree *tree, NodeId within, uint64_t label_key, size_t *budget)
{
    Patience patience = tree_patience(tree);
    NodeId best = 0;
    int64_t best_size = -1;
    uint32_t top_depth = within ? tree_node(tree, within)->depth + 1 : 0;

    for (NodeId node = tree_first_child(tree, within);
         *budget && node && tree_node(tree, node)->depth >= top_depth; --*budget) {
        int64_t size = llabs(MAX(tree_total(tree, node), -INT64_MAX));

        if (size > best_size && tree_node(tree, node)->label->key == label_key) {
            best = node;
            best_size = size;
        }
        node = tree_next(tree, node, size > best_size && tree_may_open(tree, node, &patience));
    }
    return best;
}

bool list_select_label(List *list, uint64_t label_key)
{
    size_t budget = MOST_NODES_SEARCHED;
    Selection selection = list_selection(list);

    if (!selection.label || selection.label->key == label_key)
        return selection.label;

    NodeId node = child_with_label(list->tree, 0, label_key);
    if (!node)
        node = heaviest_with_label(list->tree, 0, label_key, &budget);
    if (node)
        list_select(list, node);
    return node;
}

/* Steps of the trail may have vanished, and others come between, as when system nodes are shown. */
static NodeId follow_trail(List *list)
{
    Tree *tree = list->tree;
    NodeId node = 0;
    size_t budget = MOST_NODES_SEARCHED;
    Map present = { 0 };

    for (size_t i = 0; i < list->trail.count; i++) {
        NodeId step = child_with_label(tree, node, list->trail.items[i]);

        if (!step && present.count == 0)
            for (NodeId made = 1; made < tree->nodes.count; made++)
                map_put(&present, tree_node(tree, made)->label->key, true);
        if (!step && map_get(&present, list->trail.items[i]))
            step = heaviest_with_label(tree, node, list->trail.items[i], &budget);
        node = step ? step : node;
    }
    map_free(&present);
    return node;
}

static void restore_order(List *list)
{
    if (!list->sort_key)
        return;

    int column = tree_find_column(list->tree, list->sort_key);
    if (column >= 0 || !*list->sort_key)
        tree_sort(list->tree, column >= 0 ? column : SORT_BY_NAME, list->reversed);
}

/* Returns its end, which is unfolded too if the cost only spreads out from there. */
static NodeId open_hot_path(List *list, NodeId from, uint32_t levels)
{
    Tree *tree = list->tree;
    NodeId end = tree_hot_end(tree, from);

    while (end != from && levels && tree_node(tree, end)->depth >= levels)
        end = tree_node(tree, end)->parent;
    outline_reveal(&list->outline, tree, end, true);
    if (end && (!levels || tree_node(tree, end)->depth + 1 < levels) &&
        tree_value(tree, end, COLUMN_SELF) <= tree_total(tree, end) / 2)
        outline_set(&list->outline, tree, end, true);
    return end;
}

/* Folds are kept by path, so a row that a transform has moved comes back folded. */
static void reopen_if_moved(List *list, NodeId node)
{
    if (tree_node(list->tree, node)->key != list->chosen_key &&
        map_get(&list->outline.folds, list->chosen_key) & (FOLD_OPEN | FOLD_PARTLY))
        open_hot_path(list, node, 0);
    list->chosen_key = tree_node(list->tree, node)->key;
}

static bool is_in_sight(const List *list, NodeId node, size_t height)
{
    size_t row = outline_row(&list->outline, node);

    return row < height && list->outline.rows.items[row] == node;
}

/* Whether the hot path alone shows the hot spot, and the rivals of each of its steps. */
static bool is_plain_enough(List *list, NodeId end, NodeId hot_spot, size_t height)
{
    const Tree *tree = list->tree;

    outline_reveal(&list->outline, tree, hot_spot, true);
    outline_update(&list->outline, list->tree);
    for (size_t row = height; row < list->outline.rows.count; row++)
        if (tree_size(tree, list->outline.rows.items[row]) > tree_size(tree, 0) / 20)
            return false;
    return list->outline.deepest < LONGEST_PLAIN_PATH && is_in_sight(list, end, height) &&
           (!hot_spot || is_in_sight(list, hot_spot, height));
}

static void open_afresh(List *list, size_t height)
{
    Tree *tree = list->tree;

    outline_free(&list->outline);

    NodeId end = list->folded || tree->flat ? 0 : open_hot_path(list, 0, list->hot_levels);
    NodeId hot_spot = list->hot_spot;

    if (!hot_spot && end && list->overview)
        hot_spot = overview_hot_spot(tree);
    if (end && list->overview && !is_plain_enough(list, end, hot_spot, height)) {
        overview_fold(&list->outline, tree, hot_spot, height);
        end = hot_spot;
    }
    list->opened_for = height;
    list->scroll.top = 0;
    settle_on(list, end);
    list->scroll.top = 0;
}

void list_fit(List *list, size_t height)
{
    if (list->tree && list->overview && !list->trail.count && height != list->opened_for)
        open_afresh(list, height);
}

void list_show(List *list, Tree *tree)
{
    list_release(list);
    list->tree = tree;
    if (!tree)
        return;
    restore_order(list);

    NodeId chosen = follow_trail(list);
    if (chosen) {
        reopen_if_moved(list, chosen);
        settle_on(list, chosen);
        return;
    }
    /* Until the user chooses a row, the hot path is followed anew in each tree. */
    open_afresh(list, list->opened_for ? list->opened_for : USUAL_HEIGHT);
}

void list_open_up(List *list)
{
    NodeId node = list_node(list);

    if (!node || list->tree->flat || (list->folded && list->outline.rows.count > 1) ||
        (list->overview && !list->folded && !list->trail.count))
        return;
    open_hot_path(list, node, list->hot_levels);
    settle_on(list, node);
}

void list_release(List *list)
{
    tree_free(list->tree);
    list->tree = NULL;
    list->outline.rows.count = list->scroll.count = 0;
}

void list_forget(List *list)
{
    list->trail.count = 0;
    list->skew = 0;
}

void list_free(List *list)
{
    list_release(list);
    outline_free(&list->outline);
    array_free(&list->trail);
    free(list->sort_key);
}

static void sort_by(List *list, int column, bool reversed)
{
    NodeId node = list->tree->flat ? 0 : list_node(list);

    free(list->sort_key);
    list->sort_key = xstrdup(column >= 0 ? list->tree->columns[column].key : "");
    list->reversed = reversed;
    tree_sort(list->tree, column, reversed);
    jump_to(list, node);
}

static bool set_fold(List *list, bool unfolded)
{
    NodeId node = list_node(list);

    if (!tree_has_children(list->tree, node) ||
        outline_is_unfolded(&list->outline, list->tree, node) == unfolded)
        return false;
    outline_set(&list->outline, list->tree, node, unfolded);
    settle_on(list, node);
    return true;
}

static bool show_hidden(List *list)
{
    NodeId node = list_node(list);

    if (!outline_show_hidden(&list->outline, list->tree, list->scroll.cursor))
        return false;
    settle_on(list, node);
    return true;
}

static bool toggle_fold(List *list)
{
    return show_hidden(list) ||
           set_fold(list, !outline_is_unfolded(&list->outline, list->tree, list_node(list)));
}

static bool step_out(List *list)
{
    const RowShape *shapes = list->outline.shapes.items;

    for (size_t row = list->scroll.cursor; row-- > 0;) {
        if (shapes[row].level < shapes[list->scroll.cursor].level) {
            list->scroll.cursor = row;
            return true;
        }
    }
    return false;
}

static bool step_to(List *list, NodeId node)
{
    if (node)
        list->scroll.cursor = outline_row(&list->outline, node);
    return node;
}

/* At the end of a path, the hot path from the top is the one that is wanted. */
static void follow_hot_path(List *list)
{
    NodeId node = list_node(list);

    jump_to(list, open_hot_path(list, tree_has_children(list->tree, node) ? node : 0, 0));
}

static bool find_match(List *list, Browser *browser, bool backwards)
{
    if (browser->search.count == 0)
        return false;

    NodeId found = browser_find(browser, list->tree, list_node(list), backwards);
    if (found)
        jump_to(list, found);
    return true;
}

static bool carry_out(List *list, Browser *browser, Action action)
{
    Tree *tree = list->tree;
    NodeId node = list_node(list);

    switch (action) {
    case ACT_LEFT:
        return (list->outline.shapes.items[list->scroll.cursor].calls == 1 &&
                set_fold(list, false)) ||
               step_out(list);
    case ACT_RIGHT:
        return show_hidden(list) || set_fold(list, true) ||
               step_to(list, tree_first_child(tree, node));
    case ACT_ENTER:
        return toggle_fold(list);
    case ACT_UNFOLD_ALL:
        if (!outline_unfold_all(&list->outline, tree, node))
            browser_say(browser, "There is too much to unfold at once; go deeper and ask again");
        settle_on(list, node);
        return true;
    case ACT_FOLD_ALL:
        outline_fold_all(&list->outline, tree, node);
        settle_on(list, node);
        return true;
    case ACT_HOT_PATH:
        follow_hot_path(list);
        return true;
    case ACT_NEXT_MATCH:
    case ACT_PREVIOUS_MATCH:
        return find_match(list, browser, action == ACT_PREVIOUS_MATCH);
    case ACT_SORT_LEFT:
    case ACT_SORT_RIGHT:
        sort_by(list, columns_step(tree, tree->sort_column, action == ACT_SORT_LEFT ? -1 : 1),
                false);
        return true;
    case ACT_SORT_REVERSE:
        sort_by(list, MAX(tree->sort_column, SORT_BY_NAME), !tree->reversed);
        return true;
    default:
        return scroll_act(&list->scroll, action);
    }
}

bool list_act(List *list, Browser *browser, Action action)
{
    bool done = list_node(list) && carry_out(list, browser, action);

    if (done)
        remember_selection(list);
    return done;
}

bool list_point(List *list, Mouse mouse)
{
    if (!list_node(list) || !rect_holds(list->area, mouse.x, mouse.y))
        return false;
    mouse.x -= list->area.x;
    mouse.y -= list->area.y + 1;
    if (mouse.y < 0 && mouse_is_click(mouse)) {
        int column = columns_at(&list->columns, mouse.x);

        /* The tree may have been replaced since its titles were drawn. */
        if (column < list->tree->column_count)
            sort_by(list, column, column == list->tree->sort_column && !list->tree->reversed);
    } else if (scroll_point(&list->scroll, mouse)) {
        int from_mark = mouse.x - list_mark_column(list, list->scroll.cursor);
        bool on_mark = from_mark == 0 || from_mark == 1;

        if (mouse.kind == MOUSE_DOUBLE_CLICK && !on_mark)
            return false;
        if (on_mark && mouse_is_click(mouse))
            toggle_fold(list);
    }
    remember_selection(list);
    return true;
}
