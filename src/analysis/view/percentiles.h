/*
 * A row's percentiles need the histograms of all its samples, so they wait until it is looked at.
 */
#ifndef PROWL_ANALYSIS_VIEW_PERCENTILES_H
#define PROWL_ANALYSIS_VIEW_PERCENTILES_H

#include "analysis/view/cost.h"

/*
 * For a tree from cost_tree, once it has all its rows. Takes over two arrays, which chain the
 * places whose calls a row counts: the first by NodeId, and the next by PlaceId, or NULL if none
 * has one.
 */
void add_percentiles(Tree *tree, const View *view, const CostColumns *columns,
                     PlaceId *first_places, PlaceId *next_places);

#endif
