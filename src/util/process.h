/* What /proc tells of one process. One that has gone, or is hidden, gives empty answers. */
#ifndef PROWL_UTIL_PROCESS_H
#define PROWL_UTIL_PROCESS_H

#include <sys/types.h>

#include "util/text.h"

typedef struct {
    pid_t pid, parent;
    int64_t cpu_time; /* nanoseconds */
    int64_t resident; /* bytes */
    int64_t age;      /* nanoseconds since it started */
} ProcessVitals;

/* False unless it is alive; a zombie is not. */
bool process_vitals(pid_t pid, ProcessVitals *vitals);
bool process_is_alive(pid_t pid);

/* The id that it knows itself by, in its own pid namespace. */
pid_t process_inner_id(pid_t pid);

/* The caller frees the rest. */

Text process_file(pid_t pid, const char *name);
StringList process_arguments(pid_t pid);

/* The path of its executable, as it sees it. */
char *process_program(pid_t pid);

/* From the environment that it started with; NULL if that lacks it. */
char *process_variable(pid_t pid, const char *name);

#endif
