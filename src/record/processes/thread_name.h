/* What the kernel calls a thread. A process goes by the name of its first. */
#ifndef PROWL_RECORD_PROCESSES_THREAD_NAME_H
#define PROWL_RECORD_PROCESSES_THREAD_NAME_H

#include <sys/types.h>

enum { TASK_NAME_BYTES = 16 };

typedef struct {
    char text[TASK_NAME_BYTES];
} ThreadName;

/* Empty for a thread that has gone. */
ThreadName thread_name(pid_t tid);

#endif
