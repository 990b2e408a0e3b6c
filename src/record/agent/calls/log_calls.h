/* For the agents that write the log themselves. */
#ifndef PROWL_RECORD_AGENT_CALLS_LOG_CALLS_H
#define PROWL_RECORD_AGENT_CALLS_LOG_CALLS_H

#include "log/writer.h"
#include "record/agent/harvest.h"

/* Call it after the batch's tallies, which define every stack in these. */
static inline void log_slow_calls(LogWriter *log, LogId thread, const TrackBatch *batch)
{
    for (size_t i = 0; i < batch->slow.calls.count; i++) {
        SlowCall call = batch->slow.calls.items[i];
        const SlowPart *parts = batch->slow.parts.items + call.first_part;
        const SlowWish *wish = slow_wish(call.wish);

        for (uint32_t part = 0; part < call.part_count; part++)
            log_call_part(log, parts[part].node->id, parts[part].self, &parts[part].timing);
        log_kept_call(
            log, (LogKeptCall){ { call.end - call.duration, call.end, parts->node->id, thread },
                                call.part_count,
                                slow_calls_kept(wish),
                                batch->period,
                                wish->serves_requests,
                                call.is_cut });
    }
}

#endif
