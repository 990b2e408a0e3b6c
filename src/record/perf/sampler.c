#include "record/perf/sampler.h"

#include <errno.h>
#include <inttypes.h>

#include "record/perf/intake.h"
#include "record/perf/switches.h"
#include "record/processes/running.h"
#include "symbols/perf_records.h"
#include "util/clock.h"

PerfSampler *sampler_new(const Recorder *recorder, Error *err)
{
    RecordContext *context = recorder->context;
    PerfSampler *sampler = xcalloc(1, sizeof *sampler);
    Probes *probes = &sampler->probes;

    *sampler = (PerfSampler){
        .context = context,
        .journal = context->journal,
        .modules = &context->modules,
        .probes.may_refine = true,
        .lookout = lookout_new(probes, &sampler->witness),
        .witness = witness_new(context->settings->keep_arguments),
        .tasks = { .recorder = recorder },
    };
    if (!probes_choose(probes, context->settings, lookout_watcher(sampler->lookout), err)) {
        sampler_free(sampler);
        return NULL;
    }
    for (size_t i = 0; i < probes->all.count; i++) {
        const Probe *probe = &probes->all.items[i];

        array_push(&sampler->tallies,
                   (SampleTally){ &context->modules, context->stacks, context->journal->log,
                                  .event = probe->event.is_time ? NULL : probe->name });
    }
    sampler->tallies.items[0].is_default = context->settings->event || probes->all.count > 1;
    if (!probes->all.items[0].event.is_time)
        return sampler;

    SwitchSource source = switch_source(probes);

    sampler->waits = waits_new(&sampler->tasks, &source, err);
    if (sampler->waits)
        return sampler;
    sampler_free(sampler);
    return NULL;
}

