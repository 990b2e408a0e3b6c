/*
 * Draws the flow diagram. From the subject outwards, each side has a line that gathers the arrows,
 * a line with the cost along each, the neighbours' boxes, and as much of their own neighbours as
 * there is room for:
 *
 *              ┌──────┴──────┐
 *              ▼ 68.9%       ▼ 1.2%
 *     ┌ Validator.IsSku ┐ ┌ 12 more ┐
 */
#include "ui/panes/pictures/figures.h"
#include "ui/panes/pictures/graph.h"

enum {
    BOX_HEIGHT = 3,
    TIER_HEIGHT = BOX_HEIGHT + 2,
    MOST_BOX_WIDTH = 34,
    MOST_BEYOND = 6,
};

typedef struct {
    Browser *browser;
    FlowGraph *graph;
    Canvas canvas;
    Text text;
} GraphDrawing;

static Style name_style(GraphDrawing *d, const Label *label)
{
    return browser_matches(d->browser, label) ? STYLE_MATCH
           : label->system                    ? STYLE_DIM
                                              : STYLE_PLAIN;
}

static Style cost_style(const Tree *tree, NodeId row)
{
    int64_t total = tree_total(tree, row);

    if (tree->columns[COLUMN_TOTAL].kind == CELL_CHANGE)
        return total > 0 ? STYLE_HOT : total < 0 ? STYLE_GOOD : STYLE_PLAIN;
    return style_of_share((double)total / (double)MAX(tree_total(tree, 0), 1));
}

/* The name is inside the frame, and the figures are set into its top. */
static void draw_box(GraphDrawing *d, Rect area, const Label *label, const char *figures,
                     Style frame, bool selected)
{
    Canvas box = canvas_part(d->canvas, area);
    int room = box.width - 2;

    canvas_box(d->canvas, area, selected ? STYLE_ACCENT | STYLE_BOLD : frame);
    if (*figures)
        canvas_print(canvas_part(box, (Rect){ 1, 0, room, 1 }), 0, 0, frame, "%s", figures);
    if (selected)
        canvas_fill(box, (Rect){ 1, 1, room, 1 }, STYLE_SELECTED, " ");
    canvas_center(canvas_part(box, (Rect){ 1, 1, room, 1 }), 0,
                  selected ? STYLE_SELECTED : name_style(d, label) | STYLE_BOLD,
                  label_fit(label, NAME_SHORT, room, &d->text));
}

static void place_boxes(GraphTier *tier, int width, int y)
{
    int count = (int)tier->box_count, step = MIN(width / MAX(count, 1), MOST_BOX_WIDTH);

    /* An odd width has a middle column for the arrow. */
    for (int i = 0; i < count; i++)
        tier->boxes[i] = (Rect){ width / 2 - (count - 1) * step / 2 + i * step - (step - 2) / 2, y,
                                 (step - 2) | 1, BOX_HEIGHT };
}

static int middle_of(Rect box)
{
    return box.x + box.width / 2;
}

static void draw_bus(GraphDrawing *d, const GraphTier *tier, int y, bool above)
{
    /* By the lines that meet: up 1, down 2, left 4, right 8. */
    static const char *const joints[16] = { " ", "│", "│", "│", "─", "┘", "┐", "┤",
                                            "─", "└", "┌", "├", "─", "┴", "┬", "┼" };
    int stem = middle_of(d->graph->subject_box);
    int left = MIN(middle_of(tier->boxes[0]), stem),
        right = MAX(middle_of(tier->boxes[tier->box_count - 1]), stem);

    for (int x = left; x <= right; x++) {
        int lines = (x > left ? 4 : 0) | (x < right ? 8 : 0) | (x == stem ? 1 + above : 0);

        for (size_t i = 0; i < tier->box_count; i++)
            lines |= x == middle_of(tier->boxes[i]) ? 2 - above : 0;
        canvas_text(d->canvas, x, y, STYLE_DIM, slice_of(joints[lines]));
    }
}

