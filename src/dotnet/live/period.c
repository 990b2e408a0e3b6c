#include "dotnet/live/period.h"

#include "dotnet/live/requests.h"
#include "util/clock.h"

/* The runtime sends what it has ten times a second, and nothing if it has nothing. */
#define DELIVERY_TIME (200 * MILLISECOND)

#define EVENTS_OF_NAMES (1U << EVENT_JIT | 1U << EVENT_ASSEMBLY)

void period_start(PeriodTraces *period, const Channel *channel, Clr *clr, TraceWants wants,
                  bool keep_queries)
{
    TraceWants of_names = { .events = wants.events & EVENTS_OF_NAMES,
                            .period = wants.period,
                            .is_live = true };

    *period = (PeriodTraces){ .number = wants.period, .heard_at = clock_now() };
    feed_start(&period->names, channel, request_for_names(), trace_new(clr, of_names));
    wants.events &= ~(EVENTS_OF_NAMES | 1U << EVENT_COUNTER);
    if (wants.samples || wants.allocations || wants.lifetimes || wants.events)
        feed_start(&period->events, channel, request_for_events(wants, keep_queries),
                   trace_new(clr, wants));
}

/* An empty socket alone proves nothing: the runtime may be about to send the rest of a backlog. */
void period_read(PeriodTraces *period)
{
    int64_t now = clock_now();

    feed_read(&period->events);
    if (feed_read(&period->names))
        period->heard_at = clock_now();
    if (period->names.state == FEED_NONE)
        return;
    period->named_until = MAX(period->named_until, trace_complete_until(period->names.trace));
    if (now - period->heard_at >= DELIVERY_TIME)
        period->named_until = MAX(period->named_until, now - DELIVERY_TIME);
}

FeedState period_state(const PeriodTraces *period)
{
    FeedState names = period->names.state, events = period->events.state;

    if (events == FEED_NONE || events == names)
        return names;
    /* If one has ended by itself, the other is still to be stopped. */
    return MIN(names, events);
}

void period_end_at(PeriodTraces *period, int64_t time)
{
    if (period->names.trace)
        trace_end_at(period->names.trace, time);
    if (period->events.trace)
        trace_end_at(period->events.trace, time);
}

void period_stop(PeriodTraces *period)
{
    feed_stop(&period->events);
    feed_stop(&period->names);
}

void period_flush(PeriodTraces *period, int64_t time)
{
    if (period->events.trace)
        trace_flush(period->events.trace, time);
}
