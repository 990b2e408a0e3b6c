/* What each order does to a run. */
#include "control/supervisor/state.h"
#include "control/supervisor/supervisor.h"

static void switch_logging(Supervisor *supervisor, bool on)
{
    supervisor->wants_logging = on;
    if (supervisor->phase <= PHASE_WATCH)
        recording_order(&supervisor->recording, on ? ORDER_ON : ORDER_OFF);
}

/* What was last asked for, whether or not it has been acknowledged. */
static bool is_switched_on(const Supervisor *supervisor)
{
    return supervisor->phase < PHASE_LAUNCH ? supervisor->wants_logging
                                            : supervisor->recording.is_on;
}

static void stop(Supervisor *supervisor, int signal)
{
    supervisor->status.stopping = true;
    if (supervisor->phase <= PHASE_WATCH)
        phases_wind_down(supervisor, signal);
}

/* A single program decides for itself what Ctrl-C means. */
static void interrupt(Supervisor *supervisor)
{
    supervisor->was_interrupted = true;
    if (supervisor->jobs.count != 1 || supervisor->status.state == RUN_STARTING)
        stop(supervisor, SIGTERM);
}

/* Programs that have terminals of their own can be taken up again; others are let go for good. */
static void hang_up(Supervisor *supervisor)
{
    bool may_stay = supervisor->keeps && !supervisor->status.attached;

    if (may_stay && supervisor->terminals) {
        switch_logging(supervisor, false);
    } else if (!may_stay || supervisor->phase < PHASE_LAUNCH) {
        stop(supervisor, SIGHUP);
    } else if (supervisor->phase <= PHASE_WATCH) {
        supervisor->is_released = true;
        phases_wind_down(supervisor, 0);
    }
}

bool supervisor_keep_slow(Supervisor *supervisor, const char *wish)
{
    Recording *recording = &supervisor->recording;
    Error err;

    if (supervisor->phase > PHASE_WATCH)
        return false;
    if (context_keep_slow(&recording->context, wish, &err))
        return true;
    journal_warn(&recording->journal, "%s", err.message);
    return false;
}

void supervisor_order(Supervisor *supervisor, Order order)
{
    supervisor->has_news = true;
    switch (order.kind) {
    case ORDER_ON:
    case ORDER_OFF:
        switch_logging(supervisor, order.kind == ORDER_ON);
        break;
    case ORDER_TOGGLE:
        switch_logging(supervisor, !is_switched_on(supervisor));
        break;
    case ORDER_SNAPSHOT:
    case ORDER_FLUSH:
        if (supervisor->phase <= PHASE_WATCH)
            recording_order(&supervisor->recording, order.kind);
        break;
    case ORDER_STOP:
        stop(supervisor, (int)order.value);
        break;
    case ORDER_TIME_UP:
        supervisor->ran_out_of_time = true;
        phases_wind_down(supervisor, SIGTERM);
        break;
    case ORDER_INTERRUPT:
        interrupt(supervisor);
        break;
    case ORDER_LEAVE:
        supervisor->keeps = true;
        switch_logging(supervisor, false);
        break;
    case ORDER_HANG_UP:
        hang_up(supervisor);
        break;
    case ORDER_KEEP_MODES:
        break;
    }
}
