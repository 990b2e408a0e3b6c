#include "control/supervisor/recording.h"

#include <stdarg.h>

#include "control/launch/processes.h"
#include "control/session/keys.h"
#include "util/environment.h"

#define MONO_HAS_NO_EVENTS \
    "--event, --every and --counter are for native programs; Mono is sampled on time alone"

enum {
    MOST_WARNINGS = 32,
    NOTICES_AT_ONCE = 4096,
    NATIVE_MODES = MODE_SAMPLE | MODE_CALLS | MODE_ALLOC,
};

/* Timers on CPU time fire no faster than the kernel's tick, which is commonly this. */
enum { DEFAULT_TIMER_RATE = 250 };

static bool add_warning(Recording *recording, const char *text)
{
    for (size_t i = 0; i < recording->warnings.count; i++)
        if (strcmp(recording->warnings.items[i], text) == 0)
            return false;
    if (recording->warnings.count == MOST_WARNINGS)
        return false;
    strings_add(&recording->warnings, text);
    return true;
}

static void flush_log(Recording *recording)
{
    Error trouble;

    if (log_flush(recording->log) || recording->is_broken)
        return;
    recording->is_broken = true;
    errno = log_error(recording->log);
    fail_errno(&trouble, "logging has stopped: cannot write %s", recording->place.path);
    add_warning(recording, trouble.message);
}

void recording_warn(Recording *recording, const char *format, ...)
{
    Error warning;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    if (add_warning(recording, warning.message) && recording->log) {
        log_warning(recording->log, slice_of(warning.message));
        flush_log(recording);
    }
}

bool recording_init(Recording *recording, const Session *session, const SamplerOps *ops, Error *err)
{
    *recording = (Recording){ .session = session, .ops = ops };
    return recorders_open(&recording->recorders, err);
}

static void take_sampler_notices(Recording *recording)
{
    for (char *text; (text = recording->ops->take_notice(recording->sampler)); free(text))
        recording_warn(recording, "%s", text);
}

static void finish_sampler(Recording *recording)
{
    if (!recording->sampler)
        return;
    recording->ops->stop(recording->sampler);
    take_sampler_notices(recording);
    recording->ops->finish(recording->sampler);
    recording->sampler = NULL;
}

void recording_abandon(Recording *recording)
{
    finish_sampler(recording);
    log_close(recording->log);
    recording->log = NULL;
    log_place_undo(&recording->place);
}

void recording_clear(Recording *recording)
{
    recorders_close(&recording->recorders);
    log_place_release(&recording->place);
    strings_free(&recording->warnings);
    strings_free(&recording->native_settings);
}

static void write_fact(Recording *recording, const char *key, Text *value)
{
    log_fact(recording->log, key, text_slice(value));
    value->count = 0;
}

static void write_facts(Recording *recording)
{
    const Session *session = recording->session;
    char *attached = session->attach ? process_command((pid_t)session->attach) : NULL;
    Text value = { 0 };

    text_add(&value, slice_of(attached));
    session_profiled_commands(session, &value);
    write_fact(recording, "command", &value);
    describe_modes(&value, session_modes(session));
    write_fact(recording, "modes", &value);
    if (session->rate) {
        text_format(&value, "%u Hz", session->rate);
        write_fact(recording, "rate", &value);
    }
    flush_log(recording);
    array_free(&value);
    free(attached);
}

bool recording_begin(Recording *recording, bool only_mono, Error *err)
{
    const Session *session = recording->session;

    if (only_mono && session_asks_for_events(session))
        return fail(err, MONO_HAS_NO_EVENTS);
    if (!log_place_create(&recording->place, session, err))
        return false;
    recording->log = log_open(recording->place.path);
    if (!recording->log)
        return fail_errno(err, "cannot write %s", recording->place.path);
    write_facts(recording);
    log_place_note_beginning(&recording->place);
    if (recording->place.displaced && log_error(recording->log))
        return fail(err, "cannot write %s: %s; the older log is kept", recording->place.path,
                    strerror(log_error(recording->log)));
    if (only_mono || !(session_modes(session) & NATIVE_MODES))
        return true;
    recording->sampler =
        recording->ops->start(session, recording->place.path, recording->recorders.folder, err);
    if (!recording->sampler)
        return false;
    recording->preloads =
        recording->ops->environment(recording->sampler, &recording->native_settings) &&
        !session->attach;
    return true;
}

void recording_confirm(Recording *recording)
{
    log_place_confirm(&recording->place);
    if (recording->sampler)
        take_sampler_notices(recording);
}

bool recording_follow(Recording *recording, pid_t pid, Error *err)
{
    return !recording->sampler || recording->ops->follow(recording->sampler, pid, err);
}

