#include "record/waits/locks.h"

#include "util/text.h"

enum { LONGEST_CIRCLE = 16 };

char *locks_name_holder(const Tasks *tasks, const SampledProcess *process, pid_t holder)
{
    const Task *task = holder ? tasks_find(tasks, holder) : NULL;

    if (!task || task->process != process)
        return NULL;
    /* An id for each of countless threads would make as many rows. */
    return process->pool && !task->id ? xstrdup(task->name)
                                      : xformat("%s (%d)", task->name, task->tid);
}

static void end_turn(MutexHolders *holders, int64_t time)
{
    if (holders->all.count)
        holders->all.items[holders->current].held += MAX(time - holders->since, 0);
    holders->since = time;
}

void mutex_holders_add(MutexHolders *holders, const char *name, int64_t time)
{
    size_t at = 0;

    if (!name)
        return;
    end_turn(holders, time);
    while (at < holders->all.count && strcmp(holders->all.items[at].name, name) != 0)
        at++;
    if (at == holders->all.count)
        array_push(&holders->all, (MutexHolder){ .name = xstrdup(name) });
    holders->current = at;
}

void mutex_holders_free(MutexHolders *holders)
{
    for (size_t i = 0; i < holders->all.count; i++)
        free(holders->all.items[i].name);
    array_free(&holders->all);
    *holders = (MutexHolders){ 0 };
}

void locks_log_wait(Tasks *tasks, const WaitSite *site, LogEvent wait, MutexHolders *holders)
{
    RecordContext *context = tasks->recorder->context;
    int64_t end = wait.time + wait.duration;

    /* A runtime's own mutexes are not the locks that its programs take. */
    if (!holders->all.count || site->is_managed || site->user_frames == 0)
        return;
    end_turn(holders, end);
    wait.kind = EVENT_LOCK;
    wait.stack = stacks_of(context->stacks, &site->trace, site->whole, wait.time);
    /* The first holder also gets the time before the wait was seen. */
    holders->all.items->held = wait.duration;
    for (size_t i = 1; i < holders->all.count; i++)
        holders->all.items->held -= holders->all.items[i].held;
    for (size_t i = 0; i < holders->all.count; i++) {
        char *name = xformat("mutex held by %s", holders->all.items[i].name);

        wait.name = slice_of(name);
        wait.duration = CLAMP(holders->all.items[i].held, 0, end - wait.time);
        if (wait.duration > 0)
            log_event(context->journal->log, wait);
        wait.time += wait.duration;
        free(name);
    }
}

static pid_t awaited_by(pid_t tid)
{
    Look look;

    return look_at(tid, &look, NULL, 0) == SEEN_WAITING ? look.holder : 0;
}

void locks_warn_of_deadlock(const Tasks *tasks, pid_t tid)
{
    const Task *circle[LONGEST_CIRCLE];
    size_t count = 0, first = 0;
    pid_t next = tid;

    do {
        if (count == LONGEST_CIRCLE || !(circle[count] = tasks_find(tasks, next)))
            return;
        first = next < circle[first]->tid ? count : first;
        count++;
    } while ((next = awaited_by(next)) != tid);

    Text text = { 0 };

    /* From the same thread whichever finds it, so that it is said once. */
    for (size_t i = 0; i <= count; i++) {
        const Task *task = circle[(first + i) % count];

        text_format(&text, "%s%s (%d)",
                    i == 0   ? ""
                    : i == 1 ? " waits for a mutex held by "
                             : ", which waits for one held by ",
                    task->name, task->tid);
    }
    journal_warn(tasks->recorder->context->journal, "deadlock: %s", text_string(&text));
    array_free(&text);
}
