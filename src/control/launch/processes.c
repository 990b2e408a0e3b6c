#include "control/launch/processes.h"

#include <dirent.h>
#include <sys/stat.h>

#include "control/keeper/wire.h"
#include "record/agent/protocol.h"
#include "util/hash.h"
#include "util/text.h"

/* The fields of /proc/PID/stat that matter here, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_PARENT = 4,
    STAT_USER_TIME = 14,
    STAT_SYSTEM_TIME = 15,
    STAT_THREADS = 20,
    STAT_RESIDENT = 24,
};

typedef struct {
    pid_t pid, parent;
    int64_t cpu_time, resident;
} Vitals;

typedef ARRAY(Vitals) Census;

/* Empty if it cannot be read. */
static Text read_proc_file(pid_t pid, const char *name)
{
    char path[64], block[4096];
    Text content = { 0 };

    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return content;
    for (ssize_t count; (count = read(fd, block, sizeof block)) > 0;)
        text_add(&content, (Slice){ block, (size_t)count });
    close(fd);
    return content;
}

/* False unless the process is alive. */
static bool read_vitals(pid_t pid, Vitals *vitals)
{
    Text stat = read_proc_file(pid, "stat");
    size_t name_end = slice_find_last(text_slice(&stat), ')');
    Slice rest = slice_tail(text_slice(&stat), name_end + 1);
    Slice state = take_word(&rest);
    int64_t fields[STAT_RESIDENT + 1] = { 0 };

    for (size_t i = STAT_STATE + 1; i < LENGTH(fields); i++)
        parse_scaled(take_word(&rest), 0, &fields[i]);
    *vitals = (Vitals){
        .pid = pid,
        .parent = (pid_t)fields[STAT_PARENT],
        .cpu_time =
            (fields[STAT_USER_TIME] + fields[STAT_SYSTEM_TIME]) * (SECOND / sysconf(_SC_CLK_TCK)),
        .resident = fields[STAT_RESIDENT] * sysconf(_SC_PAGESIZE),
    };

    /* A process whose first thread has ended reads as a zombie while the others run on. */
    bool alive = state.length && (!strchr("ZX", state.data[0]) || fields[STAT_THREADS] > 1);
    array_free(&stat);
    return alive;
}

static Census take_census(void)
{
    Census census = { 0 };
    DIR *proc = opendir("/proc");

    for (const struct dirent *entry; proc && (entry = readdir(proc));) {
        uint64_t pid;
        Vitals vitals;

        if (parse_unsigned(slice_of(entry->d_name), &pid) && read_vitals((pid_t)pid, &vitals))
            array_push(&census, vitals);
    }
    if (proc)
        closedir(proc);
    return census;
}

bool process_is_alive(pid_t pid)
{
    Vitals vitals;

    return read_vitals(pid, &vitals);
}

StringList process_arguments(pid_t pid)
{
    Text line = read_proc_file(pid, "cmdline");
    StringList arguments = { 0 };

    text_string(&line);
    for (Slice rest = text_slice(&line); rest.length;)
        strings_add(&arguments, take_until(&rest, '\0').data);
    array_free(&line);
    return arguments;
}

char *process_command(pid_t pid)
{
    Text arguments = read_proc_file(pid, "cmdline");

    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.items[i] == '\0')
            arguments.items[i] = ' ';

    Slice line = slice_trim(text_slice(&arguments));
    char *command = xstrndup(line.data, line.length);
    array_free(&arguments);
    return command;
}

static bool is_own_socket(const char *folder)
{
    char path[PATH_MAX];
    struct stat status;

    return lstat(protocol_path(path, folder, WIRE_SOCKET), &status) == 0 &&
           S_ISSOCK(status.st_mode) && status.st_uid == geteuid();
}

/* NULL unless prowl started it. */
static char *run_folder_of(pid_t pid)
{
    Text environment = read_proc_file(pid, "environ");
    char *folder = NULL;

    for (Slice rest = text_slice(&environment); !folder && rest.length;) {
        Slice variable = take_until(&rest, '\0');

        if (take_prefix(&variable, ENV_RUN_FOLDER "="))
            folder = xstrndup(variable.data, variable.length);
    }
    array_free(&environment);
    return folder;
}

bool processes_use(const char *run_folder)
{
    Census census = take_census();
    bool found = false;

    for (size_t i = 0; !found && i < census.count; i++) {
        char *folder = run_folder_of(census.items[i].pid);

        found = folder && strcmp(folder, run_folder) == 0;
        free(folder);
    }
    array_free(&census);
    return found;
}

char *process_keeper(pid_t pid)
{
    char *folder = run_folder_of(pid);

    if (folder && is_own_socket(folder) && protocol_controlled(folder))
        return folder;
    free(folder);
    return NULL;
}

static bool may_attach(pid_t pid)
{
    char path[64];
    struct stat status;

    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    return pid != getpid() && stat(path, &status) == 0 &&
           (geteuid() == 0 || status.st_uid == geteuid());
}

static int compare_processes(const void *left, const void *right)
{
    const ProcessInfo *a = left, *b = right;

    if (a->kept != b->kept)
        return ORDER(b->kept, a->kept);
    return a->cpu_time != b->cpu_time ? ORDER(b->cpu_time, a->cpu_time) : ORDER(b->pid, a->pid);
}

ProcessList processes_list(void)
{
    Census census = take_census();
    ProcessList list = { 0 };

    for (size_t i = 0; i < census.count; i++) {
        Vitals vitals = census.items[i];

        /* Kernel threads have no memory of their own. */
        if (vitals.resident == 0 || !may_attach(vitals.pid))
            continue;

        char *keeper = process_keeper(vitals.pid);
        array_push(&list, (ProcessInfo){ vitals.pid, process_command(vitals.pid), vitals.cpu_time,
                                         vitals.resident, keeper != NULL });
        free(keeper);
    }
    array_sort(&list, compare_processes);
    array_free(&census);
    return list;
}

void processes_free(ProcessList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].command);
    array_free(list);
}

PidList process_descendants(const PidList *spared)
{
    enum { UNSEEN, KIN, SPARED };
    Census census = take_census();
    PidList found = { 0 };
    Map marks = { 0 };

    map_put(&marks, (uint64_t)getpid(), KIN);
    for (size_t i = 0; i < spared->count; i++)
        map_put(&marks, (uint64_t)spared->items[i], SPARED);

    /* Parents come before their children unless pids have wrapped, so few passes are needed. */
    for (size_t known = SIZE_MAX; known != found.count;) {
        known = found.count;
        for (size_t i = 0; i < census.count; i++) {
            Vitals process = census.items[i];

            if (map_get(&marks, (uint64_t)process.pid) == UNSEEN &&
                map_get(&marks, (uint64_t)process.parent) == KIN) {
                map_put(&marks, (uint64_t)process.pid, KIN);
                array_push(&found, process.pid);
            }
        }
    }
    map_free(&marks);
    array_free(&census);
    return found;
}
