/* The log's threads. An id is given out again as soon as its thread has ended. */
#ifndef PROWL_IMPORT_MLPD_THREADS_H
#define PROWL_IMPORT_MLPD_THREADS_H

#include "import/mlpd/batch.h"
#include "import/mlpd/tallies.h"
#include "util/hash.h"

typedef struct {
    CallStack calls;
    Tallies tallies;
    int64_t started, ended; /* TIME_NONE until the log tells */
    int64_t last_time;
    Event wait;            /* for a lock; its `kind` is EVENT_LOCK while it lasts */
    uint64_t last_address; /* where it was last sampled */
} LogThread;

typedef ARRAY(LogThread *) ThreadList;

/* Set the first two fields and zero the rest. */
typedef struct {
    Builder *builder;
    uint32_t pid;
    Map ids;                   /* to 1 + an index into `bearers` */
    ARRAY(ThreadList) bearers; /* of each id, in the order that they lived */
    const LogThread *first;    /* to start */
} Threads;

/* The newest thread with this id. These two make one if need be. */
LogThread *threads_current(Threads *threads, uint64_t id);

/* The one that bore the id at that time, for events that are written late or by other threads. */
LogThread *threads_at(Threads *threads, uint64_t id, int64_t time);

/* Takes a RECORD_THREAD. */
void threads_change(Threads *threads, const Record *record);

/* Notes that a thread was alive, so that calls left open last until then. */
void threads_note_time(Threads *threads, uint64_t id, int64_t time);

/* Whether the program's first thread was never seen to end. */
bool threads_were_cut_off(const Threads *threads);

/* Ends the calls still open, adds the threads' starts and ends as events, and frees the table. */
void threads_finish(Threads *threads);

#endif
