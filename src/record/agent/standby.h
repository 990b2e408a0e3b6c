/* For the control thread of an agent that writes the log itself: --lookback and --when. */
#ifndef PROWL_RECORD_AGENT_STANDBY_H
#define PROWL_RECORD_AGENT_STANDBY_H

#include "log/writer.h"
#include "record/agent/channel.h"

/*
 * Before each flush: holds or releases the stream as prowl does its own, and tells of long events.
 */
static inline void standby_follow(LogWriter *log)
{
    const OrderBoard *board = channel_board();
    int64_t start = board->period_start;

    if (start)
        log_release(log, start);
    else if (channel_period())
        log_hold(log, board->held_span);
    for (EventKind kind = 0; kind < EVENT_KINDS; kind++) {
        LongestEvent longest = log_take_longest(log, kind);

        if (board->event_limits[kind] && longest.duration > board->event_limits[kind])
            channel_notify_event(kind, longest.time, longest.duration);
    }
}

#endif
