#include "record/agent/threads.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/agent/calls/calls.h"
#include "util/clock.h"

enum { ENDED_BEFORE_POOLING = 100 };
#define POOL_AGE SECOND

PER_THREAD RecordedThread *this_thread;

static _Atomic(RecordedThread *) records;
static atomic_int free_records;
static _Atomic uint64_t threads_ended;

RecordedThread *threads_first(void)
{
    return records;
}

static RecordedThread *reuse_record(void)
{
    for (RecordedThread *thread = records; thread && free_records > 0; thread = thread->next) {
        ThreadState unused = THREAD_FREE;

        if (thread->state == unused &&
            atomic_compare_exchange_strong(&thread->state, &unused, THREAD_STARTING)) {
            free_records--;
            return thread;
        }
    }
    return NULL;
}

static RecordedThread *new_record(void)
{
    RecordedThread *thread = pool_take(&(Pool){ 0 }, sizeof *thread);

    if (!thread)
        return NULL;
    for (TrackKind kind = 0; kind < TRACK_KINDS; kind++)
        tree_init(&thread->tracks[kind].tree);
    thread->state = THREAD_STARTING;
    do
        thread->next = records;
    while (!atomic_compare_exchange_weak(&records, &(RecordedThread *){ thread->next }, thread));
    return thread;
}

/* True if it has a timer. */
static bool move_in(RecordedThread *thread)
{
    thread->tid = gettid();
    thread->handle = pthread_self();
    thread->name[0] = '\0';
    return sample_timer_prepare(&thread->sampling);
}

/*
 * The period is read only after the control thread can see this one, so that a switch at this
 * moment reaches it one way or the other.
 */
static void begin_running(RecordedThread *thread, bool has_timer)
{
    this_thread = thread;
    if (has_timer && current_period)
        sample_timer_start(&thread->sampling, current_period);
}

static void go_live(RecordedThread *thread, bool is_pooled)
{
    bool has_timer = move_in(thread);

    thread->id = 0;
    thread->born = clock_now();
    thread->pool = is_pooled ? POOL_TAKEN : POOL_NONE;
    thread->tenant = is_pooled ? 0 : (uint32_t)thread->tid;
    for (TrackKind kind = 0; kind < TRACK_KINDS; kind++) {
        thread->tracks[kind].handover = HANDOVER_NONE;
        thread->tracks[kind].busy = true;
    }
    thread->state = THREAD_LIVE;
    for (TrackKind kind = 0; kind < TRACK_KINDS; kind++) {
        track_restart(&thread->tracks[kind]);
        track_end(&thread->tracks[kind]);
    }
    begin_running(thread, has_timer);
}

static RecordedThread *take_vacant_record(void)
{
    for (RecordedThread *thread = records; thread; thread = thread->next) {
        PoolPlace vacant = POOL_VACANT;

        if (thread->pool != vacant)
            continue;
        thread->born = clock_now();
        if (atomic_compare_exchange_strong(&thread->pool, &vacant, POOL_TAKEN)) {
            begin_running(thread, move_in(thread));
            return thread;
        }
    }
    return NULL;
}

RecordedThread *thread_attach(void)
{
    bool is_pooled = threads_ended >= ENDED_BEFORE_POOLING;

    if (this_thread || (is_pooled && take_vacant_record()))
        return this_thread;

    RecordedThread *thread = reuse_record();
    if (!thread && !(thread = new_record()))
        return NULL;
    go_live(thread, is_pooled);
    return thread;
}

void thread_detach(void)
{
    RecordedThread *thread = this_thread;
    PoolPlace taken = POOL_TAKEN;

    if (!thread)
        return;
    this_thread = NULL;
    probe_unwind(&thread->tracks[TRACK_CALLS], UINTPTR_MAX);
    sample_timer_end(&thread->sampling, current_period);
    threads_ended++;
    if (!atomic_compare_exchange_strong(&thread->pool, &taken, POOL_VACANT))
        thread->state = THREAD_ENDED;
}

void thread_leave_pool_if_old(RecordedThread *thread)
{
    PoolPlace taken = POOL_TAKEN;

    if (thread->pool == taken && clock_now() - thread->born > POOL_AGE &&
        atomic_compare_exchange_strong(&thread->pool, &taken, POOL_NONE))
        thread->id = 0;
}

/* A reader that sees half a name finds `renamed` set again afterwards. The last byte stays 0. */
void thread_rename(RecordedThread *thread, const char *name)
{
    strncpy(thread->name, name, sizeof thread->name - 1);
    thread->renamed = true;
}

RecordedThread *thread_find(pthread_t handle)
{
    if (pthread_equal(handle, pthread_self()))
        return this_thread;
    for (RecordedThread *thread = records; thread; thread = thread->next)
        if (thread->state == THREAD_LIVE && thread->pool != POOL_VACANT &&
            pthread_equal(thread->handle, handle))
            return thread;
    return NULL;
}

/* The main thread stays listed once it has ended, but loses its link to the executable. */
bool threads_have_ended(unsigned own)
{
    enum { LINKS_WITH_MAIN_ALONE = 3 };
    struct stat tasks;
    char target;

    return readlink("/proc/self/exe", &target, 1) < 0 && errno == ENOENT &&
           stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == LINKS_WITH_MAIN_ALONE + own;
}

void thread_recycle(RecordedThread *thread)
{
    sample_timer_release(&thread->sampling);
    thread->state = THREAD_FREE;
    free_records++;
}

void threads_after_fork(void)
{
    RecordedThread *thread = this_thread;

    records = thread;
    free_records = 0;
    threads_ended = 0;
    if (thread) {
        thread->next = NULL;
        memset(&thread->tracks[TRACK_CALLS].looks, 0, sizeof thread->tracks[TRACK_CALLS].looks);
        go_live(thread, false);
    }
}
