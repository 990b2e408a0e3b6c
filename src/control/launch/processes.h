/* The machine's processes, from /proc. */
#ifndef PROWL_CONTROL_LAUNCH_PROCESSES_H
#define PROWL_CONTROL_LAUNCH_PROCESSES_H

#include "util/process.h"

typedef struct {
    pid_t pid;
    char *command;       /* with its arguments; may hold control characters */
    const char *runtime; /* such as .NET, or "native" */
    int64_t cpu_time;    /* nanoseconds since it started */
    int64_t resident;    /* bytes */
    bool kept;           /* under a keeper: attaching takes up its recording */
} ProcessInfo;

typedef ARRAY(ProcessInfo) ProcessList;

/* Those that this user may attach to: kept ones first, then by falling CPU time. */
ProcessList processes_list(void);
void processes_free(ProcessList *list);

/* In a run folder, a symbolic link to the channel. */
#define CHANNEL_LINK "channel"

bool run_folder_has_prowl(const char *run_folder);

/* The run folder of the keeper that a process runs under, or NULL. The caller frees it. */
char *process_keeper(pid_t pid);

/* Whether a process that was given this run folder is still alive. */
bool processes_use(const char *run_folder);

typedef ARRAY(pid_t) PidList;

/* The living descendants of `roots`, but for those `spared` and theirs. */
PidList process_descendants(const PidList *roots, const PidList *spared);

#endif
