#include "import/perf/event.h"

#include "import/perf/syntax.h"

static EventMetrics add_event(Builder *out, Slice name, bool has_periods)
{
    bool is_clock = slice_starts(name, "cpu-clock") || slice_starts(name, "task-clock");
    EventMetrics event = NO_EVENT.own;
    Text samples = { 0 };

    if (name.length || has_periods)
        event.periods = builder_metric(out, name.length ? name : slice_of("period"),
                                       is_clock && has_periods ? UNIT_NS : UNIT_COUNT, ROLE_COST);
    text_add(&samples, name);
    text_add(&samples, slice_of(name.length ? ".samples" : "samples"));
    event.samples = builder_metric(out, text_slice(&samples), UNIT_COUNT, ROLE_COST);
    array_free(&samples);
    return event;
}

/* The common metrics come first, so that they are the default. */
PerfEvent event_define(Builder *out, Slice name, bool has_periods)
{
    PerfEvent event = NO_EVENT;
    Text common = { 0 };

    if (find_common_event(name, &common))
        event.common = add_event(out, text_slice(&common), has_periods);
    event.own = add_event(out, name, has_periods);
    array_free(&common);
    return event;
}

void event_count(Builder *out, PerfEvent event, Sample where, int64_t period)
{
    size_t sample = builder_sample(out, where);

    builder_add_value(out, sample, event.own.periods, period);
    builder_add_value(out, sample, event.own.samples, 1);
    builder_add_value(out, sample, event.common.periods, period);
    builder_add_value(out, sample, event.common.samples, 1);
}
