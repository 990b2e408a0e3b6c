/* The watch's insides, shared by the files that implement it. All is under its lock. */
#ifndef PROWL_RECORD_WAITS_WATCH_STATE_H
#define PROWL_RECORD_WAITS_WATCH_STATE_H

#include <pthread.h>

#include "record/waits/watch.h"
#include "util/hash.h"

#define REPORT_INTERVAL (250 * MILLISECOND) /* of a wait that goes on */

typedef enum {
    STATE_UNKNOWN,
    STATE_RUNNING,
    STATE_PREEMPTED,
    STATE_BLOCKED,
    STATE_GONE
} SchedulerState;

/* The scheduler's totals for one thread. */
typedef struct {
    int64_t ran, queued, turns;
} Schedule;

typedef struct {
    pid_t pid, holder;
    uint64_t address; /* 0 for none */
    int64_t read_at;
} MutexState;

typedef struct {
    ThreadKey key;
    SchedulerState state;
    int64_t began;     /* its state */
    int64_t told;      /* the time up to which there is news of that state */
    int64_t looked_at; /* at or after `began` if the wait has been seen */
    bool may_be_deeper;
    MutexState awaited; /* in the wait that was last seen */

    int schedule_file; /* or -1 */
    Schedule schedule;
    int64_t read_at;

    /* With switches: what has ended since the totals were read. */
    int64_t switched_at, unseen, preempted;
    ThreadNews ended; /* a wait that was seen, unless its length is 0 */

    int64_t unexplained; /* when polling: time that the totals do not account for yet */
} WatchedThread;

typedef struct {
    pid_t pid;
    uint64_t size;      /* when its maps were read */
    int64_t ran_at;     /* 0 unless it has run since its threads were listed */
    int64_t checked_at; /* for being alive */
} WatchedProcess;

struct Watch {
    SwitchSource source;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool has_thread, is_on, is_ending, is_polling;

    ARRAY(WatchedThread) threads;
    Map by_tid; /* 1 + an index into `threads` */
    ARRAY(WatchedProcess) processes;
    size_t open_files, next_to_look_at;

    ContextSwitches switches;
    int64_t turns, counted_since; /* tell how often threads are switched */

    NewsList news;
    size_t news_bytes;
    uint64_t serial;
    MutexState last_mutex; /* spares reading it for each of its waiters */
    char *room;            /* for a stack */
};

/* watched.c */

/* Adds it if it is new. The pointer holds until the next is added. */
WatchedThread *watched_thread(Watch *watch, ThreadKey key, int64_t now);
void forget_gone_threads(Watch *watch, int64_t now);

/* Copies the stack and the text. */
void tell(Watch *watch, const WatchedThread *thread, ThreadNews news);

/* Tells nothing of an amount of 0. */
void tell_amount(Watch *watch, const WatchedThread *thread, NewsKind kind, int64_t time,
                 int64_t amount);

/* What the totals have gained since they were last read. False if the thread has gone. */
bool read_schedule(Watch *watch, WatchedThread *thread, int64_t now, Schedule *gain);

/* The look is good until the next one. */
Seen look_at_thread(Watch *watch, WatchedThread *thread, bool deeply, Look *look);

/* For a wait that goes on: follows its mutex's holder, and reads a stack that did not fit. */
void look_again(Watch *watch, WatchedThread *thread, int64_t now);

/* switches.c */

/* False if some were lost. */
bool switches_take(Watch *watch);
void switches_look(Watch *watch);
void switches_end(Watch *watch, int64_t now);

/* polls.c */

void polls_take(Watch *watch, bool is_last);

/* census.c */

/* Finds the threads that have begun. */
void census_take(Watch *watch, int64_t now);

/* For a thread that has run: finds the processes that it started, and tells of name and code. */
void census_revisit(Watch *watch, size_t index, int64_t since);

#endif
