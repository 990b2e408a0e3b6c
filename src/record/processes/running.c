#include "record/processes/running.h"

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
    ThreadName name = thread_name(pid);
    SampledProcess *process = tasks_add_process(tasks, pid, slice_of(name.text));

    process->is_owned = process->has_waits = true;
    for (size_t i = 0; i < threads->count; i++) {
        name = thread_name(threads->items[i]);
        tasks_add_thread(tasks, process, threads->items[i], slice_of(name.text));
    }
    return add_mappings(tasks, process, err);
}
