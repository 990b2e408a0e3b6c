#include "record/processes/running.h"

#include <stdio.h>

enum { PROC_PATH_BYTES = 64 };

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

void running_map(Tasks *tasks, SampledProcess *process, Slice program, Slice maps)
{
    while (maps.length) {
        MappedFile file = { .pid = process->pid };
        Mapping where;

        if (parse_mapping(take_until(&maps, '\n'), program, &where, &file))
            tasks_map(tasks, process, where, file);
    }
}

static bool add_mappings(Tasks *tasks, SampledProcess *process, Error *err)
{
    char *program = process_program(process->pid);
    Text maps = process_file(process_live_thread(process->pid), "maps");

    running_map(tasks, process, slice_of(program), text_slice(&maps));
    array_free(&maps);
    free(program);
    return process->space.count > 0 ||
           fail(err, "cannot read /proc/%d/maps, or it lists no code", process->pid);
}

bool running_adopt(Tasks *tasks, pid_t pid, const TidList *threads, Error *err)
{
    char name[TASK_NAME_BYTES];
    SampledProcess *process = tasks_add_process(tasks, pid, read_name(pid, name));

    process->is_owned = process->has_waits = true;
    for (size_t i = 0; i < threads->count; i++)
        tasks_add_thread(tasks, process, threads->items[i], read_name(threads->items[i], name));
    return add_mappings(tasks, process, err);
}
