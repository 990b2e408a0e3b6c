#include "ui/widgets/list.h"

enum { MARK_WIDTH = 2, NAME_ROOM = 22, ROOM_FOR_FULL_NAMES = 72 };

int list_mark_column(const List *list, size_t row)
{
    int levels = (int)list->outline.shapes.items[row].level - list->skew;

    return list->columns.names_x + MAX(levels, 0) * list->indent;
}

/* Shifts the tree in large steps, and only when the selection would be cramped or cut off. */
static void fit_indentation(List *list, int names_width)
{
    int room = MAX(names_width - MARK_WIDTH - MAX(NAME_ROOM, names_width / 3), 2);
    int depth = (int)list->outline.shapes.items[list->scroll.cursor].level;

    list->indent = (int)list->outline.deepest * 2 <= MAX(room - NAME_ROOM / 3, room / 2) ? 2 : 1;

    int levels = room / list->indent;
    if (depth - list->skew > levels || depth <= list->skew || (int)list->outline.deepest <= levels)
        list->skew = depth <= levels ? 0 : depth - levels * 2 / 3;
}

static const char *fold_mark(List *list, NodeId node, RowShape shape)
{
    if ((int)shape.level < list->skew)
        return "‹ ";
    if (shape.calls > 1)
        return "⋯ ";
    if (!tree_has_children(list->tree, node))
        return list->tree->flat ? "" : "  ";
    return outline_is_unfolded(&list->outline, list->tree, node) ? "▾ " : "▸ ";
}

static Style name_style(const List *list, Browser *browser, NodeId node)
{
    const Label *label = tree_node(list->tree, node)->label;

    if (node == list_node(list) && !list->inactive)
        return STYLE_SELECTED;
    if (browser_matches(browser, label))
        return STYLE_MATCH;
    if (node == list_node(list) && !list->brief)
        return STYLE_MARKED;

    bool is_noise = tree_is_noise(list->tree, node, COLUMN_TOTAL) &&
                    tree_is_noise(list->tree, node, COLUMN_SELF);
    return label->system || is_noise ? STYLE_DIM : STYLE_PLAIN;
}

/* Equal for siblings whose names are in that form. The view tells only functions apart. */
static uint64_t name_hash(const Tree *tree, NodeId node, NameForm form, Text *name)
{
    const Node *row = tree_node(tree, node);

    if (row->label->distinct)
        return hash_mix(row->key, form);
    return hash_mix(hash_mix(row->parent, form), hash_slice(label_name(row->label, form, name)));
}

static void count_name(Map *namesakes, uint64_t hash)
{
    map_put(namesakes, hash, map_get(namesakes, hash) + 1);
}

/* Where the short name lies within a longer form, which may have Mono's ":" for its ".". */
static size_t find_core(Slice name, Slice core)
{
    for (size_t at = 0; at + core.length <= name.length; at++) {
        size_t i = 0;

        while (i < core.length && (name.data[at + i] == core.data[i] || name.data[at + i] == ':'))
            i++;
        if (i == core.length)
            return at;
    }
    return SLICE_NOT_FOUND;
}

/* Dims the namespace and the arguments, so that the class and method stand out. */
static void dim_all_but_core(Canvas row, int x, const Label *label, Slice name)
{
    Text text = { 0 };
    Slice core = label_name(label, NAME_SHORT, &text);
    size_t at = find_core(name, core);

    if (at != SLICE_NOT_FOUND) {
        canvas_text(row, x, 0, STYLE_DIM, slice_head(name, at));
        canvas_text(row, x + slice_width(slice_head(name, at + core.length)), 0, STYLE_DIM,
                    slice_tail(name, at + core.length));
    }
    array_free(&text);
}

/* Tells apart rows whose names do not, such as two assemblies' classes. */
static void draw_place(Canvas row, int x, const Label *label)
{
    Text place = { 0 };

    label_add_place(label, &place);
    canvas_fit_end(row, x, 0, row.width - x, STYLE_DIM, text_slice(&place));
    array_free(&place);
}

/* Returns the column after it. Only the name is lit, so that a move sends few bytes. */
static int draw_name(List *list, Browser *browser, size_t index, Canvas row, NameForm longest,
                     Text *name)
{
    NodeId node = list->outline.rows.items[index];
    RowShape shape = list->outline.shapes.items[index];
    Style style = name_style(list, browser, node);
    Style lead_in = style == STYLE_SELECTED || style == STYLE_MARKED ? style : STYLE_PLAIN;
    int x = list_mark_column(list, index);

    canvas_fill(row, (Rect){ list->columns.names_x - 1, 0, x - list->columns.names_x + 1, 1 },
                lead_in, " ");
    x = canvas_text(row, x, 0, lead_in, slice_of(fold_mark(list, node, shape)));
    if (shape.calls > 1)
        return canvas_print(row, x, 0, lead_in ? lead_in : STYLE_DIM, "%u calls%s ", shape.calls,
                            shape.repeats ? ", recursive" : "");

    const Label *label = tree_node(list->tree, node)->label;
    Slice shown = label_fit(label, longest, row.width - x, name);
    int end = canvas_fit(row, x, 0, row.width - x, style, shown);
    if (style == STYLE_PLAIN && longest != NAME_SHORT && slice_width(shown) <= row.width - x)
        dim_all_but_core(row, x, label, shown);
    return canvas_text(row, end, 0, lead_in, slice_of(" "));
}

