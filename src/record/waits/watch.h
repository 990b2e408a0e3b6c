/*
 * A thread of prowl's that follows when the program's threads run and wait, and looks at each wait.
 * Naming can hold prowl's first thread up for a second, in which waits come and go.
 *
 * Durations come from the kernel's records of context switches. Without those, or when they come
 * so fast that they slow the program, they come from polling the scheduler's totals.
 */
#ifndef PROWL_RECORD_WAITS_WATCH_H
#define PROWL_RECORD_WAITS_WATCH_H

#include "record/waits/look.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/memory.h"

#define LOOK_INTERVAL (10 * MILLISECOND) /* on average */

typedef struct {
    int64_t time;
    pid_t pid, tid;
    enum { SWITCH_IN, SWITCH_BLOCKED, SWITCH_PREEMPTED } kind;
} ContextSwitch;

typedef ARRAY(ContextSwitch) ContextSwitches;

typedef struct {
    void *context;
    void (*enable)(void *context, bool on);
    /* Appends what is new, in any order. False if some were lost. */
    bool (*take)(void *context, ContextSwitches *switches);
} SwitchSource;

typedef enum {
    NEWS_LOOK,      /* where the thread waits now */
    NEWS_HOLDER,    /* the mutex that it waits for has passed to `look.holder` */
    NEWS_WAIT,      /* it waited there, for `amount` up to `time` */
    NEWS_UNSEEN,    /* it waited elsewhere */
    NEWS_WOKEN,     /* a wait had ended, and it had no processor yet */
    NEWS_PREEMPTED, /* it lost its processor while it worked */
    NEWS_RAN,       /* only from polling */
    NEWS_GONE,

    /* Only without a SwitchSource, where nothing else tells of these. */
    NEWS_NAME, /* `text` is the thread's; it may be a new one */
    NEWS_MAPS, /* `text` is the path of the process's program, a NUL, and its maps */
} NewsKind;

typedef struct {
    NewsKind kind;
    pid_t pid, tid;
    int64_t time, amount;
    int64_t length; /* of the whole wait so far */
    int64_t queued; /* lies between the amount and `time` */
    bool is_over;
    uint64_t serial;
    Look look;
    Slice text;
} ThreadNews;

typedef ARRAY(ThreadNews) NewsList;

typedef struct {
    pid_t pid, tid;
} ThreadKey;

typedef struct Watch Watch;

/* `source` may be NULL; it then finds new threads and processes itself. It starts switched off. */
Watch *watch_new(const SwitchSource *source, Error *err);
void watch_free(Watch *watch);

void watch_start(Watch *watch);

/* Ends the waits that are open, and forgets the threads. */
void watch_stop(Watch *watch);

/* While it is on. A thread that it knows already is left alone. */
void watch_add(Watch *watch, ThreadKey thread);

/* Adds the news up to now, and sorts all by time. Give each to news_free in the end. */
void watch_collect(Watch *watch, NewsList *news);
void news_free(ThreadNews *news);

#endif
