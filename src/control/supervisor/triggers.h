/* Presses the key for the user: turns readings of the conditions of --when into orders. */
#ifndef PROWL_CONTROL_SUPERVISOR_TRIGGERS_H
#define PROWL_CONTROL_SUPERVISOR_TRIGGERS_H

#include "control/session/condition.h"
#include "record/order.h"

typedef struct {
    const char *text; /* borrowed */
    Condition condition;
    bool has_fired;   /* and the reading has not been clearly lower since */
    bool is_hovering; /* it has fired again, all the same */
} Trigger;

typedef struct {
    int64_t now;
    int64_t values[GAUGES];
    int64_t began[GAUGES]; /* when the event did; 0 for the others */
    bool is_logging;
} GaugeReadings;

/* All zeros has no conditions. */
typedef struct {
    ARRAY(Trigger) all;
    bool takes_snapshots;
    int64_t snapshot_rss; /* at the last one */

    bool has_episode;  /* logging is on because of them */
    bool is_overruled; /* the user has turned it off, and a condition holds still */
    bool is_for_memory;
    int64_t held_at;
    Text cause;    /* of the last ORDER_TRIGGER */
    int64_t began; /* when that cause did, if it was an event; else 0 */
} Triggers;

/* The conditions have been checked, and must last. */
void triggers_init(Triggers *triggers, const StringList *conditions, bool takes_snapshots);
void triggers_clear(Triggers *triggers);

/* The events that the conditions are about, as 1 << EventKind. */
uint32_t triggers_events(const Triggers *triggers);

enum { MOST_TRIGGER_ORDERS = 2 };

/* Returns how many orders the readings call for. */
size_t triggers_judge(Triggers *triggers, const GaugeReadings *readings,
                      Order orders[MOST_TRIGGER_ORDERS]);

#endif
