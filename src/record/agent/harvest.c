#include "record/agent/harvest.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/agent/calls/looks.h"
#include "record/agent/channel.h"
#include "record/agent/ticks.h"

/* How long to wait for a thread that has lost its core inside a probe. */
#define PATIENCE SECOND

static HarvestHooks recorder_hooks;
static bool has_overflowed;
static uint32_t generation; /* of the keys that can be named */
static LIST(ContextNode *) undefined;

static bool membarrier(int command)
{
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

/* After a fork the ids that the nodes hold are the parent's, hence the new generation. */
void harvest_prepare(HarvestHooks hooks)
{
    recorder_hooks = hooks;
    undefined.items = NULL;
    undefined.size = 0;
    bins_start_afresh();
    looks_start_afresh();
    generation = ++current_generation;
    tracks_need_fences = !membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

uint32_t harvest_id(ContextNode *node)
{
    undefined.count = 0;
    for (ContextNode *at = node; at->parent && at->generation != generation; at = at->parent)
        if (!list_push(&undefined, at))
            return 0;
    while (undefined.count) {
        ContextNode *at = undefined.items[--undefined.count];

        if (at->key.kind == KEY_OVERFLOW && !has_overflowed) {
            has_overflowed = true;
            channel_notify(
                NOTICE_WARNING, 0,
                "there were over five million distinct stacks, so later ones count as "
                "[incomplete stack] and their functions' figures are too low; --only, or "
                "a shorter period, makes fewer");
        }
        at->id = recorder_hooks.define(at->parent->id, at->key);
        at->generation = generation;
    }
    return node->id;
}

static void scale_timing(Timing *timing, double length)
{
    /* Further digits are noise, and would be a sixth of the log. */
    float squares = (float)(timing->squares * length * length);

    *timing =
        (Timing){ timing->count, ticks_scaled(timing->sum, length),
                  ticks_scaled(timing->min, length), ticks_scaled(timing->max, length), squares };
}

static void ticks_to_time(Track *track)
{
    TrackBatch *batch = &track->handed;
    double length = ticks_length();

    looks_settle(track, length);
    for (size_t i = 0; i < batch->tallies.count; i++) {
        NodeTally *tally = &batch->tallies.items[i];

        tally->self = ticks_scaled(tally->self, length);
        scale_timing(&tally->timing, length);
    }
    for (size_t i = 0; i < batch->slow.parts.count; i++) {
        SlowPart *part = &batch->slow.parts.items[i];

        part->self = ticks_scaled(part->self > 0 ? part->self : 0, length);
        scale_timing(&part->timing, length);
    }
    bins_prepare(&batch->bins, batch->tallies.count, length);
    slow_sift(&batch->slow, batch->period, length);
}

Bins harvest_bins(const TrackBatch *batch, const NodeTally *tally)
{
    return bins_of_tally(&batch->bins, (size_t)(tally - batch->tallies.items), tally->bin_array,
                         &tally->timing);
}

/* True if the track had handed a batch over. One that is older than its keys is dropped. */
static bool write_handed(RecordedThread *thread, TrackKind kind)
{
    Track *track = &thread->tracks[kind];
    TrackBatch *batch = &track->handed;

    if (track->handover != HANDOVER_DONE)
        return false;
    if (batch->generation >= generation &&
        (batch->tallies.count || batch->notes.count || batch->untimed)) {
        if (kind == TRACK_CALLS)
            ticks_to_time(track);
        recorder_hooks.write(thread, kind, batch);
    }
    track->looks.count = 0;
    bins_clear(&batch->bins); /* or that may fall to the program's thread */
    track->handover = HANDOVER_NONE;
    return true;
}

static bool is_recorded(const RecordedThread *thread)
{
    return thread->state >= THREAD_LIVE;
}

static void ask_thread(RecordedThread *thread)
{
    thread->leaving = thread->state == THREAD_ENDED;
    thread_leave_pool_if_old(thread);
    for (TrackKind kind = 0; kind < TRACK_KINDS; kind++) {
        Track *track = &thread->tracks[kind];

        write_handed(thread, kind);
        track->awaited = track->handover == HANDOVER_NONE;
        if (track->awaited)
            track->handover = HANDOVER_ASKED;
    }
}

/* False while a handover is outstanding that is worth waiting for. */
static bool collect_thread(RecordedThread *thread)
{
    bool complete = true;

    for (TrackKind kind = 0; kind < TRACK_KINDS; kind++) {
        Track *track = &thread->tracks[kind];

        if (track->handover == HANDOVER_ASKED && !track->busy)
            track_hand_over(track);
        complete &= !track->awaited || track->handover < HANDOVER_ASKED;
    }
    return complete;
}

static void collect_all(void)
{
    int64_t deadline = clock_now() + PATIENCE;

    for (;;) {
        bool complete = true;

        for (RecordedThread *thread = threads_first(); thread; thread = thread->next)
            complete &= !is_recorded(thread) || collect_thread(thread);
        if (complete || clock_now() > deadline)
            return;
        nanosleep(&(struct timespec){ .tv_nsec = 100 * MICROSECOND }, NULL);
    }
}

static void write_thread(RecordedThread *thread)
{
    for (TrackKind kind = 0; kind < TRACK_KINDS; kind++)
        thread->leaving &= write_handed(thread, kind);
    if (thread->leaving) {
        thread->leaving = false;
        thread_recycle(thread);
    }
}

void harvest(uint16_t period)
{
    slow_begin_period(period);

    bool switching = !atomic_exchange(&current_period, period) != !period;

    for (RecordedThread *thread = threads_first(); thread; thread = thread->next) {
        if (switching && thread->state == THREAD_LIVE && thread->pool != POOL_VACANT)
            sample_timer_switch(&thread->sampling, period != 0);
        if (is_recorded(thread))
            ask_thread(thread);
    }
    /* From here on a thread either is seen to be busy, or sees that it has been asked. */
    if (tracks_need_fences || membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
        collect_all();
    else
        tracks_need_fences = true;
    for (RecordedThread *thread = threads_first(); thread; thread = thread->next)
        if (is_recorded(thread))
            write_thread(thread);
}

void harvest_and_forget(void)
{
    current_generation++;
    harvest(current_period);
    generation = current_generation;
}
