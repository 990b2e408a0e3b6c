#include "ui/panes/heap/clues.h"

enum { TEXT_START = 16, ARROW_WIDTH = 3, GAP_WIDTH = ARROW_WIDTH + 1 };

void clues_release(Clues *clues)
{
    tree_free(clues->retainers);
    tree_free(clues->births);
    *clues = (Clues){ 0 };
}

static NodeId heaviest_leaf(Tree *tree, NodeId node)
{
    for (NodeId child; (child = tree_heaviest_child(tree, node));)
        node = child;
    return node;
}

static Slice step_name(const Tree *tree, NodeId node, Text *out)
{
    int field = tree_find_column(tree, "field");

    label_name(tree_node(tree, node)->label, NAME_SHORT, out);
    if (field >= 0 && *tree_text(tree, node, field))
        text_format(out, ".%s", tree_text(tree, node, field));
    return text_slice(out);
}

/* Returns the column after it. */
static int draw_step(Canvas row, int x, Style style, Tree *tree, NodeId node)
{
    Text name = { 0 };

    x = canvas_fit(row, x, 0, row.width - x, style, step_name(tree, node, &name));
    array_free(&name);
    return x;
}

/* Marks the end of a row that is too short for all its steps. */
static int draw_next_step(Canvas row, int x, const char *arrow, Tree *tree, NodeId node)
{
    x = canvas_print(row, x, 0, STYLE_DIM, " %s ", arrow);
    if (x >= row.width)
        canvas_text(row, row.width - 1, 0, STYLE_DIM, slice_of("…"));
    return draw_step(row, x, STYLE_PLAIN, tree, node);
}

static void draw_share(Canvas row, const char *title, const Tree *tree, NodeId node)
{
    canvas_text(row, 1, 0, STYLE_BOLD, slice_of(title));
    if (node && tree->columns[COLUMN_TOTAL].kind == CELL_SHARE)
        canvas_right(row, TEXT_START - 1, 0, STYLE_DIM,
                     slice_of(figure_share(tree_total(tree, node), tree_total(tree, 0)).text));
}

/* Of the steps from `node` to the class, the first from which the rest fit; else the last. */
static NodeId first_that_fits(const Tree *tree, NodeId node, int room)
{
    Text name = { 0 };
    int width = 0;

    for (NodeId step = node; step; step = tree_node(tree, step)->parent)
        width += ARROW_WIDTH + slice_width(step_name(tree, step, &name));
    if (width > room)
        room -= GAP_WIDTH;
    for (; width > room && tree_node(tree, node)->parent; node = tree_node(tree, node)->parent)
        width -= ARROW_WIDTH + slice_width(step_name(tree, node, &name));
    array_free(&name);
    return node;
}

/* From the root down. A path that is too long loses its middle, since its ends tell the most. */
static void draw_holders(Canvas row, Tree *tree)
{
    NodeId top = tree_first_child(tree, 0), root = top ? heaviest_leaf(tree, top) : 0;

    draw_share(row, "Held by", tree, root == top ? 0 : root);
    if (root == top) {
        canvas_text(row, TEXT_START, 0, STYLE_DIM, slice_of("no new objects"));
        return;
    }

    int x = draw_step(row, TEXT_START, STYLE_ACCENT, tree, root);
    NodeId node = first_that_fits(tree, tree_node(tree, root)->parent, row.width - x);
    if (node != tree_node(tree, root)->parent)
        x = canvas_text(row, x, 0, STYLE_DIM, slice_of(" › …"));
    for (; node && x < row.width; node = tree_node(tree, node)->parent)
        x = draw_next_step(row, x, "›", tree, node);
}

static void draw_makers(Canvas row, Tree *tree)
{
    NodeId maker = tree_first_child(tree, 0);

    /* Objects from before logging began may be the most, but the next row tells more. */
    if (maker && tree_node(tree, maker)->label->kind != LABEL_FUNCTION &&
        tree_node(tree, maker)->next_sibling)
        maker = tree_node(tree, maker)->next_sibling;
    draw_share(row, "Made by", tree, maker);
    if (!maker) {
        canvas_text(row, TEXT_START, 0, STYLE_DIM,
                    slice_of(tree->note ? tree->note : "no new objects"));
        return;
    }

    int x = draw_step(row, TEXT_START, STYLE_ACCENT, tree, maker);
    for (NodeId node = maker; x < row.width && (node = tree_heaviest_child(tree, node));)
        x = draw_next_step(row, x, "‹", tree, node);
}

void clues_draw(Clues *clues, const View *view, HeapQuery query, Canvas canvas)
{
    if (!clues->retainers || memcmp(&query, &clues->query, sizeof query) != 0) {
        clues_release(clues);
        *clues = (Clues){ query, heap_retainers(view, query), heap_births(view, query) };
    }
    canvas_fill(canvas, (Rect){ 0, 0, canvas.width, 1 }, STYLE_DIM, "─");
    draw_holders(canvas_rows(canvas, 1, 1), clues->retainers);
    draw_makers(canvas_rows(canvas, 2, 1), clues->births);
}
