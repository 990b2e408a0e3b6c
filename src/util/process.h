/* What /proc tells of one process. One that has gone, or is hidden, gives empty answers. */
#ifndef PROWL_UTIL_PROCESS_H
#define PROWL_UTIL_PROCESS_H

#include <sys/types.h>

#include "util/text.h"

typedef struct {
    pid_t pid, parent;
    int64_t cpu_time;    /* nanoseconds */
    int64_t reaped_time; /* that of the children that it has waited for */
    int64_t resident;    /* bytes */
    int64_t age;         /* nanoseconds since it started */
} ProcessVitals;

/* False unless it is alive; a zombie is not. */
bool process_vitals(pid_t pid, ProcessVitals *vitals);
bool process_is_alive(pid_t pid);

/* The id that it knows itself by, in its own pid namespace. */
pid_t process_inner_id(pid_t pid);

/* Its pid, unless that thread has ended first: /proc then tells of it only by the others'. */
pid_t process_live_thread(pid_t pid);

/* A file of its folder, for reading; -1 on failure. */
int process_open(pid_t pid, const char *name);

/* Copies a thread's memory, as far as it is mapped and may be read. Returns the length. */
size_t process_read(pid_t tid, uint64_t address, void *to, size_t length);

/* The reverse of process_inner_id, given the inode of that namespace. 0 if it has gone. */
pid_t process_outer_id(uint64_t pid_space, pid_t inner);
pid_t thread_outer_id(pid_t pid, pid_t inner);

/* Without the kernel's mark on a file that has been removed or replaced, as by an upgrade. */
Slice former_path(Slice path);

/* The caller frees the rest. */

typedef ARRAY(pid_t) TidList;

TidList process_threads(pid_t pid);

/* Where a link of its folder leads. */
char *process_link(pid_t pid, const char *name);

Text process_file(pid_t pid, const char *name);
StringList process_arguments(pid_t pid);

/* The path of its executable, as it sees it. */
char *process_program(pid_t pid);

/* From the environment that it started with; NULL if that lacks it. */
char *process_variable(pid_t pid, const char *name);

#endif
