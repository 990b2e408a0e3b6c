#include "control/supervisor/triggers.h"

#include "util/clock.h"

#define QUIET_TIME (2 * SECOND)

/* A reading is clearly lower, and memory has grown further, by one part in so many. */
enum { CLEAR_PART = 4 };

void triggers_init(Triggers *triggers, const StringList *conditions, bool takes_snapshots)
{
    Error already_checked;

    *triggers = (Triggers){ .takes_snapshots = takes_snapshots };
    for (size_t i = 0; i < conditions->count; i++) {
        Trigger trigger = { .text = conditions->items[i] };

        if (condition_parse(trigger.text, &trigger.condition, &already_checked))
            array_push(&triggers->all, trigger);
    }
}

void triggers_clear(Triggers *triggers)
{
    array_free(&triggers->all);
    array_free(&triggers->cause);
}

uint32_t triggers_events(const Triggers *triggers)
{
    uint32_t events = 0;

    for (size_t i = 0; i < triggers->all.count; i++)
        events |= gauge_events(triggers->all.items[i].condition.gauge);
    return events;
}

static bool holds(const Trigger *trigger, const GaugeReadings *readings)
{
    return readings->values[trigger->condition.gauge] > trigger->condition.limit;
}

static Order begin_episode(Triggers *triggers, Trigger *trigger, const GaugeReadings *readings)
{
    Gauge gauge = trigger->condition.gauge;

    trigger->is_hovering = trigger->has_fired;
    trigger->has_fired = true;
    triggers->has_episode = true;
    triggers->is_for_memory = gauge == GAUGE_RSS;
    triggers->began = readings->began[gauge];
    triggers->cause.count = 0;
    text_format(&triggers->cause, "%s, at ", trigger->text);
    gauge_print(gauge, readings->values[gauge], &triggers->cause);
    return (Order){ ORDER_TRIGGER, 0 };
}

static bool wants_snapshot(Triggers *triggers, const GaugeReadings *readings)
{
    int64_t rss = readings->values[GAUGE_RSS];

    if (!triggers->takes_snapshots ||
        rss <= triggers->snapshot_rss + triggers->snapshot_rss / CLEAR_PART)
        return false;
    triggers->snapshot_rss = rss;
    return true;
}

/*
 * A reading that hovers at its limit makes a second episode, which lasts until it is clearly lower.
 */
size_t triggers_judge(Triggers *triggers, const GaugeReadings *readings,
                      Order orders[MOST_TRIGGER_ORDERS])
{
    Trigger *holding = NULL;
    bool hovers = false, is_large = false;
    size_t count = 0;

    for (size_t i = 0; i < triggers->all.count; i++) {
        Trigger *trigger = &triggers->all.items[i];
        Condition condition = trigger->condition;

        if (readings->values[condition.gauge] < condition.limit - condition.limit / CLEAR_PART)
            trigger->has_fired = trigger->is_hovering = false;
        hovers |= trigger->is_hovering;
        is_large |= condition.gauge == GAUGE_RSS && holds(trigger, readings);
        if (!holding && holds(trigger, readings))
            holding = trigger;
    }
    if (holding)
        triggers->held_at = readings->now;
    triggers->is_overruled =
        holding && !readings->is_logging && (triggers->has_episode || triggers->is_overruled);
    triggers->has_episode &= readings->is_logging;

    if (holding && !readings->is_logging && !triggers->is_overruled) {
        orders[count++] = begin_episode(triggers, holding, readings);
    } else if (triggers->has_episode && !hovers &&
               readings->now - triggers->held_at >= QUIET_TIME) {
        triggers->has_episode = false;
        orders[count++] = (Order){ ORDER_OFF, triggers->is_for_memory ? WITHOUT_SNAPSHOT : 0 };
    }
    if (is_large && !triggers->is_overruled && wants_snapshot(triggers, readings))
        orders[count++] = (Order){ ORDER_SNAPSHOT, 0 };
    return count;
}
