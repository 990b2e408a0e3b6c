#include "control/supervisor/recording.h"

#include <sys/stat.h>

#include "control/launch/run_folder.h"
#include "util/facts.h"

#define DEFAULT_MAX_LOG (UINT64_C(1) << 30) /* with triggers, which nobody watches */

/* An event is known to be long only once it is over. */
#define LONGEST_EVENT_KEPT (10 * SECOND)

/* For the samples that still await their names when a period ends. */
#define SETTLING_TIME (500 * MILLISECOND)

static void flush_log(Recording *recording)
{
    LogWriter *log = recording->journal.log;
    Error trouble;

    if (!log || log_flush(log) || recording->is_broken)
        return;
    recording->is_broken = true;
    errno = log_error(log);
    fail_errno(&trouble, "logging has stopped: cannot write %s", recording->place.path);
    journal_tell(&recording->journal, trouble.message);
}

bool recording_init(Recording *recording, const Session *session, uint32_t watched_events,
                    Error *err)
{
    RecordContext *context = &recording->context;

    *recording = (Recording){ .session = session, .context.agents.notices = -1 };
    recording->run_folder = run_folder_make(&context->agents, err);
    recording->settings = session->record;
    recording->settings.trace |= watched_events;
    recording->held_span = session->record.lookback + (watched_events ? LONGEST_EVENT_KEPT : 0);
    recording->settings.lookback = recording->held_span;
    context->settings = &recording->settings;
    context->is_attaching = session->attach != 0;
    context->journal = &recording->journal;
    context->run_folder = recording->run_folder;
    return recording->run_folder;
}

void recording_give_up_folder(Recording *recording, bool stays)
{
    if (!recording->run_folder)
        return;
    if (!stays)
        run_folder_remove(recording->run_folder);
    agents_close(&recording->context.agents);
    free(recording->run_folder);
    recording->context.run_folder = recording->run_folder = NULL;
}

static void close_log(Recording *recording)
{
    log_close(recording->journal.log);
    recording->journal.log = NULL;
}

void recording_abandon(Recording *recording)
{
    context_close(&recording->context);
    close_log(recording);
    log_place_undo(&recording->place);
}

void recording_clear(Recording *recording)
{
    recording_give_up_folder(recording, false);
    log_place_release(&recording->place);
    journal_free(&recording->journal);
}

static void write_facts(Recording *recording)
{
    const Session *session = recording->session;
    Text value = { 0 };

    session_profiled_commands(session, &value);
    log_fact(recording->journal.log, FACT_COMMAND, text_slice(&value));
    value.count = 0;
    describe_modes(&value, settings_modes(&session->record));
    log_fact(recording->journal.log, FACT_MODES, text_slice(&value));
    if (session->record.rate)
        journal_fact(&recording->journal, FACT_RATE, "%u Hz", session->record.rate);
    flush_log(recording);
    array_free(&value);
}

bool recording_begin(Recording *recording, const LaunchList *profiled, Error *err)
{
    LogPlace *place = &recording->place;

    if (!log_place_create(place, recording->session, recording->run_folder, err))
        return false;

    LogWriter *log = recording->journal.log = log_open(place->path);

    if (!log)
        return fail_errno(err, "cannot write %s", place->path);
    write_facts(recording);
    log_place_note_beginning(place, recording->run_folder);
    log_place_add_to_history(place);
    if (place->displaced && log_error(log))
        return fail(err, "cannot write %s: %s; the older log is kept", place->path,
                    explain_errno(log_error(log)));
    recording->context.log_path = place->path;
    return context_open(&recording->context, profiled, err);
}

static void write_period(Recording *recording, int64_t end)
{
    Text cause = { 0 };
    char when[32] = "";

    /* Nobody was watching, so the time of day is the only link to other logs. */
    if (*recording->cause) {
        (void)strftime(when, sizeof when, "%F %T",
                       localtime_r(&recording->triggered_at, &(struct tm){ 0 }));
        text_format(&cause, "%s, on %s", recording->cause, when);
    }
    log_period(recording->journal.log, (uint16_t)recording->periods, recording->period_start, end,
               text_slice(&cause));
    array_free(&cause);
    flush_log(recording);
}

/* A log numbers its periods in 16 bits; any more join the last. */
static uint32_t next_period(const Recording *recording)
{
    return MIN(recording->periods + 1, UINT16_MAX);
}

