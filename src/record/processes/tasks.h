/* The processes and threads being sampled, as the kernel reports them. */
#ifndef PROWL_RECORD_PROCESSES_TASKS_H
#define PROWL_RECORD_PROCESSES_TASKS_H

#include "record/naming/code_map.h"

#include "record/processes/thread_name.h"

typedef struct {
    pid_t pid;
    char name[TASK_NAME_BYTES];
    size_t users; /* its threads, and samples that wait */
    size_t ended_threads;
    LogId pool; /* stands for its young threads, once many have ended */
    char *root; /* NULL unless it has called chroot */
    AddressSpace space;
    bool is_owned;  /* no other recorder samples it; settled at each exec, and passed on to forks */
    bool has_waits; /* to be recorded; likewise */
    char *program;  /* NULL until it is mapped */
} SampledProcess;

typedef struct {
    pid_t tid;
    char name[TASK_NAME_BYTES];
    SampledProcess *process;
    LogId id;        /* 0 until it has a sample of its own */
    int64_t born_at; /* 0 if that was before the recording */

    uint32_t samples, fine_samples;
    Backtrace last_whole;
} Task;

/* All zeros but for the recorder is empty. */
typedef struct {
    const Recorder *recorder;
    Map by_tid;      /* 1 + an index into `all` */
    ARRAY(Task) all; /* one without a process is vacant */
    ARRAY(size_t) vacant;
} Tasks;

void tasks_free(Tasks *tasks);
void sampled_process_release(SampledProcess *process);

/* NULL if it is not known. The pointer holds until the next thread is added. */
Task *tasks_find(const Tasks *tasks, pid_t tid);

/* A process of which nothing is known yet, with its first thread. */
SampledProcess *tasks_add_process(Tasks *tasks, pid_t pid, Slice name);
void tasks_add_thread(Tasks *tasks, SampledProcess *process, pid_t tid, Slice name);

void tasks_fork(Tasks *tasks, pid_t parent_tid, pid_t pid, pid_t tid, int64_t time);
void tasks_rename(Tasks *tasks, pid_t tid, Slice name);
void tasks_exit(Tasks *tasks, pid_t tid);

/* False if other recorders sample them all. */
bool tasks_may_be_owned(const Tasks *tasks);

/* As code_map_add. */
void tasks_map(Tasks *tasks, SampledProcess *process, Mapping where, MappedFile file);

/* The thread to log a sample of that time under. */
LogId task_log_id(Tasks *tasks, Task *task, int64_t time);

#endif
