#include "util/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "util/clock.h"

/* The fields of /proc/PID/stat that matter here, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_PARENT = 4,
    STAT_USER_TIME = 14,
    STAT_SYSTEM_TIME = 15,
    STAT_THREADS = 20,
    STAT_START = 22,
    STAT_RESIDENT = 24,
};

int process_open(pid_t pid, const char *name)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

Text process_file(pid_t pid, const char *name)
{
    char block[4096];
    Text content = { 0 };
    int fd = process_open(pid, name);

    if (fd < 0)
        return content;
    for (ssize_t count; (count = read(fd, block, sizeof block)) > 0;)
        text_add(&content, (Slice){ block, (size_t)count });
    close(fd);
    return content;
}

bool process_vitals(pid_t pid, ProcessVitals *vitals)
{
    Text stat = process_file(pid, "stat");
    size_t name_end = slice_find_last(text_slice(&stat), ')');
    Slice rest = slice_tail(text_slice(&stat), name_end + 1);
    Slice state = take_word(&rest);
    int64_t fields[STAT_RESIDENT + 1] = { 0 }, tick = SECOND / sysconf(_SC_CLK_TCK);

    for (size_t i = STAT_STATE + 1; i < LENGTH(fields); i++)
        parse_scaled(take_word(&rest), 0, &fields[i]);
    *vitals = (ProcessVitals){
        .pid = pid,
        .parent = (pid_t)fields[STAT_PARENT],
        .cpu_time = (fields[STAT_USER_TIME] + fields[STAT_SYSTEM_TIME]) * tick,
        .reaped_time = (fields[STAT_SYSTEM_TIME + 1] + fields[STAT_SYSTEM_TIME + 2]) * tick,
        .resident = fields[STAT_RESIDENT] * sysconf(_SC_PAGESIZE),
        .age = clock_read(CLOCK_BOOTTIME) - fields[STAT_START] * tick,
    };

    /* A process whose first thread has ended reads as a zombie while the others run on. */
    bool alive = state.length && (!strchr("ZX", state.data[0]) || fields[STAT_THREADS] > 1);
    array_free(&stat);
    return alive;
}

bool process_is_alive(pid_t pid)
{
    ProcessVitals vitals;

    return process_vitals(pid, &vitals);
}

pid_t process_inner_id(pid_t pid)
{
    Text status = process_file(pid, "status");
    uint64_t inner = (uint64_t)pid;

    for (Slice rest = text_slice(&status); rest.length;) {
        Slice line = take_until(&rest, '\n');

        if (take_prefix(&line, "NSpid:"))
            while (line.length)
                parse_unsigned(take_word(&line), &inner);
    }
    array_free(&status);
    return (pid_t)inner;
}

static uint64_t pid_space_of(pid_t pid)
{
    char path[64];
    struct stat status;

    snprintf(path, sizeof path, "/proc/%d/ns/pid", pid);
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

/* Among the ids that a folder of /proc lists. */
static pid_t find_by_inner_id(const char *folder, uint64_t pid_space, pid_t inner)
{
    DIR *entries = opendir(folder);
    pid_t found = 0;
    uint64_t id;

    for (const struct dirent *entry; entries && !found && (entry = readdir(entries));)
        if (parse_unsigned(slice_of(entry->d_name), &id) && pid_space_of((pid_t)id) == pid_space &&
            process_inner_id((pid_t)id) == inner)
            found = (pid_t)id;
    if (entries)
        closedir(entries);
    return found;
}

pid_t process_outer_id(uint64_t pid_space, pid_t inner)
{
    bool is_ours = !pid_space || pid_space == pid_space_of(getpid());

    return is_ours ? inner : find_by_inner_id("/proc", pid_space, inner);
}

pid_t thread_outer_id(pid_t pid, pid_t inner)
{
    char folder[64];

    snprintf(folder, sizeof folder, "/proc/%d/task/%d", pid, inner);
    if (access(folder, F_OK) == 0 && process_inner_id(inner) == inner)
        return inner;
    snprintf(folder, sizeof folder, "/proc/%d/task", pid);
    return find_by_inner_id(folder, pid_space_of(pid), inner);
}

StringList process_arguments(pid_t pid)
{
    Text line = process_file(process_live_thread(pid), "cmdline");
    StringList arguments = { 0 };

    text_string(&line);
    for (Slice rest = text_slice(&line); rest.length;)
        strings_add(&arguments, take_until(&rest, '\0').data);
    array_free(&line);
    return arguments;
}

char *process_link(pid_t pid, const char *name)
{
    char link[64], path[PATH_MAX];

    snprintf(link, sizeof link, "/proc/%d/%s", pid, name);

    ssize_t length = readlink(link, path, sizeof path);
    return xstrndup(path, (size_t)MAX(length, 0));
}

Slice former_path(Slice path)
{
    static const char mark[] = " (deleted)";

    return slice_ends(path, mark) ? slice_head(path, path.length - strlen(mark)) : path;
}

char *process_program(pid_t pid)
{
    return process_link(process_live_thread(pid), "exe");
}

TidList process_threads(pid_t pid)
{
    TidList threads = { 0 };
    char path[64];
    uint64_t tid;

    snprintf(path, sizeof path, "/proc/%d/task", pid);

    DIR *folder = opendir(path);

    if (!folder)
        return threads;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (parse_unsigned(slice_of(entry->d_name), &tid))
            array_push(&threads, (pid_t)tid);
    closedir(folder);
    return threads;
}

static bool has_memory(pid_t tid)
{
    Text sizes = process_file(tid, "statm");
    bool has = sizes.count > 0 && sizes.items[0] != '0';

    array_free(&sizes);
    return has;
}

pid_t process_live_thread(pid_t pid)
{
    if (has_memory(pid))
        return pid;

    TidList threads = process_threads(pid);
    pid_t live = pid;

    for (size_t i = 0; i < threads.count && live == pid; i++)
        if (has_memory(threads.items[i]))
            live = threads.items[i];
    array_free(&threads);
    return live;
}

size_t process_read(pid_t tid, uint64_t address, void *to, size_t length)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    struct iovec here = { to, length }, there = { (void *)(uintptr_t)address, length };
    ssize_t count = process_vm_readv(tid, &here, 1, &there, 1, 0);

    /* Containers often forbid the call, and allow the file. */
    int fd = count < 0 && errno != EFAULT && errno != ESRCH ? process_open(tid, "mem") : -1;
    if (fd >= 0) {
        count = pread(fd, to, length, (off_t)address);
        close(fd);
    }
    return (size_t)MAX(count, 0);
}

char *process_variable(pid_t pid, const char *name)
{
    Text environment = process_file(process_live_thread(pid), "environ");
    char *value = NULL;

    for (Slice rest = text_slice(&environment); !value && rest.length;) {
        Slice variable = take_until(&rest, '\0');

        if (take_prefix(&variable, name) && take_prefix(&variable, "="))
            value = xstrndup(variable.data, variable.length);
    }
    array_free(&environment);
    return value;
}
