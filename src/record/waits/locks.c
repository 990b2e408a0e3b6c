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

void locks_log_wait(Tasks *tasks, const WaitSite *site, LogEvent event, const char *holder)
{
    RecordContext *context = tasks->recorder->context;

    /* A runtime's own mutexes are not the locks that its programs take. */
    if (!holder || site->is_managed || site->user_frames == 0)
        return;

    char *name = xformat("mutex held by %s", holder);

    event.kind = EVENT_LOCK;
    event.name = slice_of(name);
    event.stack = stacks_of(context->stacks, &site->trace, site->whole, event.time);
    log_event(context->journal->log, event);
    free(name);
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
