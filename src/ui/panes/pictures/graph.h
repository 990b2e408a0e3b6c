/* The Graph pane's state, shared by its keys and its drawing. */
#ifndef PROWL_UI_PANES_PICTURES_GRAPH_H
#define PROWL_UI_PANES_PICTURES_GRAPH_H

#include "analysis/costs/trees.h"
#include "ui/pane.h"

enum { MOST_BOXES = 8 };

/* The neighbours on one side of the subject. */
typedef struct {
    Tree *tree;
    ARRAY(NodeId) rows; /* heaviest first, without the subject itself */
    NodeId recursion;   /* the subject as its own neighbour, or 0 */
    size_t first;       /* of the rows that have a box */
    /* If `more`, the last box stands for all the other rows. */
    size_t box_count;
    bool more;
    Rect boxes[MOST_BOXES];
    Tree *beyond[MOST_BOXES]; /* each box's own neighbours, made when first drawn */
} GraphTier;

typedef struct {
    bool of_heap;
    Tree *all; /* every function, or every class */
    NodeId subject;
    uint64_t subject_key;
    ARRAY(uint64_t) visits;
    GraphTier tiers[2]; /* by Direction */
    int level; /* of the cursor: -1 among the callers, 0 on the subject, 1 among the callees */
    size_t box;
    int threshold_step;
    int width; /* as last drawn, as is the box */
    Rect subject_box;
} FlowGraph;

/* Decides which neighbours get a box, and keeps the cursor on one. */
void graph_choose_boxes(FlowGraph *graph);
Tree *graph_neighbours(const FlowGraph *graph, const View *view, const Label *label,
                       Direction direction);

void graph_draw(Pane *pane, Canvas canvas);

#endif
