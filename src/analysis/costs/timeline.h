/* What threads did over time, column by column. A view's own range of time is ignored here. */
#ifndef PROWL_ANALYSIS_COSTS_TIMELINE_H
#define PROWL_ANALYSIS_COSTS_TIMELINE_H

#include "analysis/view/states.h"

/* A stretch of the profile's clock, cut into columns. */
typedef struct {
    int64_t start, end;
    int columns;
} Window;

/* Where a time falls, in columns from the window's start; it may lie outside. */
double window_column(Window window, int64_t time);
int64_t window_time(Window window, int column);

typedef struct {
    ThreadId thread;
    int64_t total;
    bool is_held_up; /* by some wait that is not idle */
} Lane;

/* What a thread did in one slice of time. There are far fewer of these than samples. */
typedef struct {
    ThreadId thread;
    int64_t time, value;
} Beat;

typedef struct {
    Lane *items; /* the busiest first */
    size_t count;
    ARRAY(Beat) beats;
} Lanes;

/* The threads that have any cost, or were held up. */
Lanes timeline_lanes(const View *view);
void lanes_free(Lanes *lanes);

/* The metric of `count` lanes from `first`, by lane and then by column. The caller frees it. */
double *timeline_activity(const View *view, Window window, const Lanes *lanes, size_t first,
                          size_t count);

/* Their states, in the same order. All zeros where the profile tells of no waits. */
StateTimes *timeline_states(const View *view, Window window, const Lanes *lanes, size_t first,
                            size_t count);

typedef struct {
    PlaceId place;    /* 0: nothing */
    const Span *span; /* NULL where the place is just the heaviest of that time */
} Moment;

/*
 * A thread's nested calls, by level and then by column; the caller frees them. They are the single
 * calls where the profile holds those, and else each column's heaviest path.
 */
Moment *timeline_calls(const View *view, Window window, ThreadId thread, int first_level,
                       int levels);

#endif
