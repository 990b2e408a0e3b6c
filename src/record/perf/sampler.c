#include "record/perf/sampler.h"

#include <errno.h>
#include <inttypes.h>

#include "record/perf/early.h"
#include "record/perf/probes.h"
#include "record/perf/running.h"
#include "record/samples.h"
#include "symbols/unwind.h"
#include "util/clock.h"
#include "util/cursor.h"

struct PerfSampler {
    RecordContext *context;
    Journal *journal;
    Modules *modules;
    Probes probes;
    SampleTally *tallies; /* one for each probe */
    Tasks tasks;
    KernelRecords waiting;
    EarlySamples early;
    Backtrace trace;
    uint16_t period;
    uint64_t taken, lost;
    bool is_described;
};

PerfSampler *sampler_new(const Recorder *recorder, Error *err)
{
    RecordContext *context = recorder->context;
    Probes probes = { 0 };

    if (!probes_choose(&probes, context->settings, err)) {
        probes_free(&probes);
        return NULL;
    }

    PerfSampler *sampler = xcalloc(1, sizeof *sampler);

    *sampler = (PerfSampler){
        .context = context,
        .journal = context->journal,
        .modules = &context->modules,
        .probes = probes,
        .tallies = xcalloc(probes.all.count, sizeof(SampleTally)),
        .tasks = { .recorder = recorder },
    };
    for (size_t i = 0; i < probes.all.count; i++) {
        const Probe *probe = &probes.all.items[i];

        sampler->tallies[i] =
            (SampleTally){ &context->modules, context->stacks, context->journal->log,
                           .event = probe->event.is_time ? NULL : probe->name };
    }
    sampler->tallies[0].is_default = context->settings->event || probes.all.count > 1;
    return sampler;
}

static bool fail_to_open(pid_t pid, Error *err)
{
    if (errno == EACCES || errno == EPERM)
        return fail(err,
                    "may not sample process %d: that takes root, unless it is your own and "
                    "has not changed its privileges",
                    pid);
    if (errno == EINVAL)
        return fail(err,
                    "the kernel refuses to sample process %d that often: lower --rate to "
                    "kernel.perf_event_max_sample_rate",
                    pid);
    return fail_errno(err, "cannot sample process %d", pid);
}

bool sampler_follow(PerfSampler *sampler, pid_t pid, Error *err)
{
    probes_set_rate(&sampler->probes, sampler->context->rate);
    if (!probes_open(&sampler->probes, pid))
        return fail_to_open(pid, err);
    tasks_add_process(&sampler->tasks, pid, slice_of(""));
    return true;
}

bool sampler_attach(PerfSampler *sampler, pid_t pid, Error *err)
{
    TidList threads = running_threads(pid);
    bool sound = threads.count > 0 || fail(err, "there is no process %d", pid);

    probes_set_rate(&sampler->probes, sampler->context->rate);
    for (size_t i = 0; sound && i < threads.count; i++)
        if (!probes_open(&sampler->probes, threads.items[i]) && errno != ESRCH)
            sound = fail_to_open(pid, err);
    /* Only now, so that no library can be loaded unseen in between. */
    sound = sound && running_adopt(&sampler->tasks, pid, &threads, err);
    array_free(&threads);
    return sound;
}