static void draw_arrow(GraphDrawing *d, const Tree *tree, NodeId row, Rect box, int y, bool above)
{
    int calls = tree_find_column(tree, "calls"), x = middle_of(box);
    Canvas line = canvas_part(d->canvas, (Rect){ box.x, y, box.width + 1, 1 });

    canvas_text(d->canvas, x, y, STYLE_DIM, slice_of(above ? "│" : "▼"));
    if (above)
        canvas_text(d->canvas, x, y - 1, STYLE_DIM, slice_of("┬"));
    if (!row)
        return;
    canvas_text(line, x - box.x + 2, 0, cost_style(tree, row) | STYLE_BOLD,
                slice_of(cost_figure(d->browser, tree, row, COLUMN_TOTAL).text));
    d->text.count = 0;
    if (calls >= 0 && tree_value(tree, row, calls) > 0)
        text_format(&d->text, "%s×", tree_figure(tree, row, calls, d->browser->figures).text);
    if (slice_width(text_slice(&d->text)) < x - box.x)
        canvas_right(line, x - box.x - 1, 0, STYLE_DIM, text_slice(&d->text));
}

/* A neighbour's own neighbours, a line each, going away from its box. */
static void draw_beyond(GraphDrawing *d, Tree *tree, Rect box, int lines, bool above)
{
    size_t count = 0, index = 0;

    tree_sort(tree, COLUMN_TOTAL, false);
    for (NodeId row = 0; (row = tree_next(tree, row, false));)
        count++;
    for (NodeId row = 0; (int)index < lines && (row = tree_next(tree, row, false)); index++) {
        int y = above ? box.y - 1 - (int)index : box.y + box.height + (int)index;
        Canvas line = canvas_part(d->canvas, (Rect){ box.x + 1, y, box.width - 1, 1 });
        bool last = index + 1 == count || (int)index + 1 == lines;
        const Label *label = tree_node(tree, row)->label;
        int x = canvas_text(line, 0, 0, STYLE_DIM, slice_of(!last ? "├ " : above ? "┌ " : "└ "));

        if (last && index + 1 < count) {
            canvas_print(line, x, 0, STYLE_DIM, "%zu more", count - index);
            return;
        }

        int end = canvas_right(line, line.width - 1, 0, cost_style(tree, row),
                               slice_of(cost_figure(d->browser, tree, row, COLUMN_TOTAL).text));
        canvas_fit(line, x, 0, end - x - 1, name_style(d, label),
                   label_fit(label, NAME_SHORT, end - x - 1, &d->text));
    }
}

static void draw_rest(GraphDrawing *d, const GraphTier *tier, Rect box, bool selected)
{
    size_t shown = tier->box_count - 1;
    char name[40];

    snprintf(name, sizeof name, "%zu more", tier->rows.count - shown);

    Label label = label_of_text(name);
    label.system = true;
    draw_box(d, box, &label, "", STYLE_DIM, selected);
}

static void draw_neighbour(GraphDrawing *d, Direction side, size_t index, bool selected, int beyond)
{
    GraphTier *tier = &d->graph->tiers[side];
    const Label *label = tree_node(tier->tree, tier->rows.items[tier->first + index])->label;
    NodeId whole = tree_find_label(d->graph->all, label->key);
    Figure figure =
        whole ? cost_figure(d->browser, d->graph->all, whole, COLUMN_TOTAL) : (Figure){ "" };

    draw_box(d, tier->boxes[index], label, figure.text,
             label->system ? STYLE_DIM
             : whole       ? cost_style(d->graph->all, whole)
                           : STYLE_PLAIN,
             selected);
    if (!tier->beyond[index])
        tier->beyond[index] = graph_neighbours(d->graph, d->browser->view, label, side);
    draw_beyond(d, tier->beyond[index], tier->boxes[index], beyond, side == CALLERS);
}

