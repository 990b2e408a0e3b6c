/* The traces that run through one period of logging: one for names, and one for what has stacks. */
#ifndef PROWL_DOTNET_LIVE_PERIOD_H
#define PROWL_DOTNET_LIVE_PERIOD_H

#include "dotnet/live/feed.h"

/* All zeros is none. */
typedef struct {
    Feed names, events;
    uint16_t number;
    int64_t heard_at, named_until;
} PeriodTraces;

/* `wants` has the period's number. */
void period_start(PeriodTraces *period, const Channel *channel, Clr *clr, TraceWants wants,
                  bool keep_queries);
void period_read(PeriodTraces *period);

/* Of both together: it runs once both do, and is over once both are. */
FeedState period_state(const PeriodTraces *period);

void period_end_at(PeriodTraces *period, int64_t time);
void period_stop(PeriodTraces *period);
void period_flush(PeriodTraces *period, int64_t time);

#endif
