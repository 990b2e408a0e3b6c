#include "record/perf/running.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { PROC_PATH_BYTES = 64 };

ThreadList running_threads(pid_t pid)
{
    ThreadList threads = { 0 };
    char path[PROC_PATH_BYTES];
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

static Slice read_name(pid_t tid, char name[TASK_NAME_BYTES])
{
    char path[PROC_PATH_BYTES];

    snprintf(path, sizeof path, "/proc/%d/comm", tid);

    FILE *file = fopen(path, "re");
    Slice text = slice_trim(slice_of(file ? fgets(name, TASK_NAME_BYTES, file) : NULL));

    if (file)
        fclose(file);
    return text;
}

static bool add_mappings(Tasks *tasks, Process *process, Error *err)
{
    char path[PROC_PATH_BYTES], program[PATH_MAX] = "", *line = NULL;
    size_t room = 0;

    snprintf(path, sizeof path, "/proc/%d/exe", process->pid);
    if (readlink(path, program, sizeof program - 1) > 0)
        process->is_mono = is_mono_runtime(slice_of(program));
    snprintf(path, sizeof path, "/proc/%d/maps", process->pid);

    FILE *maps = fopen(path, "re");

    if (!maps)
        return fail_errno(err, "%s", path);
    while (getline(&line, &room, maps) > 0) {
        MappedFile file = { .pid = process->pid };
        Mapping where;

        if (parse_mapping(slice_of(line), slice_of(program), &where, &file))
            tasks_map(tasks, process, where, file);
    }
    free(line);
    fclose(maps);
    return true;
}

static void advise_on_mono(Journal *journal, const Process *process)
{
    if (process->jit && access(process->jit->path, R_OK) == 0)
        journal_warn(journal,
                     "managed names come from %s; their callers show only if the program runs "
                     "with MONO_DEBUG=disable_omit_fp, or under `prowl run`",
                     process->jit->path);
    else
        journal_warn(journal,
                     "process %d runs Mono without a perf map, so managed methods have no names: "
                     "start it with `mono --jitmap`, or with `prowl run`",
                     process->pid);
}

bool running_adopt(Tasks *tasks, pid_t pid, const ThreadList *threads, Error *err)
{
    char name[TASK_NAME_BYTES];
    Process *process = tasks_add_process(tasks, pid, read_name(pid, name));

    for (size_t i = 0; i < threads->count; i++)
        tasks_add_thread(tasks, process, threads->items[i], read_name(threads->items[i], name));
    if (!add_mappings(tasks, process, err))
        return false;
    if (process->is_mono)
        advise_on_mono(tasks->modules->journal, process);
    return true;
}
