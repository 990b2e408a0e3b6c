/* The options of a run, which the command line and the form both offer. */
#ifndef PROWL_CONTROL_SESSION_OPTIONS_H
#define PROWL_CONTROL_SESSION_OPTIONS_H

#include "control/session/session.h"
#include "util/option.h"

/* Most options are settings of a session or a target, under the same name. */
typedef enum {
    OPTION_OUTPUT,
    OPTION_REPORTS,
    OPTION_DURATION,
    OPTION_PAUSED,
    OPTION_WHEN,
    OPTION_LOOKBACK,
    OPTION_MAX_LOG,
    OPTION_KEEP_ARGUMENTS,
    OPTION_QUIET,
    OPTION_RATE,
    OPTION_EVENT,
    OPTION_EVERY,
    OPTION_COUNTER,
    OPTION_MODE,
    OPTION_ONLY,
    OPTION_SLOW,
    OPTION_TRACE,
    OPTION_WALL_CLOCK,
    OPTION_EXACT_CALLERS,
    OPTION_ALLOC_EVERY,
    OPTION_SESSION,
    OPTION_SAVE_SESSION,
    OPTION_KEEP,
    OPTION_FOLDER,
    OPTION_ENV,
    OPTION_PORT,
    RUN_OPTIONS
} RunOption;

extern const Option run_options[RUN_OPTIONS];

static inline bool is_of_target(RunOption id)
{
    return id == OPTION_FOLDER || id == OPTION_ENV || id == OPTION_PORT;
}

/* `value` is NULL for a flag. Not for `quiet`, `session` and `save-session`, which set nothing. */
bool run_option_take(RunOption id, const char *value, Session *session, Target *target, Error *err);

#endif
