/*
 * Where a file holds only who called whom, its stacks are a guess, but its edges are exact. These
 * put the edges' figures into sums by label that came from the stacks, as far as edges can tell,
 * and return whether the sums are then exact.
 */
#ifndef PROWL_ANALYSIS_COSTS_EDGES_H
#define PROWL_ANALYSIS_COSTS_EDGES_H

#include "analysis/costs/trees.h"
#include "analysis/view/cost.h"

bool edges_correct_totals(const View *view, CostTable *sums);
bool edges_correct_neighbours(const View *view, const bool *subject, Direction direction,
                              CostTable *sums);

#endif
