/* One log, from its creation to its end mark, with its periods and the recorders that feed it. */
#ifndef PROWL_CONTROL_SUPERVISOR_RECORDING_H
#define PROWL_CONTROL_SUPERVISOR_RECORDING_H

#include "control/session/log_place.h"
#include "record/context.h"

typedef struct {
    const Session *session;
    RecordSettings settings; /* the session's, with the events that its conditions need */
    char *run_folder;        /* private; NULL once it is given up */
    Journal journal;
    RecordContext context; /* open between begin and finish */
    LogPlace place;

    uint32_t periods; /* begun so far */
    int64_t period_start;
    uint32_t snapshots_asked;
    char cause[96]; /* of the last period, if a trigger began it */
    time_t triggered_at;
    bool is_on;
    bool is_broken; /* the log cannot be written, or has reached its size */

    int64_t held_span;   /* how far back a period can reach; 0 if the recorders never stand by */
    int64_t off_at;      /* when the last one ended */
    int64_t standing_by; /* since when the recorders have logged into memory, or 0 */
} Recording;

/* Makes the run folder. Clear the recording whatever the result. */
bool recording_init(Recording *recording, const Session *session, uint32_t watched_events,
                    Error *err);
void recording_clear(Recording *recording);

/* A folder that `stays` is left until a later run finds it unused. May be called again. */
void recording_give_up_folder(Recording *recording, bool stays);

/* Creates the log. Then either confirm its place, once a program has started, or abandon it. */
bool recording_begin(Recording *recording, const LaunchList *profiled, Error *err);
void recording_abandon(Recording *recording);

/* Completes the log, and warns of what should have been recorded and was not. */
void recording_finish(Recording *recording, ProgramEnding ending);

/* One of the orders that reach recorders. */
void recording_order(Recording *recording, Order order);

/* ORDER_ON, with a period that reaches back to `began` at least, unless that is 0. */
void recording_trigger(Recording *recording, const char *cause, int64_t began);

/* Has the recorders stand by, if they should and the last period is in the log. */
void recording_stand_by(Recording *recording);

/* Call it when the context's descriptor is readable, and after warning. */
void recording_work(Recording *recording);

#endif
