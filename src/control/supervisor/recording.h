/* One log and all that feeds it: the recorders inside the programs and the sampler outside. */
#ifndef PROWL_CONTROL_SUPERVISOR_RECORDING_H
#define PROWL_CONTROL_SUPERVISOR_RECORDING_H

#include <poll.h>

#include "control/sampler.h"
#include "control/session/log_place.h"
#include "log/writer.h"
#include "record/agents.h"
#include "record/launch.h"

enum { RECORDING_NOTICES, RECORDING_SAMPLER, RECORDING_DESCRIPTORS };

typedef struct {
    const Session *session;
    const SamplerOps *ops;
    Recorders recorders;
    StringList warnings; /* for the user, each once */

    LogPlace place;
    LogWriter *log;                  /* between begin and finish */
    struct NativeRecording *sampler; /* the same, if a mode needs one */
    StringList native_settings;      /* for the preloaded recorder */
    bool preloads, expects_mono;

    uint32_t periods; /* begun so far */
    int64_t period_start;
    uint32_t snapshots_asked;
    bool is_broken; /* the log cannot be written */
} Recording;

/* Makes the run folder. Clear the recording whatever the result. */
bool recording_init(Recording *recording, const Session *session, const SamplerOps *ops,
                    Error *err);
void recording_clear(Recording *recording);

/*
 * Creates the log. Then either confirm, once a program has started, or abandon it. If all that is
 * profiled is known to run on Mono, nothing is set up for native code.
 */
bool recording_begin(Recording *recording, bool only_mono, Error *err);
void recording_confirm(Recording *recording);
void recording_abandon(Recording *recording);

/* Completes the log, and warns of what should have been recorded and was not. */
void recording_finish(Recording *recording);

/* Adds to `environment` what makes the program load the recorders. */
bool recording_offer(Recording *recording, const Program *program, StringList *environment,
                     Error *err);

/* Samples a process that is held before its exec, or the one attached to. */
bool recording_follow(Recording *recording, pid_t pid, Error *err);

void recording_switch(Recording *recording, bool on);
void recording_snapshot(Recording *recording);

/* Call recording_work when one of these is ready. */
void recording_descriptors(const Recording *recording, struct pollfd fds[RECORDING_DESCRIPTORS]);
void recording_work(Recording *recording, bool sampler_is_ready);

/* One for the whole log, since the samples of all its processes are added up. */
uint32_t recording_rate(const Recording *recording);

/* Whether anything is there to log. */
bool recording_is_heard(const Recording *recording);

/* Warns if a recorder that the modes need has not announced itself. */
void recording_explain_silence(Recording *recording);

void recording_warn(Recording *recording, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool recording_is_on(const Recording *recording)
{
    return recording->recorders.period != 0;
}

#endif
