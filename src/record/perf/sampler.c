#include "record/perf/sampler.h"

#include <errno.h>
#include <inttypes.h>

#include "record/perf/probes.h"
#include "record/perf/running.h"
#include "record/samples.h"
#include "symbols/unwind.h"
#include "util/clock.h"
#include "util/cursor.h"

struct Sampler {
    Journal *journal;
    Modules *modules;
    Stacks *stacks;
    Probes probes;
    Tally *tallies; /* one for each probe */
    Tasks tasks;
    KernelRecords waiting;
    Trace trace;
    uint16_t period;
    pid_t ignoring;
    uint64_t taken, lost;
};

Sampler *sampler_new(const NativeOptions *options, Modules *modules, Stacks *stacks, Error *err)
{
    Probes probes = { 0 };

    if (!probes_choose(&probes, options, err)) {
        probes_free(&probes);
        return NULL;
    }

    Sampler *sampler = xcalloc(1, sizeof *sampler);

    *sampler = (Sampler){
        .journal = modules->journal,
        .modules = modules,
        .stacks = stacks,
        .probes = probes,
        .tallies = xcalloc(probes.all.count, sizeof(Tally)),
        .tasks = { .modules = modules },
    };
    for (size_t i = 0; i < probes.all.count; i++)
        if (!probes.all.items[i].event.is_time)
            sampler->tallies[i].event = probes.all.items[i].name;
    sampler->tallies[0].is_default = options->event || options->counters.count > 0;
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

bool sampler_follow(Sampler *sampler, pid_t pid, Error *err)
{
    if (!probes_open(&sampler->probes, pid))
        return fail_to_open(pid, err);
    tasks_add_process(&sampler->tasks, pid, slice_of(""))->ignored = true;
    return true;
}

bool sampler_attach(Sampler *sampler, pid_t pid, Error *err)
{
    ThreadList threads = running_threads(pid);
    bool sound = threads.count > 0 || fail(err, "there is no process %d", pid);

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

static void take_kernel_frames(Sampler *sampler, Cursor *body)
{
    for (uint64_t count = take_u64(body); count > 0 && !body->overrun; count--) {
        uint64_t address = take_u64(body);
        bool is_return = sampler->trace.count > 0;

        if (address < PERF_CONTEXT_MAX)
            array_push(&sampler->trace,
                       (Location){ modules_kernel(sampler->modules), address - is_return });
    }
}

static bool take_user_frames(Sampler *sampler, Cursor *body, const Process *process)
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

static LogId take_stack(Sampler *sampler, Cursor *body, const Process *process)
{
    sampler->trace.count = 0;
    take_kernel_frames(sampler, body);

    size_t in_kernel = sampler->trace.count;
    bool whole = take_user_frames(sampler, body, process);

    /* In the midst of an exec there is no user code yet. */
    return stacks_of(sampler->stacks, &sampler->trace,
                     whole || (in_kernel > 0 && sampler->trace.count == in_kernel));
}

static void on_sample(Sampler *sampler, Cursor body)
{
    uint32_t number = map_get(&sampler->probes.by_id, take_u64(&body));
    pid_t pid = take_id(&body);
    Task *task = tasks_find(&sampler->tasks, take_id(&body));
    LogSample where = { .time = (int64_t)take_u64(&body), .period = sampler->period };

    if (!number || !task || task->process->ignored || pid == sampler->ignoring || !where.period)
        return;

    const Probe *probe = &sampler->probes.all.items[number - 1];
    uint64_t events = probe->every ? probe->every : take_u64(&body);

    where.thread = task_log_id(&sampler->tasks, task);
    where.stack = take_stack(sampler, &body, task->process);
    tally_add(&sampler->tallies[number - 1], where, 1, (int64_t)events);
    sampler->taken++;
}

static void on_map(Sampler *sampler, Cursor body, bool has_build_id)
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

static void on_name(Sampler *sampler, Cursor body, bool is_exec)
{
    pid_t pid = take_id(&body), tid = take_id(&body);

    if (is_exec)
        tasks_add_process(&sampler->tasks, pid, cursor_string(&body));
    else
        tasks_rename(&sampler->tasks, tid, cursor_string(&body));
}

static void on_fork_or_exit(Sampler *sampler, Cursor body, bool is_fork)
{
    pid_t pid = take_id(&body);

    take_id(&body); /* the parent process */

    pid_t tid = take_id(&body), parent_tid = take_id(&body);

    if (is_fork)
        tasks_fork(&sampler->tasks, parent_tid, pid, tid);
    else
        tasks_exit(&sampler->tasks, tid);
}

static void on_lost(Sampler *sampler, Cursor body, RingKind ring)
{
    take_u64(&body);
    if (ring == RING_SAMPLES)
        sampler->lost += take_u64(&body);
    else
        journal_warn(sampler->journal, "the program started threads or loaded code faster than "
                                       "prowl could follow, so some are missing");
}

static void on_record(Sampler *sampler, const KernelRecord *record)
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

static void describe(Sampler *sampler)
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

static void note_lost(Sampler *sampler)
{
    journal_fact(sampler->journal, "lost samples", "%" PRIu64, sampler->lost);
}

void sampler_work(Sampler *sampler, int64_t time)
{
    KernelRecords *waiting = &sampler->waiting;
    uint64_t taken = sampler->taken, lost = sampler->lost;
    size_t kept = 0;

    rings_collect(sampler->probes.rings, waiting);
    for (size_t i = 0; i < waiting->count; i++) {
        KernelRecord *record = waiting->items[i];

        if (record->time >= time) {
            waiting->items[kept++] = record;
            continue;
        }
        on_record(sampler, record);
        free(record);
    }
    waiting->count = kept;
    for (size_t i = 0; i < sampler->probes.all.count; i++)
        tally_flush(&sampler->tallies[i], sampler->journal->log);
    if (taken == 0 && sampler->taken > 0)
        describe(sampler);
    if (lost != sampler->lost)
        note_lost(sampler);
}

void sampler_set_period(Sampler *sampler, uint16_t period)
{
    if (period == sampler->period)
        return;
    probes_enable(&sampler->probes, false);
    sampler_work(sampler, clock_now());
    sampler->period = period;
    probes_enable(&sampler->probes, period != 0);
}

void sampler_ignore(Sampler *sampler, pid_t pid)
{
    /* Its exec may still be among the waiting records, and must not undo this. */
    sampler->ignoring = pid;
    sampler_work(sampler, clock_now());
    sampler->ignoring = 0;

    const Task *task = tasks_find(&sampler->tasks, pid);

    if (task)
        task->process->ignored = true;
}

static void report_losses(Sampler *sampler)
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

void sampler_finish(Sampler *sampler)
{
    if (!sampler)
        return;
    probes_enable(&sampler->probes, false);
    sampler_work(sampler, INT64_MAX);
    report_losses(sampler);
    for (size_t i = 0; i < sampler->probes.all.count; i++)
        tally_free(&sampler->tallies[i]);
    free(sampler->tallies);
    probes_free(&sampler->probes);
    tasks_free(&sampler->tasks);
    array_free(&sampler->waiting);
    array_free(&sampler->trace);
    free(sampler);
}
