/* Who holds the mutex that a thread waits for. Only glibc's tell. */
#ifndef PROWL_RECORD_WAITS_LOCKS_H
#define PROWL_RECORD_WAITS_LOCKS_H

#include "record/processes/tasks.h"
#include "record/waits/site.h"

typedef struct {
    char *name;
    int64_t held;
} MutexHolder;

/* Those who have held a mutex during one wait for it. All zeros is none. */
typedef struct {
    ARRAY(MutexHolder) all;
    size_t current;
    int64_t since;
} MutexHolders;

/* The mutex is `name`'s from `time` on. NULL changes nothing. */
void mutex_holders_add(MutexHolders *holders, const char *name, int64_t time);
void mutex_holders_free(MutexHolders *holders);

/* Logs a wait that is over as an event for each holder. `wait` has its times and thread. */
void locks_log_wait(Tasks *tasks, const WaitSite *site, LogEvent wait, MutexHolders *holders);

/* The holder's title, or NULL if that is no thread of the process. The caller frees it. */
char *locks_name_holder(const Tasks *tasks, const SampledProcess *process, pid_t holder);

/* Warns if the thread is one of several that wait for each other, as things stand now. */
void locks_warn_of_deadlock(const Tasks *tasks, pid_t tid);

#endif