void recording_switch(Recording *recording, bool on)
{
    if (!recording->log || on == recording_is_on(recording) || (on && recording->is_broken))
        return;

    /* A log numbers its periods in 16 bits; any more join the last. */
    if (on && recording->periods < UINT16_MAX) {
        recording->periods++;
        recording->period_start = clock_now();
    }
    log_period(recording->log, (uint16_t)recording->periods, recording->period_start,
               on ? TIME_NONE : clock_now());
    flush_log(recording);
    recorders_set_period(&recording->recorders, on ? recording->periods : 0);
    if (recording->sampler)
        recording->ops->set_period(recording->sampler, recording->recorders.period);
}

void recording_snapshot(Recording *recording)
{
    if (!recorders_include(&recording->recorders, RECORDER_MONO))
        add_warning(recording, "a heap snapshot needs a running Mono program");
    else
        recorders_order(&recording->recorders,
                        (Order){ ORDER_SNAPSHOT, ++recording->snapshots_asked });
}

static void welcome_mono(Recording *recording, pid_t pid)
{
    if (recording->sampler)
        recording->ops->ignore(recording->sampler, pid);
    if (session_asks_for_events(recording->session))
        recording_warn(recording, MONO_HAS_NO_EVENTS);
}

/* True if there were any. */
static bool take_notices(Recording *recording)
{
    Notice notice;
    int count = 0;

    for (; count < NOTICES_AT_ONCE && recorders_receive(&recording->recorders, &notice); count++) {
        if (notice.kind == NOTICE_ANNOUNCE && notice.recorder == RECORDER_MONO)
            welcome_mono(recording, notice.pid);
        if (notice.kind == NOTICE_FAILED && recording->recorders.live.count == 0)
            recording->is_broken = true;
        if (notice.kind == NOTICE_WARNING || notice.kind == NOTICE_FAILED)
            recording_warn(recording, "%s", notice.text);
    }
    return count > 0;
}

void recording_descriptors(const Recording *recording, struct pollfd fds[RECORDING_DESCRIPTORS])
{
    int sampler = recording->sampler ? recording->ops->descriptor(recording->sampler) : -1;

    fds[RECORDING_NOTICES] =
        (struct pollfd){ .fd = recording->recorders.notices, .events = POLLIN };
    fds[RECORDING_SAMPLER] = (struct pollfd){ .fd = sampler, .events = POLLIN };
}

void recording_work(Recording *recording, bool sampler_is_ready)
{
    bool has_heard = take_notices(recording);

    /* A native recorder's data goes through the sampler, and must be logged before we answer. */
    if ((has_heard || sampler_is_ready) && recording->sampler) {
        recording->ops->work(recording->sampler);
        take_sampler_notices(recording);
    }
    if (recording->is_broken)
        recording_switch(recording, false);
}

static bool samples_from_outside(const Recording *recording)
{
    const char *outside = environment_get(&recording->native_settings, ENV_SAMPLED_OUTSIDE);

    return (session_modes(recording->session) & MODE_SAMPLE) &&
           (!recording->preloads || (outside && strcmp(outside, "1") == 0));
}

uint32_t recording_rate(const Recording *recording)
{
    if (recording->session->rate)
        return recording->session->rate;
    return recording->sampler && samples_from_outside(recording) ? recording->ops->default_rate
                                                                 : DEFAULT_TIMER_RATE;
}

bool recording_is_heard(const Recording *recording)
{
    if (recording->is_broken)
        return false;
    if (recording->expects_mono)
        return recorders_saw(&recording->recorders, RECORDER_MONO);
    return recording->recorders.kinds_seen || samples_from_outside(recording);
}

void recording_explain_silence(Recording *recording)
{
    if (recorders_saw(&recording->recorders, RECORDER_MONO))
        return;
    if (recording->expects_mono)
        recording_warn(recording, "Mono did not load prowl's recorder; run it with "
                                  "MONO_LOG_LEVEL=debug MONO_LOG_MASK=profiler to see why");
    else if (session_modes(recording->session) & ~(uint32_t)NATIVE_MODES)
        recording_warn(recording, "the modes heap and lifetime need a Mono program, and none "
                                  "loaded prowl's recorder");
}

void recording_finish(Recording *recording)
{
    take_notices(recording);
    recording_switch(recording, false);
    finish_sampler(recording);
    recording_explain_silence(recording);
    if (recording->periods == 0 && recording->snapshots_asked == 0 && !recording->is_broken)
        recording_warn(recording, "logging was never turned on");
    if (!log_place_is_intact(&recording->place))
        recording_warn(recording, "%s was deleted or moved while it was being written",
                       recording->place.path);
    else if (log_place_was_emptied(&recording->place))
        recording_warn(recording, "%s was emptied while it was being written; record it again",
                       recording->place.path);
    log_end(recording->log);
    flush_log(recording);
    log_close(recording->log);
    recording->log = NULL;
    log_place_release(&recording->place);
}
