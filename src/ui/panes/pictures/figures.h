/* What the pictures share in telling a row's cost. */
#ifndef PROWL_UI_PANES_PICTURES_FIGURES_H
#define PROWL_UI_PANES_PICTURES_FIGURES_H

#include "ui/pane.h"

/* A share, unless the user wants amounts or the cell is a change. */
Figure cost_figure(const Browser *browser, const Tree *tree, NodeId node, int column);

/* Appends the total as an amount and a share, or as a change with its before and after. */
void describe_cost(const Browser *browser, const Tree *tree, NodeId node, Text *out);

#endif