void recording_trigger(Recording *recording, const char *cause, int64_t began)
{
    int64_t now = clock_now(), start = (began ? began : now) - recording->session->record.lookback;

    if (recording->is_on || recording->is_broken || !recording->journal.log)
        return;
    start = recording->standing_by
                ? MAX(start, MAX(recording->standing_by, now - recording->held_span))
                : now;
    if (next_period(recording) > recording->periods)
        recording->period_start = start;
    recording->periods = next_period(recording);
    recording->is_on = true;
    recording->standing_by = 0;
    snprintf(recording->cause, sizeof recording->cause, "%s", cause);
    recording->triggered_at = time(NULL);
    context_release(&recording->context, start);
    write_period(recording, TIME_NONE);
    context_order(&recording->context, (Order){ ORDER_ON, recording->periods });
}

static void switch_off(Recording *recording, Order order)
{
    if (!recording->is_on)
        return;
    recording->is_on = false;
    recording->off_at = clock_now();
    write_period(recording, recording->off_at);
    context_order(&recording->context, order);
}

void recording_stand_by(Recording *recording)
{
    if (!recording->held_span || recording->is_on || recording->standing_by ||
        recording->is_broken || clock_now() < recording->off_at + SETTLING_TIME ||
        !context_has_answered(&recording->context))
        return;
    recording->standing_by = clock_now();
    context_hold(&recording->context, recording->held_span);
    context_order(&recording->context, (Order){ ORDER_ON, next_period(recording) });
}

static void stand_down(Recording *recording)
{
    if (recording->standing_by)
        context_order(&recording->context, (Order){ ORDER_OFF, WITHOUT_SNAPSHOT });
    recording->standing_by = 0;
}

static void take_snapshot(Recording *recording)
{
    /* On a busy machine the program may be well under way before its agent's word is read. */
    recording_work(recording);
    if (context_snapshot(&recording->context, recording->snapshots_asked + 1))
        recording->snapshots_asked++;
    else
        journal_tell(&recording->journal,
                     "a heap snapshot needs a running program with a managed heap");
}

void recording_order(Recording *recording, Order order)
{
    if (order.kind == ORDER_SNAPSHOT && !recording->is_broken) {
        take_snapshot(recording);
    } else if (order.kind == ORDER_ON) {
        recording_trigger(recording, "", 0);
    } else if (order.kind == ORDER_OFF) {
        switch_off(recording, order);
    } else if (order.kind == ORDER_FLUSH && recording->journal.log) {
        stand_down(recording);
        context_order(&recording->context, order);
    }
    flush_log(recording);
}

static void check_size(Recording *recording)
{
    const Session *session = recording->session;
    uint64_t most = session->max_log ? session->max_log : session->when.count ? DEFAULT_MAX_LOG : 0;
    struct stat log;

    if (!most || !recording->journal.log || recording->is_broken ||
        fstat(recording->place.lock, &log) != 0 || (uint64_t)log.st_size < most)
        return;
    recording->is_broken = true;
    journal_warn(&recording->journal, "logging has stopped, and the program runs on: the log has "
                                      "reached the size of --max-log");
}

void recording_work(Recording *recording)
{
    if (!context_work(&recording->context))
        recording->is_broken = true;
    flush_log(recording);
    check_size(recording);
    if (recording->is_broken) {
        switch_off(recording, (Order){ ORDER_OFF, WITHOUT_SNAPSHOT });
        stand_down(recording);
    }
}

void recording_finish(Recording *recording, ProgramEnding ending)
{
    Journal *journal = &recording->journal;
    const char *path = recording->place.path;

    recording_work(recording);
    switch_off(recording, (Order){ ORDER_OFF, 0 });
    context_explain_silence(&recording->context);
    context_close(&recording->context);
    if (recording->periods == 0 && recording->snapshots_asked == 0 && !recording->is_broken)
        journal_warn(journal, "logging was never turned on%s",
                     recording->session->when.count ? ", since no condition held" : "");
    if (!log_place_is_intact(&recording->place))
        journal_warn(journal, "%s was deleted or moved while it was being written", path);
    else if (log_place_was_emptied(&recording->place))
        journal_warn(journal, "%s was emptied while it was being written; record it again", path);
    log_ending(journal->log, ending);
    log_end(journal->log);
    flush_log(recording);
    close_log(recording);
    log_place_release(&recording->place);
}
