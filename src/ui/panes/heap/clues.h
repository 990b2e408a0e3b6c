/* Two lines beneath the Heap pane's list: what holds most of a class, and what made it. */
#ifndef PROWL_UI_PANES_HEAP_CLUES_H
#define PROWL_UI_PANES_HEAP_CLUES_H

#include "analysis/heap/heap.h"
#include "ui/term/canvas.h"

enum { CLUES_HEIGHT = 3 };

/* All zeros is empty. The trees are kept until another class is asked for. */
typedef struct {
    HeapQuery query;
    Tree *retainers, *births;
} Clues;

void clues_draw(Clues *clues, const View *view, HeapQuery query, Canvas canvas);
void clues_release(Clues *clues);

#endif
