/* For formats that keep only each function's own cost, and who called whom. */
#ifndef PROWL_IMPORT_COMMON_ESTIMATE_H
#define PROWL_IMPORT_COMMON_ESTIMATE_H

#include "model/builder.h"

/* Where a reader adds a frame's self values, its function's calls among them. */
Sample flat_sample(Builder *builder, Frame frame);

/*
 * Shares the flat samples out over a tree that is guessed from the edges, and marks the profile as
 * estimated. Every frame keeps its exact sums. The samples must be of one thread. Does nothing to a
 * profile without edges.
 */
void estimate_tree(Builder *builder);

#endif
