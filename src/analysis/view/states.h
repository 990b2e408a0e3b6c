/* What threads were doing: running, or waiting and in which way. It goes by the metric wall. */
#ifndef PROWL_ANALYSIS_VIEW_STATES_H
#define PROWL_ANALYSIS_VIEW_STATES_H

#include "analysis/view/view.h"

/* A ThreadActivity, or this. */
enum { STATE_IDLE = THREAD_ACTIVITIES, THREAD_STATES };

typedef struct {
    int64_t in[THREAD_STATES];
} StateTimes;

typedef struct {
    const char *key;
    char mark;
} StateInfo;

StateInfo state_info(int state);

#define STATES_LEGEND "l lock, i io, s sleep, c child, w wait, r runnable, . idle"

/* NO_METRIC if the profile tells of no waits. */
int wall_metric(const Profile *profile);

static inline int sample_state(const Sample *sample)
{
    return sample->idle ? STATE_IDLE : sample->activity;
}

/* The state that took longest; THREAD_STATES if none took any time. */
int main_state(const StateTimes *times);

/*
 * Cuts a stretch of the profile's clock into columns, and adds each thread's time to its row.
 * `rows` is by thread, and NULL for those that are not wanted.
 */
void view_chart_states(const View *view, Period stretch, int columns, StateTimes *const *rows);

#endif
