/* The agent's life: from the library's constructor to the process's exit. */
#include "record/agent/calls/calls.h"
#include "record/agent/channel.h"
#include "record/preload/agent/alloc/allocations.h"
#include "record/preload/agent/alloc/ledger.h"
#include "record/preload/agent/calls/patch_modules.h"
#include "record/preload/agent/calls/symbols.h"
#include "record/preload/agent/preload.h"
#include "record/preload/agent/process/children.h"
#include "record/preload/agent/process/last_flush.h"
#include "record/preload/agent/process/last_thread.h"
#include "record/preload/agent/timer.h"
#include "record/preload/names.h"
#include "record/preload/seccomp_level.h"
#include "record/spool/agent/outbox.h"
#include "record/spool/agent/tallies.h"

/* Fitted so that calls of a few nanoseconds get their sampled share. */
#define THUNK_COSTS ((ProbeCosts){ .timed = 0.4, .brief = 0.15 })

static SpoolMoment last_flush;

static int on_open(bool has_own_descriptors)
{
    refuse_thread();
    tallies_restart();
    last_flush = (SpoolMoment){ clock_now(), channel_period() };
    if (is_active(MODE_ALLOC) && !ledger_open())
        return ENOMEM;
    return outbox_open(PRELOAD_RECORDER, has_own_descriptors, symbols_offer);
}

/* How the live blocks have changed since the last flush. */
static void send_ledger(void)
{
    size_t count = 0;
    const SpoolHeap *changes = is_active(MODE_ALLOC) ? ledger_changes(&count) : NULL;

    if (count > 0)
        outbox_put(SPOOL_MOMENT, &last_flush, sizeof last_flush);
    for (size_t i = 0; i < count; i++)
        outbox_put(SPOOL_HEAP, &changes[i], sizeof changes[i]);
    last_flush = (SpoolMoment){ clock_now(), current_period };
}

static void on_batch(RecordedThread *thread, TrackKind kind, const TrackBatch *batch)
{
    tallies_write(thread, kind, batch);
    if (kind == TRACK_ALLOCATIONS)
        ledger_place_sites(thread, batch);
}

static int on_flush(void)
{
    if (is_active(MODE_SAMPLE))
        timer_check();
    children_check();
    send_ledger();
    return outbox_flush();
}

static void on_keep_modes(Modes modes)
{
    active_modes &= modes;
}

static void on_new_wish(void)
{
    outbox_survey_code();
    outbox_forget_code(); /* the next flush may meet a library that is not loaded yet */
}

static void on_close(void)
{
    active_modes = 0;
    outbox_close();
}

/* Unlike a destructor, it runs after those of the program's libraries. */
static void stop(int status, void *unused)
{
    (void)status, (void)unused;
    agent_finish();
}

__attribute__((constructor)) static void start(void)
{
    static AgentHooks hooks = {
        .recorder = PRELOAD_RECORDER,
        .follows_forks = true,
        .has_own_descriptors = true,
        .destination = OUTBOX_DESTINATION,
        .harvest = { tallies_define, on_batch },
        .open = on_open,
        .flush = on_flush,
        .keep_modes = on_keep_modes,
        .offer_functions = on_new_wish,
        .forget = outbox_forget_code,
        .close = on_close,
    };
    int programs_errno = errno;

    if (agent_configure() &&
        prepare_adoption((AdoptionHooks){ native_thread_furnish, last_thread_watch })) {
        Modes modes = (Modes)protocol_number(ENV_PRELOAD_MODES);

        if (seccomp_level() > protocol_number(ENV_SECCOMP_LEVEL))
            modes = 0;
        children_prepare();
        if (modes & MODE_SAMPLE)
            hooks.sample_signal = timer_install();
        if (modes & MODE_CALLS)
            probes_calibrate(THUNK_COSTS);
        active_modes = modes;
        if (!modes || !adopt_thread() || !agent_start(&hooks))
            active_modes = 0;
        if (active_modes)
            last_flush_install();
        if (is_active(MODE_CALLS))
            patches_install();
        if (is_active(MODE_ALLOC))
            allocations_check();
        (void)at_quick_exit(agent_finish);
        (void)on_exit(stop, NULL);
    }
    errno = programs_errno;
}
