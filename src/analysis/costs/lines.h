/* The costs of a function's source lines. */
#ifndef PROWL_ANALYSIS_COSTS_LINES_H
#define PROWL_ANALYSIS_COSTS_LINES_H

#include "analysis/view/view.h"

typedef struct {
    const char *file;
    uint32_t line;
    bool is_told;        /* else it only stands for the whole function */
    int64_t self, total; /* the total includes what the line calls */
} LineCost;

/* By file and line. */
typedef ARRAY(LineCost) LineCosts;

/* Where the profile has no line within the function, its cost stands on the line of its head. */
LineCosts view_lines(const View *view, FunctionId function);

/*
 * By function: its frame with a line through which most cost passes, or 0. When flattened, a
 * library function has the user's frame that called it at most cost. The caller frees it.
 */
FrameId *view_hottest_frames(const View *view);

#endif
