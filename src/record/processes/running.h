/* What /proc tells of a process that was running before prowl came. */
#ifndef PROWL_RECORD_PROCESSES_RUNNING_H
#define PROWL_RECORD_PROCESSES_RUNNING_H

#include "record/processes/tasks.h"
#include "util/process.h"

/* Adds the process with these threads and its code. */
bool running_adopt(Tasks *tasks, pid_t pid, const TidList *threads, Error *err);

/* Adds the code that a copy of /proc/PID/maps lists. */
void running_map(Tasks *tasks, SampledProcess *process, Slice program, Slice maps);

#endif
