/* Folds a large call tree so that one screen holds its root, its main branches and its hot spot. */
#ifndef PROWL_UI_WIDGETS_OVERVIEW_H
#define PROWL_UI_WIDGETS_OVERVIEW_H

#include "ui/widgets/outline.h"

/* The row with the most self cost, of the function that has the most in all its rows; or 0 if
 * that is too little to matter. */
NodeId overview_hot_spot(Tree *tree);

/* Replaces the outline's folds, for so many rows. The tree must have all its nodes. */
void overview_fold(Outline *outline, Tree *tree, NodeId hot_spot, size_t height);

#endif
