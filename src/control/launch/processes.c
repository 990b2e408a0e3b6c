#include "control/launch/processes.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control/keeper/wire.h"
#include "record/agents.h"
#include "record/recorders.h"
#include "util/hash.h"

typedef ARRAY(ProcessVitals) ProcessCensus;

static ProcessCensus take_census(void)
{
    ProcessCensus census = { 0 };
    DIR *proc = opendir("/proc");

    for (const struct dirent *entry; proc && (entry = readdir(proc));) {
        uint64_t pid;
        ProcessVitals vitals;

        if (parse_unsigned(slice_of(entry->d_name), &pid) && process_vitals((pid_t)pid, &vitals))
            array_push(&census, vitals);
    }
    if (proc)
        closedir(proc);
    return census;
}

/* Without the folders of absolute paths, which would push the names off a narrow screen. */
static char *process_command(pid_t pid)
{
    Text arguments = process_file(process_live_thread(pid), "cmdline"), line = { 0 };

    for (Slice rest = text_slice(&arguments); rest.length;) {
        Slice word = take_until(&rest, '\0');

        text_add(&line,
                 slice_starts(word, "/") && !slice_ends(word, "/") ? slice_basename(word) : word);
        text_add(&line, slice_of(" "));
    }

    Slice shown = slice_trim(text_slice(&line));
    char *command = xstrndup(shown.data, shown.length);

    array_free(&line);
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

bool processes_use(const char *run_folder)
{
    ProcessCensus census = take_census();
    bool found = false;

    for (size_t i = 0; !found && i < census.count; i++) {
        char *folder = process_variable(census.items[i].pid, ENV_RUN_FOLDER);

        found = folder && strcmp(folder, run_folder) == 0;
        free(folder);
    }
    array_free(&census);
    return found;
}

bool run_folder_has_prowl(const char *run_folder)
{
    char channel[PATH_MAX];

    return channel_has_listener(protocol_path(channel, run_folder, CHANNEL_LINK));
}

char *process_keeper(pid_t pid)
{
    char *folder = process_variable(pid, ENV_RUN_FOLDER);

    if (folder && is_own_socket(folder) && run_folder_has_prowl(folder))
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
    ProcessCensus census = take_census();
    ProcessList list = { 0 };

    for (size_t i = 0; i < census.count; i++) {
        ProcessVitals vitals = census.items[i];

        /* Kernel threads have no memory of their own. */
        if (vitals.resident == 0 || !may_attach(vitals.pid))
            continue;

        const RecorderOps *runtime = recorders_running(vitals.pid);
        char *keeper = process_keeper(vitals.pid);
        array_push(&list, (ProcessInfo){ vitals.pid, process_command(vitals.pid),
                                         runtime ? runtime->runtime : "native", vitals.cpu_time,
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

PidList process_descendants(const PidList *roots, const PidList *spared)
{
    enum { UNSEEN, KIN, SPARED };
    ProcessCensus census = take_census();
    PidList found = { 0 };
    Map marks = { 0 };

    for (size_t i = 0; i < roots->count; i++)
        map_put(&marks, (uint64_t)roots->items[i], KIN);
    for (size_t i = 0; i < spared->count; i++)
        map_put(&marks, (uint64_t)spared->items[i], SPARED);

    /* Parents come before their children unless pids have wrapped, so few passes are needed. */
    for (size_t known = SIZE_MAX; known != found.count;) {
        known = found.count;
        for (size_t i = 0; i < census.count; i++) {
            ProcessVitals process = census.items[i];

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
