/* Which of a tree's nodes are unfolded, and the rows that this shows. */
#ifndef PROWL_UI_WIDGETS_OUTLINE_H
#define PROWL_UI_WIDGETS_OUTLINE_H

#include "analysis/tree/tree.h"
#include "util/hash.h"

/* A row's state is a set of these. */
typedef enum {
    FOLD_OPEN = 1,   /* all its children are shown */
    FOLD_PARTLY = 2, /* only its picked children are shown */
    FOLD_PICKED = 4, /* it is shown even if its parent is only partly open */
    FOLD_PASSED = 8, /* it has one picked child, and shares a row with the calls next to it */
} Fold;

/* How a row is drawn. */
typedef struct {
    uint32_t level;  /* of indentation */
    uint32_t calls;  /* above 1 for a chain, whose first call is the row's node */
    uint32_t hidden; /* children, if it is partly open */
    bool repeats;    /* a function comes twice in the chain */
} RowShape;

/* All zeros is everything folded. */
typedef struct {
    Map folds; /* by Node.key */
    ARRAY(NodeId) rows;
    ARRAY(RowShape) shapes; /* by row */
    uint32_t deepest;       /* level among the rows */
} Outline;

void outline_free(Outline *outline);

/* Lists the rows anew. Call it after any of the changes below, and after sorting. */
void outline_update(Outline *outline, Tree *tree);

/* 0 if the node is not shown. */
size_t outline_row(const Outline *outline, NodeId node);

/* Wholly or partly. */
bool outline_is_unfolded(const Outline *outline, const Tree *tree, NodeId node);
void outline_set(Outline *outline, const Tree *tree, NodeId node, bool unfolded);

void outline_add_folds(Outline *outline, const Tree *tree, NodeId node, Fold folds);

/* Shows what a chain or a partly open row leaves out. False if that is nothing. */
bool outline_show_hidden(Outline *outline, Tree *tree, size_t row);

/* Unfolds the node's ancestors, so that it starts a row; `alone`, so that it has that to itself. */
void outline_reveal(Outline *outline, const Tree *tree, NodeId node, bool alone);

/* A tree may be endless, so this stops after many nodes, level by level, and returns false. */
bool outline_unfold_all(Outline *outline, Tree *tree, NodeId node);
void outline_fold_all(Outline *outline, Tree *tree, NodeId node);

#endif
