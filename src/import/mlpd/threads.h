/* The log's threads. An id is given out again as soon as its thread has ended. */
#ifndef PROWL_IMPORT_MLPD_THREADS_H
#define PROWL_IMPORT_MLPD_THREADS_H

#include "import/mlpd/batch.h"
#include "util/hash.h"

typedef struct {
    ThreadId id;
    int64_t started, ended; /* TIME_NONE until the log tells */
    Event wait;             /* for a lock; its `kind` is EVENT_LOCK while it lasts */
    uint64_t last_address;  /* where it was last sampled */
} MlpdThread;

typedef ARRAY(MlpdThread *) ThreadList;

/* Set the first two fields and zero the rest. */
typedef struct {
    Builder *builder;
    uint32_t pid;
    Map ids;                   /* to 1 + an index into `bearers` */
    ARRAY(ThreadList) bearers; /* of each id, in the order that they lived */
    const MlpdThread *first;   /* to start */
} Threads;

/* The newest thread with this id. These two make one if need be. */
MlpdThread *threads_current(Threads *threads, uint64_t id);

/* The one that bore the id at that time, for events that are written late or by other threads. */
MlpdThread *threads_at(Threads *threads, uint64_t id, int64_t time);

/* Takes a RECORD_THREAD. */
void threads_change(Threads *threads, const MlpdRecord *record);

/* Whether the program's first thread was never seen to end. */
bool threads_were_cut_off(const Threads *threads);

/* Adds the threads' starts and ends as events, and frees the table. */
void threads_finish(Threads *threads);

#endif
