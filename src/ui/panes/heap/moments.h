/* Moves the two moments that the Heap tabs compare. */
#ifndef PROWL_UI_PANES_HEAP_MOMENTS_H
#define PROWL_UI_PANES_HEAP_MOMENTS_H

#include "analysis/heap/heap.h"
#include "ui/actions.h"

/*
 * `snapshot` stays within 1 to `last`, and is 0 at the last so that it follows a growing profile.
 * `before` stays below it, and no lower than `least`. False for any other action.
 */
bool step_moments(HeapQuery *moments, Action action, uint32_t least, uint32_t last);

#endif
