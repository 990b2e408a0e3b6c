#include "record/perf/lookout.h"

#include <stdatomic.h>

#include "record/perf/fields.h"
#include "util/clock.h"
#include "util/process.h"
#include "util/ticker.h"

enum {
    /* A thread takes half a period to its grave. This many periods make that 3 % of the work. */
    PERIODS_PER_THREAD = 16,
    FEWEST_SHORT_THREADS = 3,
    MOST_PERIODS_OWED = 2000,
    MOST_PERIODS_SAVED = 1000,

    MOST_DEEP_THREADS = 8,
    GLIMPSE_BYTES = 512 << 10,
    STACK_SLOTS = 1024,
    ABOVE_OUTERMOST = 256,
};

#define GLIMPSE_INTERVAL (2500 * MICROSECOND) /* on average */
#define FORGOTTEN_AFTER (20 * MILLISECOND)

typedef struct {
    pid_t tid;
    uint64_t lowest, end;
    int64_t seen_at;
    bool has_run; /* since the last glimpse: one of a thread that stands still proves nothing new */
} DeepThread;

struct Lookout {
    Probes *probes;
    Witness *witness;
    int64_t periods_owed;
    ARRAY(DeepThread) deep;
    int64_t glimpse_at;
    _Atomic uint64_t outermost[STACK_SLOTS]; /* by tid; threads may share a slot */
};

Lookout *lookout_new(Probes *probes, Witness *witness)
{
    Lookout *lookout = xcalloc(1, sizeof *lookout);

    lookout->probes = probes;
    lookout->witness = witness;
    return lookout;
}

void lookout_free(Lookout *lookout)
{
    if (lookout)
        array_free(&lookout->deep);
    free(lookout);
}

void lookout_know_stack(Lookout *lookout, pid_t tid, uint64_t outermost)
{
    atomic_store_explicit(&lookout->outermost[tid % STACK_SLOTS], outermost, memory_order_relaxed);
}

/* No stack lies there. */
static uint64_t passed_over(pid_t tid)
{
    return ~(uint64_t)tid;
}

void lookout_pass_over(Lookout *lookout, pid_t tid)
{
    lookout_know_stack(lookout, tid, passed_over(tid));
}

/*
 * Finer samples slow the program, so they are taken only while threads come and go often beside the
 * work done. Recent work counts too: a build starts a few short processes with each long one.
 */
static void owe_periods(Lookout *lookout, int64_t periods)
{
    lookout->periods_owed =
        CLAMP(lookout->periods_owed + periods, -MOST_PERIODS_SAVED, MOST_PERIODS_OWED);
    if (lookout->periods_owed >= (int64_t)FEWEST_SHORT_THREADS * PERIODS_PER_THREAD)
        probes_refine(lookout->probes, true);
    else if (lookout->periods_owed <= 0)
        probes_refine(lookout->probes, false);
}

/* A short copy proves nothing: the kernel stops at a page that was never touched. */
static void watch_if_deep(Lookout *lookout, const SampleFields *sample)
{
    uint64_t lowest = sample->registers.value[REGISTER_SP];
    uint64_t outermost = lookout->outermost[sample->tid % STACK_SLOTS], height = outermost - lowest;
    size_t i = 0;

    if (height <= sample->stack.length || !sample->has_registers ||
        outermost == passed_over(sample->tid))
        return;
    while (i < lookout->deep.count && lookout->deep.items[i].tid != sample->tid)
        i++;
    if (i == MOST_DEEP_THREADS)
        return;
    if (i == lookout->deep.count)
        array_push(&lookout->deep, (DeepThread){ .tid = sample->tid, .lowest = lowest });

    DeepThread *thread = &lookout->deep.items[i];

    thread->end = lowest + (height < GLIMPSE_BYTES ? height + ABOVE_OUTERMOST : GLIMPSE_BYTES);
    thread->lowest = CLAMP(thread->lowest, thread->end - GLIMPSE_BYTES, lowest);
    thread->seen_at = clock_now();
    thread->has_run = true;
}

static void note_root(const KernelRecord *mapping, KernelRecords *added)
{
    Cursor body = record_body(mapping);

    take_id(&body); /* the process */

    LookoutNote note = { .tid = take_id(&body) };
    char *root = process_link(note.tid, "root");

    if (strlen(root) > 1)
        array_push(added, note_with_text(RECORD_ROOT, mapping->time - 1, note, root));
    free(root);
}

static void see(void *context, const KernelRecord *record, KernelRecords *added)
{
    Lookout *lookout = context;
    SampleFields sample;

    switch (record->header.type) {
    case PERF_RECORD_SAMPLE:
        if (!sample_fields(lookout->probes, record, &sample) || sample.probe->is_fine)
            break;
        if (sample.probe == lookout->probes->all.items)
            owe_periods(lookout, -1);
        watch_if_deep(lookout, &sample);
        break;
    case PERF_RECORD_FORK:
        owe_periods(lookout, PERIODS_PER_THREAD);
        witness_see(lookout->witness, record);
        break;
    case PERF_RECORD_COMM:
        witness_see(lookout->witness, record);
        break;
    case PERF_RECORD_MMAP2:
        note_root(record, added);
        break;
    default:
        break;
    }
}

static void glimpse(const DeepThread *thread, KernelRecords *added)
{
    LookoutNote note = { .tid = thread->tid, .address = thread->lowest };
    size_t room = thread->end - thread->lowest;
    KernelRecord *record = note_new(RECORD_GLIMPSE, clock_now(), note, room);

    record->length =
        sizeof note + process_read(note.tid, note.address, record->body + sizeof note, room);
    array_push(added, xresize(record, 1, sizeof *record + record->length));
}

static int64_t act(void *context, KernelRecords *added)
{
    Lookout *lookout = context;
    int64_t due = witness_report(lookout->witness, added), now = clock_now();

    if (now >= lookout->glimpse_at) {
        for (size_t i = lookout->deep.count; i-- > 0;) {
            DeepThread *thread = &lookout->deep.items[i];

            if (thread->has_run)
                glimpse(thread, added);
            thread->has_run = false;
            if (now - thread->seen_at > FORGOTTEN_AFTER)
                array_remove(&lookout->deep, i);
        }
        lookout->glimpse_at = now + jittered(GLIMPSE_INTERVAL);
    }
    return lookout->deep.count > 0 && (!due || lookout->glimpse_at < due) ? lookout->glimpse_at
                                                                          : due;
}

RingWatcher lookout_watcher(Lookout *lookout)
{
    return (RingWatcher){ lookout, see, act };
}
