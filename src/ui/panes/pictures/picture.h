/* What the flame graph and the treemap share: a tree to show, a zoom, a selection and a search. */
#ifndef PROWL_UI_PANES_PICTURES_PICTURE_H
#define PROWL_UI_PANES_PICTURES_PICTURE_H

#include "analysis/tree/layout.h"
#include "ui/panes/pictures/figures.h"

typedef enum {
    SUBJECT_CALLS,
    SUBJECT_CODE,
    SUBJECT_CLASSES,
    SUBJECT_RETAINED,
    SUBJECT_COUNT
} Subject;

typedef ARRAY(uint64_t) Trail;

/* A pane's state. */
typedef struct {
    Subject subject;
    Tree *tree;
    NodeId top, selected;
    Trail top_trail, selected_trail; /* Node.keys, from one tree to the next */
    bool chosen;                     /* the user has moved the selection */
    bool must_show;                  /* zoom in, if that is what it takes to show the selection */
    Tiles tiles;                     /* as last drawn, in the pane's coordinates */
    int scroll;
    Text searched;
    double matched; /* the weight of what `searched` finds */
    bool may_match_more;
} Picture;

/* Lays out the tiles for the present zoom. */
typedef void Arranger(Picture *picture, int width, int height);

/* Arranges the tiles, and draws the line above them. Returns false if there is nothing to draw. */
bool picture_prepare(Pane *pane, Canvas canvas, Arranger *arrange);

/* The selection's tile, or else that of its nearest caller that has one, or NULL. */
const Tile *picture_cursor(const Picture *picture);
void picture_choose(Picture *picture, NodeId node);

Style picture_style(Pane *pane, const Tile *tile);

/* For PaneOps. `picture_act` does all but the arrows. */
bool picture_available(const Browser *browser);
void picture_build(Pane *pane);
void picture_release(Pane *pane);
void picture_destroy(Pane *pane);
bool picture_act(Pane *pane, Action action);
bool picture_point(Pane *pane, Mouse mouse);
Selection picture_selection(Pane *pane);
void picture_select(Pane *pane, uint64_t label_key);
void picture_describe(Pane *pane, Text *out);

#endif