static uint64_t take_native(Cursor *cursor, size_t size)
{
    Slice bytes = cursor_bytes(cursor, size);
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = { .wide = 0 };

    memcpy(&value, bytes.data, bytes.length);
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static uint64_t take_u64(Cursor *cursor)
{
    return take_native(cursor, sizeof(uint64_t));
}

static pid_t take_id(Cursor *cursor)
{
    return (pid_t)take_native(cursor, sizeof(uint32_t));
}

static void take_kernel_frames(PerfSampler *sampler, Cursor *body)
{
    for (uint64_t count = take_u64(body); count > 0 && !body->overrun; count--) {
        uint64_t address = take_u64(body);
        bool is_return = sampler->trace.count > 0;

        if (address < PERF_CONTEXT_MAX)
            array_push(&sampler->trace,
                       (Location){ modules_kernel(sampler->modules), address - is_return });
    }
}

static bool take_user_frames(PerfSampler *sampler, Cursor *body, const SampledProcess *process)
{
    static const uint8_t order[] = { REGISTER_ORDER };
    uint64_t abi = take_u64(body);
    Registers registers;

    if (abi == PERF_SAMPLE_REGS_ABI_NONE)
        return false;
    for (size_t i = 0; i < LENGTH(order); i++)
        registers.value[order[i]] = take_u64(body);
    take_u64(body);

    Slice stack = cursor_bytes(body, abi == PERF_SAMPLE_REGS_ABI_64 ? cursor_left(body) : 0);

    return unwind(&process->space, sampler->modules, registers, stack, &sampler->trace);
}

/* Fills the trace. False if it is incomplete. */
static bool take_frames(PerfSampler *sampler, Cursor *body, const SampledProcess *process)
{
    sampler->trace.count = 0;
    take_kernel_frames(sampler, body);

    size_t in_kernel = sampler->trace.count;
    bool whole = take_user_frames(sampler, body, process);

    /* In the midst of an exec there is no user code yet. */
    return whole || (in_kernel > 0 && sampler->trace.count == in_kernel);
}

static void take_sample(void *context, const EarlySample *early)
{
    PerfSampler *sampler = context;
    Cursor body = cursor_over(early->frames);
    TakenSample sample = early->sample;

    sample.whole = take_frames(sampler, &body, early->process);
    samples_add(early->tally, sample, &sampler->trace);
}

static void on_sample(PerfSampler *sampler, Cursor body)
{
    uint32_t number = map_get(&sampler->probes.by_id, take_u64(&body));

    take_id(&body); /* the process */

    Task *task = tasks_find(&sampler->tasks, take_id(&body));
    TakenSample sample = { .where = { .time = (int64_t)take_u64(&body), .period = sampler->period },
                           .count = 1 };

    if (!number || !task || !task->process->is_owned || !sampler->period)
        return;

    const Probe *probe = &sampler->probes.all.items[number - 1];

    sample.weight = (int64_t)(probe->every ? probe->every : take_u64(&body));
    sample.where.thread = task_log_id(&sampler->tasks, task);

    EarlySample early = { sample, &sampler->tallies[number - 1], task->process,
                          cursor_bytes(&body, cursor_left(&body)) };
    if (!early_keep(&sampler->early, early))
        take_sample(sampler, &early);
    sampler->taken++;
}

static void on_map(PerfSampler *sampler, Cursor body, bool has_build_id)
{
    MappedFile file = { .pid = take_id(&body) };
    const Task *task = tasks_find(&sampler->tasks, take_id(&body));
    Mapping where = { .start = take_u64(&body) };

    where.end = where.start + take_u64(&body);
    where.offset = take_u64(&body);

    Cursor identity = cursor_over(cursor_bytes(&body, 3 * sizeof(uint64_t)));

    if (has_build_id) {
        uint8_t length = cursor_byte(&identity);

        cursor_bytes(&identity, 3);
        file.build_id = cursor_bytes(&identity, length);
    } else {
        take_u64(&identity); /* the device */
        file.inode = take_u64(&identity);
    }
    take_u64(&body); /* protection and flags */
    file.path = cursor_string(&body);
    if (!task)
        return;
    /* An exec maps the program before anything else. */
    file.is_program = task->process->space.count == 0;
    tasks_map(&sampler->tasks, task->process, where, file);
}

static void on_name(PerfSampler *sampler, Cursor body, bool is_exec)
{
    pid_t pid = take_id(&body), tid = take_id(&body);

    if (is_exec)
        tasks_add_process(&sampler->tasks, pid, cursor_string(&body));
    else
        tasks_rename(&sampler->tasks, tid, cursor_string(&body));
}

static void on_fork_or_exit(PerfSampler *sampler, Cursor body, bool is_fork)
{
    pid_t pid = take_id(&body);

    take_id(&body); /* the parent process */

    pid_t tid = take_id(&body), parent_tid = take_id(&body);

    if (is_fork)
        tasks_fork(&sampler->tasks, parent_tid, pid, tid);
    else
        tasks_exit(&sampler->tasks, tid);
}

static void on_lost(PerfSampler *sampler, Cursor body, RingKind ring)
{
    take_u64(&body);
    if (ring == RING_SAMPLES)
        sampler->lost += take_u64(&body);
    else
        journal_warn(sampler->journal, "the program started threads or loaded code faster than "
                                       "prowl could follow, so some are missing");
}

static void on_record(PerfSampler *sampler, const KernelRecord *record)
{
    Cursor body = cursor_over((Slice){ record->body, record->length });

    switch (record->header.type) {
    case PERF_RECORD_SAMPLE:
        on_sample(sampler, body);
        break;
    case PERF_RECORD_MMAP2:
        on_map(sampler, body, record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID);
        break;
    case PERF_RECORD_COMM:
        on_name(sampler, body, record->header.misc & PERF_RECORD_MISC_COMM_EXEC);
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        on_fork_or_exit(sampler, body, record->header.type == PERF_RECORD_FORK);
        break;
    case PERF_RECORD_LOST:
        on_lost(sampler, body, record->ring);
        break;
    case PERF_RECORD_THROTTLE:
        journal_warn(sampler->journal, "the kernel held sampling back, so the counts are low: "
                                       "lower --rate or raise --every");
        break;
    default:
        break;
    }
}

static void describe(PerfSampler *sampler)
{
    const Probe *probe = &sampler->probes.all.items[0];
    const char *scope = probe->event.user_only ? ", outside the kernel only" : "";

    if (probe->event.is_time)
        journal_fact(sampler->journal, "sampling", "%s at %" PRIu64 " Hz%s", probe->name,
                     (uint64_t)SECOND / probe->every, scope);
    else if (probe->every)
        journal_fact(sampler->journal, "sampling", "one in %" PRIu64 " %s%s", probe->every,
                     probe->name, scope);
    else
        journal_fact(sampler->journal, "sampling", "%s at %" PRIu32 " Hz%s", probe->name,
                     probe->rate, scope);
}

static void note_lost(PerfSampler *sampler)
{
    journal_fact(sampler->journal, "lost samples", "%" PRIu64, sampler->lost);
}

/*
 * A record that is older than the collection has all its causes in the rings, whichever processor
 * wrote those. A newer one may not, and waits for the next time.
 */
void sampler_work(PerfSampler *sampler)
{
    KernelRecords *waiting = &sampler->waiting;
    int64_t now = clock_now();
    uint64_t lost = sampler->lost;
    size_t kept = 0;

    rings_collect(sampler->probes.rings, waiting);
    modules_read_maps(sampler->modules);
    early_release(&sampler->early, take_sample, sampler);
    for (size_t i = 0; i < waiting->count; i++) {
        KernelRecord *record = waiting->items[i];

        if (record->time >= now) {
            waiting->items[kept++] = record;
            continue;
        }
        on_record(sampler, record);
        free(record);
    }
    waiting->count = kept;
    if (lost != sampler->lost)
        note_lost(sampler);
}

void sampler_flush(PerfSampler *sampler, bool all)
{
    for (size_t i = 0; i < sampler->probes.all.count; i++)
        samples_flush(&sampler->tallies[i], all);
    if (!sampler->is_described && sampler->taken > 0)
        describe(sampler);
    sampler->is_described = sampler->taken > 0;
}

bool sampler_owes_samples(const PerfSampler *sampler)
{
    const EarlySamples *early = &sampler->early;

    return early->waiting.count && early->waiting.items[0].sample.where.period != sampler->period;
}

void sampler_set_period(PerfSampler *sampler, uint16_t period)
{
    if (period == sampler->period)
        return;
    probes_enable(&sampler->probes, false);
    sampler_work(sampler);
    sampler_flush(sampler, true);
    sampler->period = period;
    probes_enable(&sampler->probes, period != 0);
}

static void report_losses(PerfSampler *sampler)
{
    /* A ring that stays full to the end never gets to tell of its own losses. */
    uint64_t counted = probes_lost(&sampler->probes);

    sampler->lost = MAX(sampler->lost, counted);
    if (sampler->taken > 0)
        note_lost(sampler);
    if (sampler->lost > 0)
        journal_warn(sampler->journal,
                     "%" PRIu64 " of %" PRIu64 " samples were lost, since they came faster than "
                     "prowl could read them: lower --rate or raise --every",
                     sampler->lost, sampler->lost + sampler->taken);
}

void sampler_finish(PerfSampler *sampler)
{
    sampler_set_period(sampler, 0);
    sampler_work(sampler);
    sampler_flush(sampler, true);
    report_losses(sampler);
}

void sampler_free(PerfSampler *sampler)
{
    for (size_t i = 0; i < sampler->probes.all.count; i++)
        samples_free(&sampler->tallies[i]);
    free(sampler->tallies);
    probes_free(&sampler->probes);
    tasks_free(&sampler->tasks);
    for (size_t i = 0; i < sampler->waiting.count; i++)
        free(sampler->waiting.items[i]);
    array_free(&sampler->waiting);
    array_free(&sampler->early.waiting);
    array_free(&sampler->trace);
    free(sampler);
}
