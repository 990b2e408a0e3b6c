/* Makes stacks of frames that name their parents, in any order. */
#ifndef PROWL_IMPORT_JSON_ANCESTRY_H
#define PROWL_IMPORT_JSON_ANCESTRY_H

#include "model/builder.h"

typedef struct {
    FunctionId function; /* 0 adds nothing to the parent's stack */
    uint32_t parent;
    StackId stack;
} LinkedFrame;

/*
 * Fills in the stacks of frames 1 to `count`; frame 0 is the parent of the roots. Returns 0, or a
 * frame that is its own ancestor.
 */
uint32_t find_stacks(Builder *out, LinkedFrame *frames, size_t count);

#endif
