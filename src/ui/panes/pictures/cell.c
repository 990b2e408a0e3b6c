#include "ui/panes/pictures/cell.h"

enum { LEAST_NAME_WIDTH = 2 };

Style style_of_label(const Label *label)
{
    return style_of_module(*label->module ? label->module : label->file, label->system,
                           label->key >> 1);
}

/* Without colour, brackets are all that tells where a box ends. */
static Canvas draw_edges(Canvas cell, Style style)
{
    bool bracketed = cell.look.colors == 0 && cell.width > 1;

    canvas_fill(cell, (Rect){ 0, 0, cell.width, cell.height }, style, " ");
    canvas_fill(cell, (Rect){ 0, 0, 1, cell.height }, style, bracketed ? "[" : "▏");
    if (bracketed)
        canvas_fill(cell, (Rect){ cell.width - 1, 0, 1, cell.height }, style, "]");
    return canvas_part(cell, (Rect){ 1, 0, cell.width - 1 - bracketed, cell.height });
}

void draw_cell(Canvas cell, Style style, const Label *label, const char *figure)
{
    Canvas inside = draw_edges(cell, style);
    int figure_width = slice_width(slice_of(figure));
    Text name = { 0 };

    if (inside.width < LEAST_NAME_WIDTH)
        return;

    int end = canvas_fit(inside, 0, 0, inside.width, style,
                         label_fit(label, NAME_SHORT, inside.width, &name));
    if (inside.height > 1 && figure_width <= inside.width)
        canvas_text(inside, 0, 1, style, slice_of(figure));
    else if (end + 1 + figure_width <= inside.width)
        canvas_text(inside, end + 1, 0, style, slice_of(figure));
    array_free(&name);
}
