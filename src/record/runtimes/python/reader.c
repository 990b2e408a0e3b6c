#include "record/runtimes/python/reader.h"

#include <stdatomic.h>

#include "util/clock.h"
#include "util/process.h"
#include "util/search.h"
#include "util/thread.h"
#include "util/ticker.h"

#define MEMORY_SPAN (5 * SECOND)
#define FURTHEST_READING (250 * MILLISECOND)
#define FURTHEST_BEFORE_FIRST (10 * MILLISECOND)
#define PAUSE_WHILE_IDLE (5 * MILLISECOND)

/* Reading may take the program's own processor, so it slows down to use a tenth at most. */
enum { REST_PER_WORK = 9 };

/* Readings in a row that found the same. */
typedef struct {
    int64_t first, last;
    uint32_t call;
    bool is_running;
} Stay;

typedef struct {
    pid_t inner_id, tid;
    uint64_t schedule; /* a hash of the times that the kernel keeps for it */
    ARRAY(Stay) stays;
} ThreadTrail;

typedef struct {
    PythonMemory memory;
    bool is_fork; /* an older Python leaves its parent's id in the thread that forked */
    ARRAY(ThreadTrail) trails;
    int64_t seen_at;
} Followed;

struct PythonReader {
    pthread_mutex_t lock;
    pthread_t thread;
    bool has_thread;
    atomic_bool must_end;
    _Atomic int64_t interval;
    ARRAY(Followed) processes;
    PythonFrames frames;
    PythonThreads threads;
};

static void followed_free(Followed *process)
{
    for (size_t i = 0; i < process->trails.count; i++)
        array_free(&process->trails.items[i].stays);
    array_free(&process->trails);
}

static Followed *find_process(const PythonReader *reader, pid_t pid)
{
    for (size_t i = 0; i < reader->processes.count; i++)
        if (reader->processes.items[i].memory.pid == pid)
            return &reader->processes.items[i];
    return NULL;
}

static ThreadTrail *trail_of(Followed *process, pid_t inner_id)
{
    for (size_t i = 0; i < process->trails.count; i++)
        if (process->trails.items[i].inner_id == inner_id)
            return &process->trails.items[i];

    pid_t pid = process->memory.pid, tid = thread_outer_id(pid, inner_id);

    array_push(&process->trails,
               (ThreadTrail){ .inner_id = inner_id, .tid = !tid && process->is_fork ? pid : tid });
    return array_last(&process->trails);
}

static Text thread_file(pid_t tid, const char *name)
{
    char path[64];

    snprintf(path, sizeof path, "task/%d/%s", tid, name);
    return process_file(tid, path);
}

static bool is_running(pid_t tid)
{
    Text status = thread_file(tid, "stat");
    Slice line = text_slice(&status);
    bool found = slice_starts(slice_tail(line, slice_find_last(line, ')')), ") R");

    array_free(&status);
    return found;
}

/* Whether it has had no processor since it was last found waiting. */
static bool still_waits(ThreadTrail *trail)
{
    if (!trail->stays.count || array_last(&trail->stays)->is_running) {
        trail->schedule = 0;
        return false;
    }

    Text times = thread_file(trail->tid, "schedstat");
    uint64_t before = trail->schedule;
    bool is_kept = times.count && times.items[0] != '0';

    trail->schedule = hash_slice(text_slice(&times));
    array_free(&times);
    return is_kept && before == trail->schedule;
}

static void read_thread(PythonReader *reader, Followed *process, PythonThread thread)
{
    ThreadTrail *trail = trail_of(process, thread.inner_id);
    int64_t now = clock_now();

    if (!trail->tid)
        return;
    if (still_waits(trail)) {
        array_last(&trail->stays)->last = now;
        return;
    }

    Stay stay = { now, now, .is_running = is_running(trail->tid) };
    Stay *last = trail->stays.count ? array_last(&trail->stays) : NULL;

    if (!python_stack(&reader->frames, &process->memory, thread, &stay.call) || !stay.call)
        return;
    if (last && last->call == stay.call && last->is_running == stay.is_running)
        last->last = now;
    else
        array_push(&trail->stays, stay);
}

static bool ends_before(const void *stay, const void *time)
{
    return ((const Stay *)stay)->last < *(const int64_t *)time;
}

static void forget_before(Followed *process, int64_t time)
{
    for (size_t i = process->trails.count; i-- > 0;) {
        ThreadTrail *trail = &process->trails.items[i];
        size_t old = array_count_before(&trail->stays, &time, ends_before);

        if (old == trail->stays.count) {
            array_free(&trail->stays);
            array_remove(&process->trails, i);
        } else {
            trail->stays.count -= old;
            memmove(trail->stays.items, trail->stays.items + old,
                    trail->stays.count * sizeof(Stay));
        }
    }
}

static void read_all(PythonReader *reader)
{
    for (size_t i = reader->processes.count; i-- > 0;) {
        Followed *process = &reader->processes.items[i];
        int64_t now = clock_now();

        python_threads(&process->memory, &reader->threads);
        for (size_t k = 0; k < reader->threads.count; k++)
            read_thread(reader, process, reader->threads.items[k]);
        if (now - process->seen_at < SECOND)
            continue;
        process->seen_at = now;
        forget_before(process, now - MEMORY_SPAN);
        if (!process->trails.count && !process_is_alive(process->memory.pid)) {
            followed_free(process);
            array_remove(&reader->processes, i);
        }
    }
}

