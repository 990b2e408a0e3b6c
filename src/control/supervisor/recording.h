/* One log, from its creation to its end mark, with its periods and the recorders that feed it. */
#ifndef PROWL_CONTROL_SUPERVISOR_RECORDING_H
#define PROWL_CONTROL_SUPERVISOR_RECORDING_H

#include "control/session/log_place.h"
#include "record/context.h"

typedef struct {
    const Session *session;
    char *run_folder; /* private; NULL once it is given up */
    Journal journal;
    RecordContext context; /* open between begin and finish */
    LogPlace place;

    uint32_t periods; /* begun so far */
    int64_t period_start;
    uint32_t snapshots_asked;
    bool is_on;
    bool is_broken; /* the log cannot be written */
} Recording;

/* Makes the run folder. Clear the recording whatever the result. */
bool recording_init(Recording *recording, const Session *session, Error *err);
void recording_clear(Recording *recording);

/* A folder that `stays` is left until a later run finds it unused. May be called again. */
void recording_give_up_folder(Recording *recording, bool stays);

/* Creates the log. Then either confirm its place, once a program has started, or abandon it. */
bool recording_begin(Recording *recording, const LaunchList *profiled, Error *err);
void recording_abandon(Recording *recording);

/* Completes the log, and warns of what should have been recorded and was not. */
void recording_finish(Recording *recording, ProgramEnding ending);

/* One of the orders that reach recorders. */
void recording_order(Recording *recording, OrderKind kind);

/* Call it when the context's descriptor is readable, and after warning. */
void recording_work(Recording *recording);

#endif
