/* Which of a tree's nodes are unfolded, and the rows that this shows. */
#ifndef PROWL_UI_WIDGETS_OUTLINE_H
#define PROWL_UI_WIDGETS_OUTLINE_H

#include "analysis/tree/tree.h"
#include "util/hash.h"

/* All zeros is everything folded. */
typedef struct {
    Map unfolded; /* by Node.key */
    ARRAY(NodeId) rows;
    uint32_t deepest; /* among the rows */
} Outline;

void outline_free(Outline *outline);

/* Lists the rows anew. Call it after any of the changes below, and after sorting. */
void outline_update(Outline *outline, Tree *tree);

/* 0 if the node is not shown. */
size_t outline_row(const Outline *outline, NodeId node);

bool outline_is_unfolded(const Outline *outline, const Tree *tree, NodeId node);
void outline_set(Outline *outline, const Tree *tree, NodeId node, bool unfolded);

/* Unfolds the node's ancestors. */
void outline_reveal(Outline *outline, const Tree *tree, NodeId node);

/* A tree may be endless, so this stops after many nodes, level by level, and returns false. */
bool outline_unfold_all(Outline *outline, Tree *tree, NodeId node);
void outline_fold_all(Outline *outline, Tree *tree, NodeId node);

#endif
