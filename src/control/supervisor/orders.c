/* What each order does to a run, and the orders that the supervisor gives by itself. */
#include "control/supervisor/state.h"
#include "control/supervisor/supervisor.h"
#include "record/recorders.h"

#define READING_INTERVAL (500 * MILLISECOND / METER_STEPS)

static void switch_logging(Supervisor *supervisor, Order order)
{
    supervisor->wants_logging = order.kind == ORDER_ON;
    if (supervisor->phase <= PHASE_WATCH)
        recording_order(&supervisor->recording, order);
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
        switch_logging(supervisor, (Order){ ORDER_OFF, 0 });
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
        switch_logging(supervisor, order);
        break;
    case ORDER_TOGGLE:
        switch_logging(supervisor, (Order){ is_switched_on(supervisor) ? ORDER_OFF : ORDER_ON, 0 });
        break;
    case ORDER_TRIGGER:
        recording_trigger(&supervisor->recording, text_string(&supervisor->triggers.cause),
                          supervisor->triggers.began);
        break;
    case ORDER_SNAPSHOT:
    case ORDER_FLUSH:
        if (supervisor->phase <= PHASE_WATCH)
            recording_order(&supervisor->recording, order);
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
        switch_logging(supervisor, (Order){ ORDER_OFF, 0 });
        break;
    case ORDER_HANG_UP:
        hang_up(supervisor);
        break;
    case ORDER_KEEP_MODES:
        break;
    }
}

static EventKind event_of(Gauge gauge)
{
    return (EventKind)__builtin_ctz(gauge_events(gauge));
}

bool orders_arm_triggers(Supervisor *supervisor, const LaunchList *profiled, Error *err)
{
    RecordContext *context = &supervisor->recording.context;

    for (size_t i = 0; i < supervisor->triggers.all.count; i++) {
        const Trigger *trigger = &supervisor->triggers.all.items[i];

        if (!gauge_events(trigger->condition.gauge))
            continue;
        if (!recorders_tell_of_events(profiled, (pid_t)supervisor->session->attach))
            return fail(err,
                        "this program cannot tell of '%s'; the conditions cpu and rss work on any",
                        trigger->text);
        context_watch_events(context, event_of(trigger->condition.gauge), trigger->condition.limit);
    }
    return true;
}

static void aim_meter(Supervisor *supervisor)
{
    PidList *roots = &supervisor->meter.roots;

    if (supervisor->session->attach)
        array_push(roots, (pid_t)supervisor->session->attach);
    for (size_t i = 0; i < supervisor->jobs.count; i++)
        if (!supervisor->jobs.items[i].target->unprofiled)
            array_push(roots, supervisor->jobs.items[i].child.pid);
}

static GaugeReadings read_gauges(Supervisor *supervisor)
{
    if (supervisor->meter.roots.count == 0)
        aim_meter(supervisor);

    MeterReading meter = meter_read(&supervisor->meter);
    GaugeReadings readings = { .now = clock_now(),
                               .values = { [GAUGE_CPU] = meter.cpu, [GAUGE_RSS] = meter.rss },
                               .is_logging = supervisor->recording.is_on };

    for (Gauge gauge = 0; gauge < GAUGES; gauge++) {
        if (gauge_events(gauge)) {
            LongestEvent longest =
                context_take_longest(&supervisor->recording.context, event_of(gauge));

            readings.values[gauge] = longest.duration;
            readings.began[gauge] = longest.time;
        }
    }
    return readings;
}

int64_t orders_due_at(const Supervisor *supervisor)
{
    int64_t end = supervisor->end_time;

    return supervisor->triggers.all.count && (!end || supervisor->next_reading < end)
               ? supervisor->next_reading
               : end;
}

void orders_give_own(Supervisor *supervisor)
{
    int64_t now = clock_now();

    if (supervisor->end_time && now >= supervisor->end_time) {
        supervisor_order(supervisor, (Order){ ORDER_TIME_UP, 0 });
        return;
    }
    if (supervisor->triggers.all.count && now >= supervisor->next_reading) {
        GaugeReadings readings = read_gauges(supervisor);
        Order orders[MOST_TRIGGER_ORDERS];
        size_t count = triggers_judge(&supervisor->triggers, &readings, orders);

        supervisor->next_reading = now + READING_INTERVAL;
        for (size_t i = 0; i < count; i++)
            supervisor_order(supervisor, orders[i]);
    }
    recording_stand_by(&supervisor->recording);
}
