#include "record/perf/switches.h"

#include "record/perf/fields.h"

static void take_record(void *context, uint16_t flags, Slice bytes)
{
    ContextSwitches *switches = context;
    Cursor body = cursor_over(bytes);
    ContextSwitch change = { .pid = take_id(&body) };

    change.tid = take_id(&body);
    change.time = (int64_t)cursor_u64(&body);
    change.kind = !(flags & PERF_RECORD_MISC_SWITCH_OUT)        ? SWITCH_IN
                  : flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? SWITCH_PREEMPTED
                                                                : SWITCH_BLOCKED;
    if (change.tid > 0)
        array_push(switches, change);
}

static bool take(void *context, ContextSwitches *switches)
{
    const Probes *probes = context;

    return rings_drain_switches(probes->rings, take_record, switches);
}

static void enable(void *context, bool on)
{
    probes_enable_switches(context, on);
}

SwitchSource switch_source(Probes *probes)
{
    return (SwitchSource){ probes, enable, take };
}
