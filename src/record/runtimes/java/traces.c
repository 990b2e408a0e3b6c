#include "record/runtimes/java/traces.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/leftovers.h"
#include "record/runtimes/java/attach.h"
#include "record/runtimes/java/repository.h"
#include "util/process.h"

#define PATIENCE (2 * SECOND)

JavaTraces java_traces_begin(pid_t pid, int tmp)
{
    struct stat ours, its;

    return (JavaTraces){ .inner_pid = process_inner_id(pid),
                         .prowl = getpid(),
                         .shares_tmp = stat("/tmp", &ours) == 0 && fstat(tmp, &its) == 0 &&
                                       ours.st_dev == its.st_dev && ours.st_ino == its.st_ino };
}

/* It is named for a date, a time and the pid. NULL if there is none; the caller frees it. */
static char *find_repository(const JavaTraces *traces, int tmp)
{
    char *folder = xformat("/proc/self/fd/%d", tmp), *found = NULL;
    char *pattern = xformat("2???_??_??_??_??_??_%d", traces->inner_pid);
    DIR *entries = opendir(folder);

    for (const struct dirent *entry; entries && !found && (entry = readdir(entries));)
        if (entry->d_type != DT_LNK && fnmatch(pattern, entry->d_name, 0) == 0)
            found = xformat("%s/%s", folder, entry->d_name);
    if (entries)
        closedir(entries);
    free(pattern);
    free(folder);
    return found;
}

bool java_traces_have_repository(const JavaTraces *traces, int tmp)
{
    char *path = find_repository(traces, tmp);
    bool found = path != NULL;

    free(path);
    return found;
}

char *java_traces_stop_command(const JavaTraces *traces)
{
    return xformat("JFR.stop name=prowl-%d", traces->prowl);
}

static void remove_numbered(int tmp, const char *stem, pid_t number)
{
    char *name = xformat("%s%d", stem, number);

    unlinkat(tmp, name, 0);
    free(name);
}

void java_traces_remove_signal_file(JavaTraces *traces, int tmp)
{
    if (traces->has_signal_file)
        remove_numbered(tmp, ATTACH_SIGNAL_FILE, traces->inner_pid);
    traces->has_signal_file = false;
}

void java_traces_remove_settings(JavaTraces *traces, int tmp)
{
    if (*traces->settings_file)
        unlinkat(tmp, traces->settings_file, 0);
    *traces->settings_file = '\0';
}

/* One that has been signalled prints its threads if it does not find the file. */
static int await_listener(const JavaTraces *traces, pid_t pid)
{
    const struct timespec pause = timespec_of(5 * MILLISECOND);
    int64_t deadline = clock_now() + (traces->has_signal_file ? PATIENCE : 0);
    int connection;

    while ((connection = attach_connect(pid)) < 0 && clock_now() < deadline &&
           process_is_alive(pid))
        nanosleep(&pause, NULL);
    return connection;
}

/* It takes commands in turn, so this also stops a recording that is still starting. */
static void settle_jvm(const JavaTraces *traces, pid_t pid)
{
    int connection = await_listener(traces, pid);

    if (connection < 0)
        return;

    char *command = java_traces_stop_command(traces);

    if (traces->is_recording && attach_send(connection, command))
        poll(&(struct pollfd){ connection, POLLIN, 0 }, 1, PATIENCE / MILLISECOND);
    free(command);
    close(connection);
}

static void remove_repository(const JavaTraces *traces, int tmp)
{
    char *path = traces->shares_tmp && *traces->repository == '/' ? xstrdup(traces->repository)
                                                                  : find_repository(traces, tmp);
    Repository repository = { 0 };

    if (path && repository_open(&repository, path))
        repository_remove(&repository, path);
    repository_close(&repository);
    free(path);
}

void java_traces_undo(JavaTraces *traces, pid_t pid, int tmp)
{
    if (pid && (traces->is_recording || traces->has_signal_file))
        settle_jvm(traces, pid);
    java_traces_remove_signal_file(traces, tmp);
    java_traces_remove_settings(traces, tmp);
    if (pid)
        return;
    remove_numbered(tmp, ATTACH_SOCKET, traces->inner_pid);
    if (traces->owns_repository)
        remove_repository(traces, tmp);
}

void java_traces_clear_up(const Leftover *leftover)
{
    JavaTraces traces;
    pid_t pid = leftover->pid;
    bool is_alive = predates_leftover(pid, leftover);

    if (leftover->note.length != sizeof traces)
        return;
    memcpy(&traces, leftover->note.data, sizeof traces);

    /* The files that bear a pid which has come round again may be its new owner's. */
    if (!is_alive && (!traces.shares_tmp || process_is_alive(pid)))
        return;

    int tmp = is_alive ? process_open(pid, "root/tmp") : open("/tmp", O_RDONLY | O_CLOEXEC);

    java_traces_undo(&traces, is_alive ? pid : 0, tmp);
    if (tmp >= 0)
        close(tmp);
}
