#include "record/perf/native.h"

#include <sys/timerfd.h>

#include "record/agent/protocol.h"
#include "record/perf/events.h"
#include "record/perf/sampler.h"
#include "record/preload/spool.h"

#define TICK (125 * MILLISECOND)

/* Lets the processors' rings catch up with each other, and a Mono recorder announce itself. */
#define SETTLING_TIME (100 * MILLISECOND)

struct NativeRecording {
    Journal journal;
    Modules modules;
    Stacks *stacks;
    Sampler *sampler;
    Spool *spool;
    int timer;
    bool attaching, wants_calls, has_logged, has_target, saw_mono;
    char *timer_reason; /* why the preloaded timer samples, until that has been said */
};

static bool may_fall_back(const NativeOptions *options)
{
    return !options->attaching && options->counters.count == 0 && options->every == 0 &&
           (!options->event || event_is_time(options->event));
}

static bool start_sampling(NativeRecording *recording, const NativeOptions *options, Error *err)
{
    if (options->wall_clock)
        return may_fall_back(options) ||
               fail(err, "--wall-clock cannot go with attaching, --event, --every or --counter");
    recording->sampler = sampler_new(options, &recording->modules, recording->stacks, err);
    if (!recording->sampler && may_fall_back(options))
        recording->timer_reason = xstrdup(err->message);
    return recording->sampler || recording->timer_reason;
}

static bool start(NativeRecording *recording, const NativeOptions *options, Error *err)
{
    const struct itimerspec ticks = { { 0, TICK }, { 0, TICK } };

    recording->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (recording->timer < 0 || timerfd_settime(recording->timer, 0, &ticks, NULL) != 0)
        return fail_errno(err, "cannot make a timer");
    if (options->attaching && (options->calls || options->alloc))
        return fail(err, "a running program can only be sampled: start it with `prowl run` to "
                         "record calls or allocations");
    recording->journal.log = log_open(options->log_path);
    if (!recording->journal.log)
        return fail_errno(err, "%s", options->log_path);
    recording->stacks = stacks_new(&recording->modules);
    if (options->sample && !start_sampling(recording, options, err))
        return false;
    if (!options->calls && !options->alloc && (recording->sampler || !options->sample))
        return true;
    recording->spool = spool_new(options->run_folder, &recording->modules, recording->stacks, err);
    return recording->spool != NULL;
}

NativeRecording *native_new(const NativeOptions *options, Error *err)
{
    NativeRecording *recording = xcalloc(1, sizeof *recording);

    recording->modules.journal = &recording->journal;
    recording->attaching = options->attaching;
    recording->wants_calls = options->calls;
    if (start(recording, options, err))
        return recording;
    native_finish(recording);
    return NULL;
}

/* None of this concerns a Mono program, whose own recorder does the work. */
static void explain_gaps(NativeRecording *recording)
{
    Journal *journal = &recording->journal;

    if (!recording->spool || !recording->has_target || !recording->has_logged ||
        recording->saw_mono)
        return;
    if (spool_process_count(recording->spool) == 0)
        journal_warn(journal, "the program did not load prowl's recorder, as static and setuid "
                              "ones cannot: only sampling with perf events covers those");
    else if (recording->wants_calls && !spool_has_calls(recording->spool))
        journal_warn(journal, "no calls were recorded: build the program with "
                              "-finstrument-functions, or check --only");
}

/* Said late, since a Mono program has no use for the timer. */
static void announce_timer(NativeRecording *recording)
{
    if (!recording->timer_reason || recording->saw_mono)
        return;
    journal_fact(&recording->journal, "sampling", "cpu-time, by a timer inside the program");
    journal_warn(&recording->journal,
                 "%s; using a timer inside the program, which cannot see into the kernel or "
                 "static programs",
                 recording->timer_reason);
    free(recording->timer_reason);
    recording->timer_reason = NULL;
}

void native_stop(NativeRecording *recording)
{
    if (recording->spool) {
        spool_work(recording->spool);
        announce_timer(recording);
    }
    explain_gaps(recording);
    sampler_finish(recording->sampler);
    spool_free(recording->spool);
    recording->sampler = NULL;
    recording->spool = NULL;
}

void native_finish(NativeRecording *recording)
{
    if (!recording)
        return;
    native_stop(recording);
    stacks_free(recording->stacks);
    modules_free(&recording->modules);
    journal_free(&recording->journal);
    if (recording->timer >= 0)
        close(recording->timer);
    free(recording->timer_reason);
    free(recording);
}

bool native_environment(const NativeRecording *recording, StringList *settings)
{
    if (!recording->spool)
        return false;
    strings_add(settings, recording->sampler ? ENV_SAMPLED_OUTSIDE "=1" : ENV_SAMPLED_OUTSIDE "=0");
    return true;
}

bool native_follow(NativeRecording *recording, pid_t pid, Error *err)
{
    Sampler *sampler = recording->sampler;
    bool followed = !sampler || (recording->attaching ? sampler_attach(sampler, pid, err)
                                                      : sampler_follow(sampler, pid, err));

    recording->has_target |= followed;
    return followed;
}

static void flush(NativeRecording *recording)
{
    LogWriter *log = recording->journal.log;

    if (!log_flush(log))
        journal_warn(&recording->journal, "cannot write to the log: %s", strerror(log_error(log)));
}

void native_set_period(NativeRecording *recording, uint32_t period)
{
    recording->has_logged |= period != 0;
    if (recording->sampler)
        sampler_set_period(recording->sampler, (uint16_t)MIN(period, UINT16_MAX));
    flush(recording);
}

void native_ignore(NativeRecording *recording, pid_t pid)
{
    recording->saw_mono = true;
    if (recording->sampler)
        sampler_ignore(recording->sampler, pid);
}

int native_descriptor(const NativeRecording *recording)
{
    return recording->timer;
}

void native_work(NativeRecording *recording)
{
    uint64_t ticks;

    while (read(recording->timer, &ticks, sizeof ticks) > 0)
        continue;
    if (recording->sampler)
        sampler_work(recording->sampler, clock_now() - SETTLING_TIME);
    if (recording->spool)
        spool_work(recording->spool);
    if (recording->spool && spool_has_samples(recording->spool))
        announce_timer(recording);
    flush(recording);
}

char *native_take_notice(NativeRecording *recording)
{
    Journal *journal = &recording->journal;

    return journal->told < journal->notices.count ? xstrdup(journal->notices.items[journal->told++])
                                                  : NULL;
}
