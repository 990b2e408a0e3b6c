/* The flame graph. It hangs from the top, as a terminal is read. */
#include "ui/panes/panes.h"
#include "ui/panes/pictures/cell.h"
#include "ui/panes/pictures/picture.h"

static int level_of(const Tree *tree, NodeId node)
{
    return node ? (int)tree_node(tree, node)->depth + 1 : 0;
}

/* Until the user chooses, the selection stays where it can be read with the root in view. */
static void keep_in_first_screen(Picture *picture, int rows)
{
    enum { READABLE_WIDTH = 8 };

    for (const Tile *tile; (tile = picture_cursor(picture)) && tile->y > 1;) {
        if (tile->y < rows && tile->width >= READABLE_WIDTH && tile->first == tile->node) {
            picture->selected = tile->node;
            return;
        }
        picture->selected = tree_node(picture->tree, tile->first)->parent;
    }
}

/* A graph that is shallow enough has room for two lines in each box. */
static void arrange(Picture *picture, int width, int height)
{
    int rows = MAX(height - 1, 1);
    int level = level_of(picture->tree, picture->selected) - level_of(picture->tree, picture->top);
    Tiles *tiles = &picture->tiles;

    layout_flame(picture->tree, picture->top, width, rows + 1, false, tiles);
    if (tiles->count == 0)
        return;
    if (array_last(tiles)->y >= rows)
        layout_flame(picture->tree, picture->top, width, level + rows + 1, true, tiles);
    if (!picture->chosen)
        keep_in_first_screen(picture, rows);

    int levels = array_last(tiles)->y + 1, thickness = 2 * levels <= rows ? 2 : 1;
    int cursor = picture_cursor(picture)->y, margin = picture->chosen ? MIN(2, rows / 3) : 0;
    picture->scroll = CLAMP(picture->scroll, cursor + margin - rows + 1, cursor - margin);
    picture->scroll = CLAMP(picture->scroll, 0, levels - rows);
    for (size_t i = 0; i < tiles->count; i++) {
        tiles->items[i].y = 1 + (tiles->items[i].y - picture->scroll) * thickness;
        tiles->items[i].height = thickness;
    }
}

/* A chain is named by its length, unless it holds the selection. */
static void draw_tile(Pane *pane, Canvas cell, const Tile *tile, Style style, bool is_selected)
{
    const Picture *picture = pane->state;
    const Tree *tree = picture->tree;
    NodeId node = is_selected ? picture->selected : tile->first;
    char words[sizeof "⋯ 4294967295 calls"];
    Label label = *tree_node(tree, node)->label;

    if (tile->first != tile->node && !is_selected) {
        snprintf(words, sizeof words, "⋯ %u calls",
                 tree_node(tree, tile->node)->depth - tree_node(tree, tile->first)->depth + 1);
        label = label_of_text(words);
    }
    draw_cell(cell, style, &label, cost_figure(pane->browser, tree, node, COLUMN_TOTAL).text);
}

static void draw(Pane *pane, Canvas canvas)
{
    const Picture *picture = pane->state;

    if (!picture_prepare(pane, canvas, arrange))
        return;

    const Tile *cursor = picture_cursor(picture);
    for (size_t i = 0; i < picture->tiles.count; i++) {
        const Tile *tile = &picture->tiles.items[i];
        bool is_selected = tile == cursor && level_of(picture->tree, picture->selected) <=
                                                 level_of(picture->tree, tile->node);
        Style style = tile != cursor ? picture_style(pane, tile)
                      : is_selected  ? STYLE_SELECTED
                                     : STYLE_MARKED;

        if (tile->y > 0 && tile->y < canvas.height)
            draw_tile(pane,
                      canvas_part(canvas, (Rect){ tile->x, tile->y, tile->width, tile->height }),
                      tile, style, is_selected);
    }
}

/* Tiles go line by line from left to right, so a tile's neighbours are next to it in the list. */
static NodeId beside(const Picture *picture, const Tile *from, ptrdiff_t step)
{
    ptrdiff_t index = from - picture->tiles.items + step;
    bool exists = index >= 0 && (size_t)index < picture->tiles.count;

    return exists && from[step].y == from->y ? from[step].first : from->node;
}

static NodeId beneath(const Picture *picture, NodeId node)
{
    for (size_t i = 1; i < picture->tiles.count; i++)
        if (tree_node(picture->tree, picture->tiles.items[i].first)->parent == node)
            return picture->tiles.items[i].first;

    NodeId child = tree_heaviest_child(picture->tree, node);
    return child ? child : node;
}

static bool act(Pane *pane, Action action)
{
    enum { PAGE = 10 };
    Picture *picture = pane->state;
    const Tile *cursor = picture_cursor(picture);
    NodeId node = picture->selected;
    int steps = action == ACT_PAGE_UP || action == ACT_PAGE_DOWN ? PAGE : 1;

    if (action == ACT_UP || action == ACT_PAGE_UP)
        while (steps--)
            node = tree_node(picture->tree, node)->parent;
    else if (action == ACT_DOWN || action == ACT_PAGE_DOWN)
        while (steps--)
            node = beneath(picture, node);
    else if ((action == ACT_LEFT || action == ACT_RIGHT) && cursor)
        node = beside(picture, cursor, action == ACT_LEFT ? -1 : 1);
    else
        return picture_act(pane, action);
    picture_choose(picture, node);
    picture->must_show = action == ACT_DOWN || action == ACT_PAGE_DOWN;
    return true;
}

const PaneOps flame_pane = {
    .title = "Flame",
    .help =
        "Each box is as wide as its cost, and lies beneath its caller. A module keeps its "
        "colour, and system code is grey; in a comparison red grew and blue shrank. Enter zooms "
        "in and Esc out. A search lights up its matches and gives their share.",
    .scopes = IN(SCOPE_PICTURE),
    .hints = { { ACT_ENTER, "zoom" },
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
