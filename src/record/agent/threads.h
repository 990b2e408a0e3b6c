/*
 * The program's threads. No lock guards them, since a runtime may suspend a thread anywhere. A
 * record is never freed: once its thread has ended it serves a later one, trees and all.
 */
#ifndef PROWL_RECORD_AGENT_THREADS_H
#define PROWL_RECORD_AGENT_THREADS_H

#include <pthread.h>

#include "record/agent/timer.h"
#include "record/agent/track.h"

/* One for each place that may interrupt another. */
typedef enum { TRACK_CALLS, TRACK_SAMPLES, TRACK_ALLOCATIONS, TRACK_EVENTS, TRACK_KINDS } TrackKind;

typedef enum { THREAD_FREE, THREAD_STARTING, THREAD_LIVE, THREAD_ENDED } ThreadState;

/*
 * Once many threads have come and gone, a new one is pooled until it has lived a while: it is
 * logged as POOLED_THREADS, and takes over a record that such a thread has left, with its batches.
 */
typedef enum { POOL_NONE, POOL_TAKEN, POOL_VACANT } PoolPlace;

typedef struct RecordedThread {
    Track tracks[TRACK_KINDS];
    struct RecordedThread *next;
    _Atomic(ThreadState) state;
    pid_t tid;
    pthread_t handle;
    _Atomic(PoolPlace) pool;
    _Atomic int64_t born;
    uint32_t tenant; /* tells apart the threads that the record has served; 0 for pooled ones */
    SampleTimer sampling;
    char name[64];
    atomic_bool renamed;

    void *own;    /* the recorder's; it stays with the record */
    uint32_t id;  /* the recorder's, for the control thread; 0 for a new thread */
    bool leaving; /* the control thread's: it had ended before this harvest */
} RecordedThread;

/* NULL for a thread that is not attached. */
extern PER_THREAD RecordedThread *this_thread INTERNAL;

/* Sets this_thread, even before agent_start. NULL if memory has run out. */
RecordedThread *thread_attach(void);

/* Ends the calling thread's open calls, and its part in the recording. */
void thread_detach(void);

/* Any thread may name any other. */
void thread_rename(RecordedThread *thread, const char *name);

/* NULL if it is not attached. */
RecordedThread *thread_find(pthread_t handle);

/* All records, in whatever state, linked by `next`. */
RecordedThread *threads_first(void);

/*
 * Whether only the recorder's `own` threads are left. They must not keep alive a program whose main
 * thread has called pthread_exit.
 */
bool threads_have_ended(unsigned own);

/* For the control thread, before it writes a thread's data. */
void thread_leave_pool_if_old(RecordedThread *thread);

/* For the control thread, once an ended thread's data is written. */
void thread_recycle(RecordedThread *thread);

/* In the child of a fork: keeps only the calling thread, and of that only its open calls. */
void threads_after_fork(void);

#endif
