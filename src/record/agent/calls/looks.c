#include "record/agent/calls/looks.h"

#include "record/agent/calls/calls.h"
#include "record/agent/threads.h"
#include "util/memory.h"

#define INTERVAL (200 * MICROSECOND)
#define INTERVAL_FOR_EACH_THREAD (2 * MICROSECOND)
#define IDLE_INTERVAL (2 * MILLISECOND)

/* So many looks in a row must find nothing untimed before they become rarer. */
enum { LOOKS_UNTIL_IDLE = 5000 };

typedef struct {
    TableKey node;
    double looks, crossings; /* between a brief call and its caller, either way */
    double brief_calls;
} Share;

/* What a function's looks hold of the probes' cost. One stack alone has too few to take it from. */
typedef struct {
    TableKey function;
    double owed, seen; /* in ticks */
    double kept;       /* the part of this batch's looks that is its own */
} Debt;

/* An estimate that is too high must not swallow what the function does later. */
enum { MOST_LOOKS_OWED = 4 };

/* The doubt about each brief call, as a standard deviation. */
enum { UNSEEN_NANOSECONDS = 5 };

static HashTable shares, debts;

/* A fork may have caught the tables as they moved. */
void looks_start_afresh(void)
{
    shares = (HashTable){ .entry_size = sizeof(Share) };
    debts = (HashTable){ .entry_size = sizeof(Debt) };
}

int64_t looks_take(void)
{
    static uint32_t in_vain = LOOKS_UNTIL_IDLE;
    int64_t interval = 0;

    in_vain += in_vain < LOOKS_UNTIL_IDLE;
    for (RecordedThread *thread = threads_first(); thread; thread = thread->next) {
        Track *track = &thread->tracks[TRACK_CALLS];
        ContextNode *node = atomic_load_explicit(&track->running, memory_order_relaxed);

        interval += INTERVAL_FOR_EACH_THREAD;
        if (thread->state != THREAD_LIVE || !track->is_untimed)
            continue;
        in_vain = 0;
        (void)list_push(&track->looks, node);
    }
    return MAX(interval, in_vain < LOOKS_UNTIL_IDLE ? INTERVAL : IDLE_INTERVAL);
}

static Share *share_of(const ContextNode *node)
{
    static Share ignored;
    Share *share =
        node && node->parent ? table_enter(&shares, (TableKey){ .first = (uintptr_t)node }) : NULL;

    return share ? share : &ignored;
}

/* Each stretch holds a little of the probes at its ends. So does the time around a brief call. */
static void take_out_crossings(TrackBatch *batch, double tick_length)
{
    int64_t each = (int64_t)(probe_costs.timed / tick_length);

    for (size_t i = 0; i < batch->tallies.count; i++) {
        NodeTally *tally = &batch->tallies.items[i];

        tally->self = MAX(tally->self - tally->stretches * each, 0);
        if (tally->brief_calls) {
            share_of(tally->node)->crossings += (double)tally->brief_calls;
            share_of(tally->node)->brief_calls += (double)tally->brief_calls;
            share_of(tally->node->parent)->crossings += (double)tally->brief_calls;
        }
    }
}

static ContextNode *node_of(const Share *share)
{
    return (ContextNode *)(uintptr_t)share->node.first;
}

static Debt *debt_of(const Share *share)
{
    static Debt ignored;
    Debt *debt = table_enter(&debts, (TableKey){ 1, node_of(share)->key.subject });

    return debt ? debt : &ignored;
}

static void add_estimate(TrackBatch *batch, const Share *share, double weight, double tick_length)
{
    Debt *debt = debt_of(share);
    double look = weight * tick_length;

    if (debt->seen > 0) {
        debt->kept = MAX(1 - debt->owed / debt->seen, 0);
        debt->owed = MAX(debt->owed - debt->seen, 0);
        debt->seen = 0;
    }
    debt->owed = MIN(debt->owed, MOST_LOOKS_OWED * weight);

    /* One that was never seen may still have taken some of a look. */
    double unseen = MIN(share->brief_calls * UNSEEN_NANOSECONDS, look);
    /* Further digits are noise, which would not compress. */
    float variance = (float)MAX(share->looks * look * look, unseen * unseen);
    NodeTally tally = { .node = node_of(share),
                        .self = (int64_t)(share->looks * weight * debt->kept),
                        .self_variance = variance };

    (void)list_push(&batch->tallies, tally);
}

void looks_settle(Track *track, double tick_length)
{
    TrackBatch *batch = &track->handed;
    double weight = (double)batch->untimed / (double)MAX(track->looks.count, 1);
    const Share *share;

    table_empty(&shares);
    take_out_crossings(batch, tick_length);
    if (batch->untimed == 0)
        return;
    for (size_t i = 0; i < track->looks.count; i++)
        share_of(track->looks.items[i])->looks++;
    if (track->looks.count == 0)
        share_of(batch->last_brief)->looks++;
    for (size_t i = 0; i < shares.capacity; i++) {
        if ((share = table_slot(&shares, i))) {
            debt_of(share)->owed += share->crossings * probe_costs.brief / tick_length;
            debt_of(share)->seen += share->looks * weight;
        }
    }
    for (size_t i = 0; i < shares.capacity; i++)
        if ((share = table_slot(&shares, i)) && (share->looks > 0 || share->brief_calls > 0))
            add_estimate(batch, share, weight, tick_length);
}