static void draw_rows(List *list, Browser *browser, Sheet sheet, Canvas canvas)
{
    bool roomy = canvas.width - list->columns.names_x >= ROOM_FOR_FULL_NAMES;
    Map namesakes = { 0 };
    Text name = { 0 };

    for (size_t i = 0; i < sheet.row_count; i++) {
        count_name(&namesakes, name_hash(list->tree, sheet.rows[i], NAME_SHORT, &name));
        count_name(&namesakes, name_hash(list->tree, sheet.rows[i], NAME_FULL, &name));
    }
    for (size_t i = 0; i < sheet.row_count; i++) {
        NodeId node = sheet.rows[i];
        Canvas row = canvas_rows(canvas, (int)i, 1);
        bool ambiguous = map_get(&namesakes, name_hash(list->tree, node, NAME_SHORT, &name)) > 1;
        RowShape shape = list->outline.shapes.items[list->scroll.top + i];

        columns_draw_figures(&list->columns, browser, list->tree, node, shape.calls > 1, row);

        int end = draw_name(list, browser, list->scroll.top + i, row,
                            roomy || ambiguous ? NAME_FULL : NAME_SHORT, &name);
        if (shape.hidden && end + (int)strlen(" +99 more") <= row.width)
            canvas_print(row, end, 0, STYLE_DIM, " +%u more", shape.hidden);
        else if (map_get(&namesakes, name_hash(list->tree, node, NAME_FULL, &name)) > 1)
            draw_place(row, end, tree_node(list->tree, node)->label);
    }
    map_free(&namesakes);
    array_free(&name);
}

static void draw_heading(const List *list, Canvas row)
{
    const Tree *tree = list->tree;
    Style style = tree->sort_column == SORT_BY_NAME ? STYLE_ACCENT | STYLE_BOLD : STYLE_BOLD;
    int x = list->columns.names_x;

    columns_draw_titles(&list->columns, tree, row);
    x = canvas_fit(row, x, 0, row.width - x, style,
                   slice_of(list->title ? list->title : tree->title));
    x = canvas_text(row, x, 0, style, slice_of(sort_mark(tree, SORT_BY_NAME))) + 2;

    size_t below =
        list->scroll.count - MIN(list->scroll.count, list->scroll.top + list->scroll.height);
    if (x < row.width - 3)
        canvas_print(row, row.width - 3, 0, STYLE_DIM, "%s%s", list->scroll.top ? "↑" : " ",
                     below ? "↓" : "");
}

/* Takes the last rows of the area, if that leaves enough. */
static void draw_note(const List *list, Canvas canvas, Rect *area)
{
    Slice note = slice_of(list->tree && !list->brief ? list->tree->note : NULL);
    Rect place = { area->x + 1, 0, area->width - 2, 0 };

    place.height = canvas_wrap(canvas_part(canvas, place), 0, STYLE_DIM, note);
    if (place.height * 4 > area->height)
        return;
    area->height -= place.height;
    place.y = area->y + area->height;
    canvas_wrap(canvas_part(canvas, place), 0, STYLE_DIM, note);
}

void list_draw(List *list, Browser *browser, Canvas canvas, Rect area)
{
    draw_note(list, canvas, &area);

    Canvas part = canvas_part(canvas, area);
    Scroll *scroll = &list->scroll;

    list->area = area;
    list_fit(list, (size_t)MAX(area.height - 1, 1));
    scroll_fit(scroll, list->outline.rows.count, area.height - 1);
    if (scroll->count == 0) {
        canvas_notice(part, list->notice ? list->notice : "Nothing is left to show here.");
        return;
    }

    Sheet sheet = { list->tree, &list->outline.rows.items[scroll->top],
                    MIN(scroll->height, scroll->count - scroll->top), part.width, list->brief };
    columns_lay_out(&list->columns, browser, sheet);
    fit_indentation(list, part.width - list->columns.names_x);
    draw_heading(list, canvas_rows(part, 0, 1));
    draw_rows(list, browser, sheet, canvas_rows(part, 1, part.height - 1));
}
