/* What /proc tells of a process that was running before prowl came. */
#ifndef PROWL_RECORD_PERF_RUNNING_H
#define PROWL_RECORD_PERF_RUNNING_H

#include "record/perf/tasks.h"

typedef ARRAY(pid_t) TidList;

/* Empty if there is no such process. */
TidList running_threads(pid_t pid);

/* Adds the process with these threads and its code. */
bool running_adopt(Tasks *tasks, pid_t pid, const TidList *threads, Error *err);

#endif
