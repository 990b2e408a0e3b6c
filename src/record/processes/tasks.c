#include "record/processes/tasks.h"

#include <stdio.h>

#include "record/owners.h"
#include "util/clock.h"
#include "util/process.h"

/* Each thread takes room in whoever reads the log, and a server may start one for each request. */
enum { ENDED_BEFORE_POOLING = 100 };
#define POOLED_AGE SECOND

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
        free(process->root);
        free(process->program);
        array_free(&process->space);
        free(process);
    }
}

void tasks_exit(Tasks *tasks, pid_t tid)
{
    Task *task = tasks_find(tasks, tid);

    if (!task)
        return;
    array_free(&task->last_whole);
    task->process->ended_threads++;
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

void tasks_fork(Tasks *tasks, pid_t parent_tid, pid_t pid, pid_t tid, int64_t time)
{
    const Task *parent = tasks_find(tasks, parent_tid);

    if (!parent)
        return;

    SampledProcess *origin = parent->process;

    if (origin->pid == pid) {
        tasks_add_thread(tasks, origin, tid, slice_of(parent->name));
        tasks_find(tasks, tid)->born_at = time;
        return;
    }

    SampledProcess *process = tasks_add_process(tasks, pid, slice_of(parent->name));

    process->space = space_copy(&origin->space);
    process->is_owned = origin->is_owned;
    process->has_waits = origin->has_waits;
    process->program = origin->program ? xstrdup(origin->program) : NULL;
    process->root = origin->root ? xstrdup(origin->root) : NULL;
    code_map_fork(tasks->recorder->context, origin->pid, pid);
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

bool tasks_may_be_owned(const Tasks *tasks)
{
    for (size_t i = 0; i < tasks->all.count; i++) {
        const SampledProcess *process = tasks->all.items[i].process;

        if (process && (process->is_owned || process->space.count == 0))
            return true;
    }
    return tasks->all.count == 0;
}

void tasks_map(Tasks *tasks, SampledProcess *process, Mapping where, MappedFile file)
{
    if (file.is_program && !process->program) {
        Slice path = former_path(file.path);

        process->program = xstrndup(path.data, path.length);

        const Recorder *owner =
            owner_of(tasks->recorder->context, (ProcessImage){ process->pid, process->program },
                     MODE_SAMPLE);

        process->is_owned = owner == tasks->recorder;
        process->has_waits = !owner || !owner->ops->owns_waits;
    }
    file.root = slice_of(process->root);
    code_map_add(tasks->recorder->context, &process->space, where, file);
}

static LogId define_thread(Tasks *tasks, const SampledProcess *process, pid_t tid, const char *name)
{
    LogThread thread = {
        .name = slice_of(name),
        .process = slice_of(process->name),
        .tid = (uint64_t)tid,
        .pid = (uint64_t)process->pid,
        .hidden = tid != process->pid && strcmp(name, AGENT_THREAD_NAME) == 0,
        .is_guest = !process->is_owned,
    };

    return journal_thread(tasks->recorder->context->journal, thread);
}

LogId task_log_id(Tasks *tasks, Task *task, int64_t time)
{
    SampledProcess *process = task->process;

    if (task->id)
        return task->id;
    if (process->ended_threads < ENDED_BEFORE_POOLING || time - task->born_at >= POOLED_AGE ||
        strcmp(task->name, AGENT_THREAD_NAME) == 0)
        return task->id = define_thread(tasks, process, task->tid, task->name);
    if (!process->pool)
        process->pool = define_thread(tasks, process, 0, POOLED_THREADS);
    return process->pool;
}
