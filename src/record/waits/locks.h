/* Who holds the mutex that a thread waits for. Only glibc's tell. */
#ifndef PROWL_RECORD_WAITS_LOCKS_H
#define PROWL_RECORD_WAITS_LOCKS_H

#include "record/processes/tasks.h"
#include "record/waits/site.h"

/* Logs a wait that is over as an event, if its holder is known. `event` has time and thread. */
void locks_log_wait(Tasks *tasks, const WaitSite *site, LogEvent event, const char *holder);

/* The holder's title, or NULL if that is no thread of the process. The caller frees it. */
char *locks_name_holder(const Tasks *tasks, const SampledProcess *process, pid_t holder);

/* Warns if the thread is one of several that wait for each other, as things stand now. */
void locks_warn_of_deadlock(const Tasks *tasks, pid_t tid);

#endif
