#include "record/perf/tasks.h"

#include <stdio.h>

#include "record/owners.h"
#include "record/recorders.h"

static void set_name(char name[TASK_NAME_BYTES], Slice text)
{
    snprintf(name, TASK_NAME_BYTES, "%.*s", SLICE_SHOWN(text));
}

Task *tasks_find(const Tasks *tasks, pid_t tid)
{
    uint32_t number = map_get(&tasks->by_tid, (uint64_t)tid);

    return number ? &tasks->all.items[number - 1] : NULL;
}

void sampled_process_release(SampledProcess *process)
{
    if (--process->users == 0) {
        array_free(&process->space);
        free(process);
    }
}

void tasks_exit(Tasks *tasks, pid_t tid)
{
    Task *task = tasks_find(tasks, tid);

    if (!task)
        return;
    sampled_process_release(task->process);
    task->process = NULL;
    array_push(&tasks->vacant, (size_t)(task - tasks->all.items));
    map_put(&tasks->by_tid, (uint64_t)tid, 0);
}

void tasks_free(Tasks *tasks)
{
    for (size_t i = 0; i < tasks->all.count; i++)
        if (tasks->all.items[i].process)
            tasks_exit(tasks, tasks->all.items[i].tid);
    map_free(&tasks->by_tid);
    array_free(&tasks->all);
    array_free(&tasks->vacant);
}

void tasks_add_thread(Tasks *tasks, SampledProcess *process, pid_t tid, Slice name)
{
    Task task = { .tid = tid, .process = process };

    set_name(task.name, name);
    process->users++;
    tasks_exit(tasks, tid);

    size_t index = tasks->all.count;

    if (tasks->vacant.count > 0)
        index = tasks->vacant.items[--tasks->vacant.count];
    else
        array_resize(&tasks->all, index + 1);
    tasks->all.items[index] = task;
    map_put(&tasks->by_tid, (uint64_t)tid, (uint32_t)index + 1);
}

SampledProcess *tasks_add_process(Tasks *tasks, pid_t pid, Slice name)
{
    SampledProcess *process = xcalloc(1, sizeof *process);

    process->pid = pid;
    set_name(process->name, name);
    tasks_add_thread(tasks, process, pid, name);
    return process;
}

void tasks_fork(Tasks *tasks, pid_t parent_tid, pid_t pid, pid_t tid)
{
    const Task *parent = tasks_find(tasks, parent_tid);

    if (!parent)
        return;

    SampledProcess *origin = parent->process;

    if (origin->pid == pid) {
        tasks_add_thread(tasks, origin, tid, slice_of(parent->name));
        return;
    }

    SampledProcess *process = tasks_add_process(tasks, pid, slice_of(parent->name));

    process->space = space_copy(&origin->space);
    process->is_owned = origin->is_owned;
}

void tasks_rename(Tasks *tasks, pid_t tid, Slice name)
{
    Task *task = tasks_find(tasks, tid);

    if (!task)
        return;
    set_name(task->name, name);
    if (task->id)
        log_rename_thread(tasks->recorder->context->journal->log, task->id, name);
}

void tasks_map(Tasks *tasks, SampledProcess *process, Mapping where, MappedFile file)
{
    if (file.is_program) {
        char *program = xstrndup(file.path.data, file.path.length);

        process->is_owned = owned_modes(tasks->recorder, (ProcessImage){ process->pid, program });
        free(program);
    }
    code_map_add(tasks->recorder->context, &process->space, where, file);
}

LogId task_log_id(Tasks *tasks, Task *task)
{
    if (task->id == 0) {
        LogThread thread = {
            .name = slice_of(task->name),
            .process = slice_of(task->process->name),
            .tid = (uint64_t)task->tid,
            .pid = (uint64_t)task->process->pid,
            .hidden = task->tid != task->process->pid && recorders_own_thread(task->name),
        };

        task->id = journal_thread(tasks->recorder->context->journal, thread);
    }
    return task->id;
}