static void watch_for_waits(PerfSampler *sampler, pid_t tid)
{
    const Task *task = tasks_find(&sampler->tasks, tid);

    if (sampler->waits && task)
        waits_add_thread(sampler->waits, task);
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

/* Of a process that runs already. */
static void adopt_life(PerfSampler *sampler, pid_t pid, size_t threads)
{
    const Task *task = tasks_find(&sampler->tasks, pid);
    ProcessVitals vitals;

    if (!task || !process_vitals(pid, &vitals))
        return;
    family_adopt(&sampler->family, pid, clock_now() - vitals.age, slice_of(task->name), threads);
    rings_lock(sampler->probes.rings);
    witness_await_command(&sampler->witness, pid, clock_now());
    witness_await_status(&sampler->witness, pid);
    rings_unlock(sampler->probes.rings);
}

bool sampler_follow(PerfSampler *sampler, pid_t pid, Error *err)
{
    probes_set_rate(&sampler->probes, sampler->context->rate);
    if (!probes_open(&sampler->probes, pid))
        return fail_to_open(pid, err);
    tasks_add_process(&sampler->tasks, pid, slice_of(""));
    family_adopt(&sampler->family, pid, TIME_NONE, slice_of(""), 1);
    rings_lock(sampler->probes.rings);
    witness_await_status(&sampler->witness, pid);
    rings_unlock(sampler->probes.rings);
    return true;
}

bool sampler_attach(PerfSampler *sampler, pid_t pid, Error *err)
{
    TidList threads = process_threads(pid);
    bool sound = threads.count > 0 || fail(err, "there is no process %d", pid);

    probes_set_rate(&sampler->probes, sampler->context->rate);
    for (size_t i = 0; sound && i < threads.count; i++)
        if (!probes_open(&sampler->probes, threads.items[i]) && errno != ESRCH)
            sound = fail_to_open(pid, err);
    /* Only now, so that no library can be loaded unseen in between. */
    sound = sound && running_adopt(&sampler->tasks, pid, &threads, err);
    for (size_t i = 0; sound && i < threads.count; i++)
        watch_for_waits(sampler, threads.items[i]);
    if (sound)
        adopt_life(sampler, pid, threads.count);
    array_free(&threads);
    return sound;
}

static void on_note(PerfSampler *sampler, const KernelRecord *record)
{
    LookoutNote note;
    Slice rest = { record->body + sizeof note, record->length - sizeof note };

    memcpy(&note, record->body, sizeof note);

    const Task *task = tasks_find(&sampler->tasks, note.tid);

    if (record->header.type == RECORD_GLIMPSE) {
        deep_add_glimpse(&sampler->deep, note.tid, record->time, (StackCopy){ note.address, rest });
    } else if (record->header.type == RECORD_COMMAND) {
        family_set_command(&sampler->family, note.tid, rest.data);
    } else if (record->header.type == RECORD_STATUS) {
        family_set_status(&sampler->family, note.tid, note.status);
    } else if (task) {
        free(task->process->root);
        task->process->root = xstrdup(rest.data);
    }
}

static void on_map(PerfSampler *sampler, MappingRecord mapped)
{
    const Task *task = tasks_find(&sampler->tasks, mapped.tid);

    if (!task)
        return;
    /* An exec maps the program before anything else. */
    mapped.file.is_program = task->process->space.count == 0;
    tasks_map(&sampler->tasks, task->process, mapped.where, mapped.file);
}

static void on_name(PerfSampler *sampler, Cursor body, int64_t time, bool is_exec)
{
    pid_t pid = take_id(&body), tid = take_id(&body);
    Slice name = cursor_string(&body);

    if (!is_exec) {
        tasks_rename(&sampler->tasks, tid, name);
        return;
    }
    deep_end_thread(&sampler->deep, pid);
    lookout_know_stack(sampler->lookout, pid, 0);
    tasks_add_process(&sampler->tasks, pid, name);
    family_exec(&sampler->family, pid, name, time);
}

static void on_fork_or_exit(PerfSampler *sampler, Cursor body, int64_t time, bool is_fork)
{
    pid_t pid = take_id(&body), parent = take_id(&body);
    pid_t tid = take_id(&body), parent_tid = take_id(&body);

    deep_end_thread(&sampler->deep, tid);
    if (is_fork) {
        tasks_fork(&sampler->tasks, parent_tid, pid, tid, time);
        family_fork(&sampler->family, pid == tid ? parent : pid, pid, time);
    } else {
        tasks_exit(&sampler->tasks, tid);
        family_end_thread(&sampler->family, pid, time);
    }
    watch_for_waits(sampler, tid);
}

static void on_lost(PerfSampler *sampler, Cursor body, RingKind ring)
{
    cursor_u64(&body);
    if (ring == RING_SAMPLES)
        sampler->lost += cursor_u64(&body);
    else
        journal_warn(sampler->journal, "the program started threads or loaded code faster than "
                                       "prowl could follow, so some are missing");
}

static void on_record(PerfSampler *sampler, const KernelRecord *record)
{
    Cursor body = record_body(record);

    switch (record->header.type) {
    case PERF_RECORD_SAMPLE:
        intake_sample(sampler, record);
        break;
    case RECORD_GLIMPSE:
    case RECORD_ROOT:
    case RECORD_COMMAND:
    case RECORD_STATUS:
        on_note(sampler, record);
        break;
    case PERF_RECORD_MMAP2:
        on_map(sampler, parse_mapping_record(body, PERF_RECORD_MMAP2, record->header.misc));
        break;
    case PERF_RECORD_COMM:
        on_name(sampler, body, record->time, record->header.misc & PERF_RECORD_MISC_COMM_EXEC);
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        on_fork_or_exit(sampler, body, record->time, record->header.type == PERF_RECORD_FORK);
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

/* A ring that stays full never gets to tell of its losses, and counts a fine sample as a whole. */
static uint64_t note_lost(PerfSampler *sampler)
{
    uint64_t lost = sampler->lost;

    probes_count_lost(&sampler->probes, &lost);
    journal_fact(sampler->journal, "lost samples", "%" PRIu64, lost);
    return lost;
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

    rings_lock(sampler->probes.rings);
    witness_report(&sampler->witness, waiting);
    rings_unlock(sampler->probes.rings);
    rings_collect(sampler->probes.rings, waiting);
    if (sampler->waits)
        waits_collect(sampler->waits);
    modules_read_maps(sampler->modules);
    early_release(&sampler->early, intake_unwind, sampler);
    for (size_t i = 0; i < waiting->count; i++) {
        KernelRecord *record = waiting->items[i];

        if (record->time >= now) {
            waiting->items[kept++] = record;
            continue;
        }
        if (sampler->waits)
            waits_advance(sampler->waits, record->time);
        on_record(sampler, record);
        free(record);
    }
    waiting->count = kept;
    if (sampler->waits)
        waits_advance(sampler->waits, now);
    deep_advance(&sampler->deep, now);
    probes_allow_fine(&sampler->probes, tasks_may_be_owned(&sampler->tasks));
    if (lost != sampler->lost)
        note_lost(sampler);
}

void sampler_flush(PerfSampler *sampler, bool all)
{
    if (all)
        deep_finish(&sampler->deep);
    for (size_t i = 0; i < sampler->tallies.count; i++)
        samples_flush(&sampler->tallies.items[i], all);
    if (sampler->waits)
        waits_flush(sampler->waits, all);
    family_flush(&sampler->family, sampler->journal->log, clock_now());
    if (!sampler->is_described && sampler->taken > 0)
        describe(sampler);
    sampler->is_described = sampler->taken > 0;
    if (!sampler->is_fine_described && sampler->taken_finely > 0)
        journal_fact(sampler->journal, "new threads", "sampled at %" PRIu64 " Hz while many start",
                     (uint64_t)SECOND / array_last(&sampler->probes.all)->every);
    sampler->is_fine_described = sampler->taken_finely > 0;
}

bool sampler_owes_samples(const PerfSampler *sampler)
{
    const EarlySamples *early = &sampler->early;

    return (early->waiting.count &&
            early->waiting.items[0].sample.where.period != sampler->period) ||
           (sampler->waits && waits_are_owed(sampler->waits));
}

void sampler_set_period(PerfSampler *sampler, uint16_t period)
{
    if (period == sampler->period)
        return;
    probes_enable(&sampler->probes, false);
    if (sampler->waits)
        waits_set_period(sampler->waits, 0);
    sampler_work(sampler);
    sampler_flush(sampler, true);
    sampler->period = period;
    family_set_logging(&sampler->family, period != 0);
    probes_enable(&sampler->probes, period != 0);
    if (sampler->waits)
        waits_set_period(sampler->waits, period);
}

/* The summary always has their number. Up to the root of all, chance moves the figures as much. */
static void report_losses(PerfSampler *sampler)
{
    uint64_t lost = sampler->taken > 0 ? note_lost(sampler) : 0;

    if (lost > 0 && lost > sampler->taken / lost)
        journal_warn(sampler->journal,
                     "%" PRIu64 " of %" PRIu64 " samples were lost, since they came faster than "
                     "prowl could read them: lower --rate or raise --every",
                     lost, lost + sampler->taken);
}

void sampler_finish(PerfSampler *sampler)
{
    sampler_set_period(sampler, 0);
    sampler_work(sampler);
    sampler_flush(sampler, true);
    if (sampler->waits)
        waits_finish(sampler->waits);
    report_losses(sampler);
}

void sampler_free(PerfSampler *sampler)
{
    waits_free(sampler->waits);
    deep_finish(&sampler->deep);
    for (size_t i = 0; i < sampler->tallies.count; i++)
        samples_free(&sampler->tallies.items[i]);
    array_free(&sampler->tallies);
    probes_free(&sampler->probes);
    lookout_free(sampler->lookout);
    tasks_free(&sampler->tasks);
    witness_free(&sampler->witness);
    family_free(&sampler->family);
    for (size_t i = 0; i < sampler->waiting.count; i++)
        free(sampler->waiting.items[i]);
    array_free(&sampler->waiting);
    array_free(&sampler->early.waiting);
    array_free(&sampler->trace);
    free(sampler);
}
