/* One box of a flame graph or of a timeline's calls. */
#ifndef PROWL_UI_PANES_PICTURES_CELL_H
#define PROWL_UI_PANES_PICTURES_CELL_H

#include "analysis/tree/label.h"
#include "ui/term/canvas.h"

/* By module, or in languages that have none, by file. */
Style style_of_label(const Label *label);

/* Fills the canvas. The figure, which may be empty, shows where the name leaves room for it. */
void draw_cell(Canvas cell, Style style, const Label *label, const char *figure);

#endif
