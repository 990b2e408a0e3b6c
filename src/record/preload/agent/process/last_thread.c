#include "record/preload/agent/process/last_thread.h"

#include <sys/prctl.h>

#include "record/agent/control.h"

#define WATCH_INTERVAL (20 * MILLISECOND)

/* Besides the watcher there is the control thread, unless it has left. */
static bool program_has_threads(void)
{
    return !threads_have_ended(1) && !(threads_have_ended(2) && agent_has_thread());
}

/* The last thread calls exit, which needs the program's descriptors to flush its output. */
static void *exit_after_last_thread(void *unused)
{
    (void)unused;
    prctl(PR_SET_NAME, AGENT_THREAD_NAME);
    while (program_has_threads())
        nanosleep(&(struct timespec){ .tv_nsec = WATCH_INTERVAL }, NULL);
    exit(EXIT_SUCCESS);
}

void last_thread_watch(void)
{
    sigset_t all;
    pthread_t watcher;

    if (gettid() != getpid())
        return;
    if (access("/proc/self/task", F_OK) != 0) {
        agent_depart("a program's first thread has ended where there is no /proc, so its calls and "
                     "allocations are no longer recorded");
        return;
    }
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_create(&watcher, NULL, exit_after_last_thread, NULL);
}
