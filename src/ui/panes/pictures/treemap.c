/* The treemap. A tile's top line and left column are its own; its children lie in the rest. */
#include "ui/panes/panes.h"
#include "ui/panes/pictures/picture.h"

enum { LEAST_NAMED_WIDTH = 4 };

static void arrange(Picture *picture, int width, int height)
{
    layout_treemap(picture->tree, picture->top, width, height - 1, &picture->tiles);
    for (size_t i = 0; i < picture->tiles.count; i++)
        picture->tiles.items[i].y++;
}

/* Hairlines are enough between colours; anything less needs real lines. */
static void draw_frame(Canvas box, Style style)
{
    bool hairlines = box.look.colors && !box.look.ascii;

    canvas_fill(box, (Rect){ 0, 0, box.width, box.height }, style, " ");
    canvas_fill(box, (Rect){ 0, 0, 1, box.height }, style, hairlines ? "▏" : "│");
    if (hairlines) {
        canvas_fill(box, (Rect){ 1, box.height - 1, box.width, 1 }, style | STYLE_UNDERLINE, " ");
        canvas_text(box, 0, box.height - 1, style | STYLE_UNDERLINE, slice_of("▏"));
    } else {
        canvas_fill(box, (Rect){ 0, 0, box.width, 1 }, style, "─");
        canvas_text(box, 0, 0, style, slice_of("┌"));
    }
}

/* The whole chain if it fits, else its two ends, else its last name as short as it takes. */
static Slice title_of(const Tree *tree, const Tile *tile, int width, Text *out)
{
    const Node *last = tree_node(tree, tile->node);
    Text name = { 0 };

    out->count = 0;
    if (tile->first != tile->node) {
        text_format(out, "%s › %s",
                    label_name(tree_node(tree, tile->first)->label, NAME_SHORT, &name).data,
                    last->parent == tile->first ? "" : "… › ");
        text_add(out, label_name(last->label, NAME_SHORT, &name));
    }
    array_free(&name);
    if (out->count && slice_width(text_slice(out)) <= width)
        return text_slice(out);
    return label_fit(last->label, NAME_SHORT, width, out);
}

static void draw_tile(Pane *pane, Canvas canvas, const Tile *tile, Style style)
{
    const Picture *picture = pane->state;
    Canvas box = canvas_part(canvas, (Rect){ tile->x, tile->y, tile->width, tile->height });
    Figure figure = cost_figure(pane->browser, picture->tree, tile->node, COLUMN_TOTAL);
    int room = box.width - 1, figure_width = slice_width(slice_of(figure.text));
    Text title = { 0 };

    draw_frame(box, style);
    if (box.width < LEAST_NAMED_WIDTH)
        return;
    if (box.height == 1 && box.look.colors && !box.look.ascii)
        style |= STYLE_UNDERLINE;

    int end = canvas_fit(box, 1, 0, room, style, title_of(picture->tree, tile, room, &title));
    if (end + 1 + figure_width <= box.width)
        canvas_print(box, end, 0, style, " %s", figure.text);
    else if (figure_width <= room)
        canvas_text(box, 1, 1, box.height == 2 && box.look.colors ? style | STYLE_UNDERLINE : style,
                    slice_of(figure.text));
    array_free(&title);
}

static void draw(Pane *pane, Canvas canvas)
{
    const Picture *picture = pane->state;

    if (!picture_prepare(pane, canvas, arrange))
        return;

    const Tile *cursor = picture_cursor(picture);
    for (size_t i = 0; i < picture->tiles.count; i++) {
        const Tile *tile = &picture->tiles.items[i];

        draw_tile(pane, canvas, tile, tile == cursor ? STYLE_SELECTED : picture_style(pane, tile));
    }
}

/* How far `to` is in the direction of an arrow, going by titles; 0 if it is not that way. */
static int distance(const Tile *from, const Tile *to, Action arrow)
{
    bool across = arrow == ACT_LEFT || arrow == ACT_RIGHT;
    int sign = arrow == ACT_LEFT || arrow == ACT_UP ? -1 : 1;
    int ahead = sign * (across ? to->x - from->x : 2 * (to->y - from->y));
    int offset = across ? from->y - to->y : from->x - to->x,
        length = across ? to->height : to->width;
    int aside = offset < 0 ? -offset : MAX(offset - length + 1, 0);

    /* Sideways goes to a neighbour, and down is the way into a tile. */
    if (ahead <= 0 || (arrow == ACT_RIGHT && to->x < from->x + from->width))
        return 0;
    return 8 * ahead + (across ? 64 : 16) * aside + abs(offset);
}

static bool act(Pane *pane, Action action)
{
    Picture *picture = pane->state;
    const Tile *from = picture_cursor(picture), *nearest = NULL;

    if (action != ACT_LEFT && action != ACT_RIGHT && action != ACT_UP && action != ACT_DOWN)
        return picture_act(pane, action);
    for (size_t i = 0; i < picture->tiles.count; i++) {
        const Tile *tile = &picture->tiles.items[i];

        if (!from
                ? !nearest
                : distance(from, tile, action) &&
                      (!nearest || distance(from, tile, action) < distance(from, nearest, action)))
            nearest = tile;
    }
    if (nearest)
        picture_choose(picture, nearest->node);
    return true;
}

const PaneOps treemap_pane = {
    .title = "Treemap",
    .help = "Each tile's area is its cost, with what it calls or holds inside it; what stays blank "
            "is its own. Enter drills in and Esc out.",
    .scopes = IN(SCOPE_PICTURE),
    .hints = { { ACT_ENTER, "drill in" },
               { ACT_BACK, "out" },
               { ACT_SUBJECT, NULL },
               { ACT_SYSTEM, NULL },
               { ACT_SEARCH, NULL } },
    .state_size = sizeof(Picture),
    .available = picture_available,
    .build = picture_build,
    .release = picture_release,
    .destroy = picture_destroy,
    .draw = draw,
    .act = act,
    .point = picture_point,
    .selection = picture_selection,
    .select = picture_select,
    .describe = picture_describe,
};