static void draw_tier(GraphDrawing *d, Direction side, int beyond)
{
    FlowGraph *graph = d->graph;
    GraphTier *tier = &graph->tiers[side];
    bool above = side == CALLERS, has_cursor = graph->level == (above ? -1 : 1);
    int edge = graph->subject_box.y + (above ? 0 : graph->subject_box.height - 1),
        step = above ? -1 : 1;

    if (tier->box_count == 0)
        return;
    place_boxes(tier, d->canvas.width, above ? edge - TIER_HEIGHT : edge + 3);
    canvas_text(d->canvas, middle_of(graph->subject_box), edge, STYLE_DIM,
                slice_of(above ? "▼" : "┬"));
    draw_bus(d, tier, edge + step, above);
    for (size_t i = 0; i < tier->box_count; i++) {
        bool is_rest = tier->more && i + 1 == tier->box_count,
             selected = has_cursor && i == graph->box;

        if (is_rest)
            draw_rest(d, tier, tier->boxes[i], selected);
        else
            draw_neighbour(d, side, i, selected, beyond);
        draw_arrow(d, tier->tree, is_rest ? 0 : tier->rows.items[tier->first + i], tier->boxes[i],
                   edge + 2 * step, above);
    }
}

static void draw_subject(GraphDrawing *d, int y)
{
    FlowGraph *graph = d->graph;
    const Label *label = tree_node(graph->all, graph->subject)->label;
    const GraphTier *callees = &graph->tiers[CALLEES];
    int name_width = slice_width(label_name(label, NAME_SHORT, &d->text));
    int width =
        CLAMP(name_width + 4, MIN(MOST_BOX_WIDTH, d->canvas.width - 2), d->canvas.width - 2) | 1;
    Rect area = { d->canvas.width / 2 - width / 2, y, width, BOX_HEIGHT };
    Style frame = cost_style(graph->all, graph->subject) | STYLE_BOLD;
    bool recursive = callees->recursion != 0;

    graph->subject_box = area;
    draw_box(d, area, label, cost_figure(d->browser, graph->all, graph->subject, COLUMN_TOTAL).text,
             frame, graph->level == 0);
    d->text.count = 0;
    text_format(&d->text, "%s %s", graph->of_heap ? "own" : "self",
                cost_figure(d->browser, graph->all, graph->subject, COLUMN_SELF).text);
    canvas_right(d->canvas, area.x + area.width - 1, y, frame, text_slice(&d->text));
    if (recursive)
        canvas_print(d->canvas, area.x + area.width + 1, y + 1, STYLE_WARM, "↺ %s %s",
                     graph->of_heap ? "holds its own kind" : "calls itself",
                     cost_figure(d->browser, callees->tree, callees->recursion, COLUMN_TOTAL).text);
    else if (!graph->of_heap && view_is_recursive(d->browser->view, label->key))
        canvas_text(d->canvas, area.x + area.width + 1, y + 1, STYLE_WARM, slice_of("↺ recursive"));
}

void graph_draw(Pane *pane, Canvas canvas)
{
    GraphDrawing d = { pane->browser, pane->state, .canvas = canvas };
    FlowGraph *graph = d.graph;
    int sides = 0;

    if (!graph->subject) {
        canvas_notice(canvas, "Nothing has any cost in this view.");
        return;
    }
    graph->width = canvas.width;
    graph_choose_boxes(graph);
    for (Direction side = CALLERS; side <= CALLEES; side++)
        sides += graph->tiers[side].box_count > 0;

    int spare = canvas.height - BOX_HEIGHT - sides * TIER_HEIGHT;
    int beyond = CLAMP(spare / MAX(sides, 1), 0, MOST_BEYOND);
    int top = (spare - sides * beyond) / 2;
    draw_subject(&d, top + (graph->tiers[CALLERS].box_count ? beyond + TIER_HEIGHT : 0));
    draw_tier(&d, CALLERS, beyond);
    draw_tier(&d, CALLEES, beyond);
    array_free(&d.text);
}
