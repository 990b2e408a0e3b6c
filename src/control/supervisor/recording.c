#include "control/supervisor/recording.h"

#include "control/launch/run_folder.h"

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

bool recording_init(Recording *recording, const Session *session, Error *err)
{
    RecordContext *context = &recording->context;

    *recording = (Recording){ .session = session, .context.agents.notices = -1 };
    recording->run_folder = run_folder_make(&context->agents, err);
    context->settings = &session->record;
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
    log_fact(recording->journal.log, "command", text_slice(&value));
    value.count = 0;
    describe_modes(&value, settings_modes(&session->record));
    log_fact(recording->journal.log, "modes", text_slice(&value));
    if (session->record.rate)
        journal_fact(&recording->journal, "rate", "%u Hz", session->record.rate);
    flush_log(recording);
    array_free(&value);
}

bool recording_begin(Recording *recording, const LaunchList *profiled, Error *err)
{
    LogPlace *place = &recording->place;

    if (!log_place_create(place, recording->session, err))
        return false;

    LogWriter *log = recording->journal.log = log_open(place->path);

    if (!log)
        return fail_errno(err, "cannot write %s", place->path);
    write_facts(recording);
    log_place_note_beginning(place);
    if (place->displaced && log_error(log))
        return fail(err, "cannot write %s: %s; the older log is kept", place->path,
                    explain_errno(log_error(log)));
    recording->context.log_path = place->path;
    return context_open(&recording->context, profiled, err);
}

static void switch_logging(Recording *recording, bool on)
{
    if (on == recording->is_on || (on && recording->is_broken))
        return;

    /* A log numbers its periods in 16 bits; any more join the last. */
    if (on && recording->periods < UINT16_MAX) {
        recording->periods++;
        recording->period_start = clock_now();
    }
    recording->is_on = on;
    log_period(recording->journal.log, (uint16_t)recording->periods, recording->period_start,
               on ? TIME_NONE : clock_now());
    flush_log(recording);
    context_order(&recording->context, (Order){ on ? ORDER_ON : ORDER_OFF, recording->periods });
}

static void take_snapshot(Recording *recording)
{
    if (context_snapshot(&recording->context, recording->snapshots_asked + 1))
        recording->snapshots_asked++;
    else
        journal_tell(&recording->journal,
                     "a heap snapshot needs a running program with a managed heap");
}

void recording_order(Recording *recording, OrderKind kind)
{
    if (kind == ORDER_SNAPSHOT)
        take_snapshot(recording);
    else if (recording->journal.log && kind == ORDER_FLUSH)
        context_order(&recording->context, (Order){ kind, 0 });
    else if (recording->journal.log)
        switch_logging(recording, kind == ORDER_ON);
    flush_log(recording);
}

void recording_work(Recording *recording)
{
    if (!context_work(&recording->context))
        recording->is_broken = true;
    flush_log(recording);
    if (recording->is_broken)
        recording_order(recording, ORDER_OFF);
}

void recording_finish(Recording *recording, ProgramEnding ending)
{
    Journal *journal = &recording->journal;
    const char *path = recording->place.path;

    recording_work(recording);
    recording_order(recording, ORDER_OFF);
    context_explain_silence(&recording->context);
    context_close(&recording->context);
    if (recording->periods == 0 && recording->snapshots_asked == 0 && !recording->is_broken)
        journal_warn(journal, "logging was never turned on");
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
