/* A first thread that only waits for its host or its workers to end holds nothing up. */
#ifndef PROWL_ANALYSIS_VIEW_PARKED_H
#define PROWL_ANALYSIS_VIEW_PARKED_H

#include "analysis/view/states.h"

/* By thread: the stack at which it is parked, or 0. The caller frees it. */
StackId *view_parked_stacks(const View *view);

static inline bool is_parked(const StackId *parked, const Sample *sample)
{
    return sample->stack && parked[sample->thread] == sample->stack;
}

/* Of all that the view selects, but for idle time and that of a parked first thread. */
StateTimes view_state_times(const View *view);

#endif
