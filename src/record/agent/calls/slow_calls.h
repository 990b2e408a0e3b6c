/*
 * Keeps the slowest calls of the functions that --slow names, each with its own tree.
 *
 * While such a call is open, its thread tallies the callees a second time. Most calls then turn out
 * to be quick, and are forgotten at no cost; the rest go into the batch, and the control thread
 * passes on those that are among the period's slowest so far.
 */
#ifndef PROWL_RECORD_AGENT_CALLS_SLOW_CALLS_H
#define PROWL_RECORD_AGENT_CALLS_SLOW_CALLS_H

#include "record/agent/calls/slow_names.h"
#include "record/agent/tree.h"
#include "util/terms.h"

/* One stack's figures within a call. A caller's come before its callees'. */
typedef struct {
    ContextNode *node;
    Timing timing;
    union {
        uint32_t outer; /* while it is open: the node's `part` in the watched call around it */
        int64_t self;
    };
} SlowPart;

typedef struct {
    int64_t end; /* by clock_now */
    int64_t duration;
    uint32_t first_part, part_count;
    int wish;
    bool is_cut;
} SlowCall;

/* A batch's. All zeros is empty. */
typedef struct {
    LIST(SlowCall) calls;
    LIST(SlowPart) parts;
    uint32_t counts[MOST_SLOW_NAMES];
    int64_t bars[MOST_SLOW_NAMES]; /* what a call must beat, once the batch has been thinned */
} SlowCalls;

typedef struct {
    uintptr_t function;
    size_t depth;
    uint32_t first_part;
    int wish;
    bool is_cut;
} WatchedCall;

/* A track's watched calls that are open, the outermost first. Setting `count` to 0 drops them. */
typedef struct {
    size_t count;
    LIST(SlowPart) parts;
    WatchedCall open[MOST_SLOW_NAMES];
} WatchedCalls;

/* For the probes, once there are slow_offers. `depth` counts the frames beneath this one. */
void slow_enter(WatchedCalls *watched, uintptr_t function, ContextNode *node, size_t depth);
void slow_leave(WatchedCalls *watched, ContextNode *node, size_t depth, int64_t duration,
                SlowCalls *kept);

void slow_clear(SlowCalls *kept);

/* The rest is for the control thread. Calls compete within one period. */
void slow_begin_period(uint16_t period);

/* Leaves the calls that are worth logging, with their durations in nanoseconds. */
void slow_sift(SlowCalls *kept, uint16_t period, double tick_length);

/* A bit for each wish that some logged call has answered. */
uint32_t slow_wishes_met(void);

#endif