/*
 * On a busy machine an ordinary thread gets its turn when the program makes a system call, and
 * would find it there too often. Short turns, which need no rights, let it cut in as well.
 */
static void wake_on_time(void)
{
    if (pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){ 1 }) != 0)
        thread_ask_for_short_turns();
}

static void *keep_reading(void *context)
{
    PythonReader *reader = context;

    wake_on_time();
    while (!reader->must_end) {
        int64_t interval = reader->interval, began = clock_read(CLOCK_THREAD_CPUTIME_ID);

        pthread_mutex_lock(&reader->lock);
        bool is_idle = !interval || !reader->processes.count;

        if (!is_idle)
            read_all(reader);
        pthread_mutex_unlock(&reader->lock);

        int64_t rest = (clock_read(CLOCK_THREAD_CPUTIME_ID) - began) * REST_PER_WORK;
        struct timespec pause =
            timespec_of(is_idle ? PAUSE_WHILE_IDLE : jittered(MAX(interval, rest)));

        nanosleep(&pause, NULL);
    }
    return NULL;
}

PythonReader *python_reader_new(void)
{
    PythonReader *reader = xcalloc(1, sizeof *reader);

    pthread_mutex_init(&reader->lock, NULL);
    return reader;
}

void python_reader_free(PythonReader *reader)
{
    reader->must_end = true;
    if (reader->has_thread)
        pthread_join(reader->thread, NULL);
    for (size_t i = 0; i < reader->processes.count; i++)
        followed_free(&reader->processes.items[i]);
    array_free(&reader->processes);
    array_free(&reader->threads);
    python_frames_free(&reader->frames);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

/* After an exec, the earlier program's trails still serve its last samples. */
static void follow(PythonReader *reader, Followed process)
{
    Followed *known = find_process(reader, process.memory.pid);

    if (known)
        known->memory = process.memory;
    else
        array_push(&reader->processes, process);
}

void python_reader_add(PythonReader *reader, const PythonMemory *memory)
{
    pthread_mutex_lock(&reader->lock);
    follow(reader, (Followed){ .memory = *memory });
    pthread_mutex_unlock(&reader->lock);
    if (!reader->has_thread)
        reader->has_thread = start_quiet_thread(&reader->thread, keep_reading, reader);
}

void python_reader_fork(PythonReader *reader, pid_t parent, pid_t child)
{
    pthread_mutex_lock(&reader->lock);

    const Followed *origin = find_process(reader, parent);

    if (origin)
        follow(reader, (Followed){ { child, origin->memory.runtime, origin->memory.layout },
                                   .is_fork = true });
    pthread_mutex_unlock(&reader->lock);
}

void python_reader_set_interval(PythonReader *reader, int64_t interval)
{
    reader->interval = interval;
}

static int64_t distance(const Stay *stay, int64_t time)
{
    return MAX(stay->first - time, time - stay->last);
}

/* The nearest reading in the same state: a sample must not get the stack of a wait beside it. */
static PythonSighting search_trail(const ThreadTrail *trail, ThreadMoment moment)
{
    const Stay *stays = trail->stays.items, *best = NULL;
    size_t count = trail->stays.count;
    size_t next = array_count_before(&trail->stays, &moment.time, ends_before), before = next;

    while (before > 0 && stays[before - 1].is_running != moment.is_running)
        before--;
    while (next < count && stays[next].is_running != moment.is_running)
        next++;
    if (before > 0)
        best = &stays[before - 1];
    if (next < count &&
        (!best || distance(&stays[next], moment.time) < distance(best, moment.time)))
        best = &stays[next];
    if (!best || distance(best, moment.time) >
                     (moment.time < stays->first ? FURTHEST_BEFORE_FIRST : FURTHEST_READING))
        return (PythonSighting){ 0 };

    bool lasts = best == &stays[count - 1] && best->first < best->last;

    return (PythonSighting){ best->call,
                             best->first <= moment.time && (lasts || moment.time <= best->last) };
}

PythonSighting python_reader_find(PythonReader *reader, ThreadMoment moment)
{
    PythonSighting sighting = { 0 };

    pthread_mutex_lock(&reader->lock);

    const Followed *process = find_process(reader, moment.pid);

    for (size_t i = 0; process && !sighting.call && i < process->trails.count; i++)
        if (process->trails.items[i].tid == moment.tid)
            sighting = search_trail(&process->trails.items[i], moment);
    pthread_mutex_unlock(&reader->lock);
    return sighting;
}

PythonCall python_reader_call(PythonReader *reader, uint32_t call)
{
    pthread_mutex_lock(&reader->lock);

    PythonCall found = reader->frames.calls.items[call - 1];

    pthread_mutex_unlock(&reader->lock);
    return found;
}

PythonCode python_reader_code(PythonReader *reader, uint32_t code)
{
    pthread_mutex_lock(&reader->lock);

    PythonCode found = reader->frames.codes.items[code - 1];

    pthread_mutex_unlock(&reader->lock);
    return found;
}
