/* Private to the supervisor's files. */
#ifndef PROWL_CONTROL_SUPERVISOR_STATE_H
#define PROWL_CONTROL_SUPERVISOR_STATE_H

#include "control/launch/processes.h"
#include "control/supervisor/meter.h"
#include "control/supervisor/recording.h"
#include "control/supervisor/status.h"
#include "control/supervisor/triggers.h"

/* In order; a stop or a failure skips ahead. */
typedef enum {
    PHASE_BEFORE,  /* the session's commands */
    PHASE_PREPARE, /* builds */
    PHASE_LAUNCH,
    PHASE_WATCH,
    PHASE_FLUSH, /* logging is off, and the recorders have yet to say so */
    PHASE_END,   /* what still runs has been signalled */
    PHASE_AFTER,
    PHASE_OVER,
} RunPhase;

/* A process that the supervisor started. */
typedef struct {
    pid_t pid; /* 0 until then */
    bool has_ended;
    int wait_status;
} Child;

typedef struct {
    const Target *target;
    Launch launch; /* empty until the job's turn to be prepared */
    Child child;
} TargetJob;

typedef struct Supervisor {
    const Session *session;
    const int *terminals;
    Recording recording;
    RunStatus status;
    Triggers triggers;
    Meter meter;
    int64_t next_reading;

    RunPhase phase;
    size_t cursor;         /* the command or job that the phase has come to */
    int64_t deadline;      /* of the phase's wait; 0 is none */
    ARRAY(TargetJob) jobs; /* in launch order */
    Child chore;
    PidList spared; /* descendants that are not ours to end */

    int64_t end_time; /* of --duration; 0 is none */
    bool keeps;       /* the programs outlive a hang-up */
    bool wants_logging, has_failed, is_released, ran_out_of_time, was_interrupted;
    int stop_signal; /* 0 unless a stop was asked for */
    bool has_news;   /* the next step must not wait */
    int64_t checked_at, asked_at;
} Supervisor;

static inline bool child_runs(const Child *child)
{
    return child->pid > 0 && !child->has_ended;
}

/* children.c */

/* In launch order, with nothing looked up yet. */
void jobs_init(Supervisor *supervisor);
bool job_find(const Supervisor *supervisor, TargetJob *job, Error *err);
bool job_launch(Supervisor *supervisor, TargetJob *job, Error *err);

/* These become the supervisor's `chore`. */
bool chore_start(Supervisor *supervisor, const Launch *launch, const Chore *chore, Error *err);
bool chore_start_shell(Supervisor *supervisor, const char *command, Error *err);

void children_reap(Supervisor *supervisor);

/* Whatever runs now is left alone by children_signal. */
void children_spare(Supervisor *supervisor);

/* Reaches every descendant, and counts them. Signal 0 only counts. */
size_t children_signal(const Supervisor *supervisor, int signal);

/* orders.c */

/* Before the programs start. False if they cannot give what a condition needs. */
bool orders_arm_triggers(Supervisor *supervisor, const LaunchList *profiled, Error *err);

/* Gives those that are due: of --duration and of the triggers. */
void orders_give_own(Supervisor *supervisor);

/* When that should be called next; 0 for no need. */
int64_t orders_due_at(const Supervisor *supervisor);

/* phases.c */

/* Goes through the phases as far as it can without waiting. */
void phases_advance(Supervisor *supervisor);
void phases_fail(Supervisor *supervisor, const Error *err);

/* Starts on the way out, unless it is on it. `signal` ends the programs; 0 leaves them alone. */
void phases_wind_down(Supervisor *supervisor, int signal);

#endif
