/* What a reader must know before trusting the figures. Panes and reports both get it from here. */
#ifndef PROWL_ANALYSIS_VIEW_CAVEATS_H
#define PROWL_ANALYSIS_VIEW_CAVEATS_H

#include "analysis/view/view.h"

/* Adds to the note of a tree whose rows are code, and whose costs are of that metric. */
void add_caveats(Tree *tree, const View *view, int metric);

/* Adds a warning to the view, if its program crashed. */
void warn_of_ending(View *view);

#endif
