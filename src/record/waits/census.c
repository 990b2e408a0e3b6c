/* Finds threads, processes and code through /proc, while no records tell of them. */

#include "record/processes/thread_name.h"
#include "record/waits/watch_state.h"
#include "util/process.h"

static WatchedProcess *watched_process(Watch *watch, pid_t pid)
{
    for (size_t i = 0; i < watch->processes.count; i++)
        if (watch->processes.items[i].pid == pid)
            return &watch->processes.items[i];
    array_push(&watch->processes, (WatchedProcess){ .pid = pid });
    return array_last(&watch->processes);
}

static void list_threads(Watch *watch, pid_t pid, int64_t now)
{
    TidList threads = process_threads(pid);

    for (size_t i = 0; i < threads.count; i++)
        watched_thread(watch, (ThreadKey){ pid, threads.items[i] }, now);
    array_free(&threads);
}

/* Only a process in which some thread has run can have new ones. */
void census_take(Watch *watch, int64_t now)
{
    for (size_t i = watch->processes.count; i-- > 0;) {
        WatchedProcess *process = &watch->processes.items[i];

        if (process->ran_at)
            list_threads(watch, process->pid, process->ran_at);
        process->ran_at = 0;
        if (now - process->checked_at > SECOND) {
            process->checked_at = now;
            if (!process_is_alive(process->pid))
                array_remove(&watch->processes, i);
        }
    }
}

static void tell_of_code(Watch *watch, const WatchedThread *thread, WatchedProcess *process,
                         int64_t time)
{
    Text sizes = process_file(thread->key.tid, "statm");
    Slice rest = text_slice(&sizes);
    uint64_t size = 0;

    parse_unsigned(take_word(&rest), &size);
    array_free(&sizes);
    if (size == process->size || size == 0)
        return;
    process->size = size;

    char *program = process_link(thread->key.tid, "exe");
    Text maps = process_file(thread->key.tid, "maps"), text = { 0 };

    text_add(&text, (Slice){ program, strlen(program) + 1 });
    text_add(&text, text_slice(&maps));
    tell(watch, thread, (ThreadNews){ NEWS_MAPS, .time = time, .text = text_slice(&text) });
    array_free(&text);
    array_free(&maps);
    free(program);
}

static void tell_of_name(Watch *watch, const WatchedThread *thread, int64_t time)
{
    ThreadName name = thread_name(thread->key.tid);

    tell(watch, thread, (ThreadNews){ NEWS_NAME, .time = time, .text = slice_of(name.text) });
}

static void find_children(Watch *watch, pid_t tid, int64_t since)
{
    char name[sizeof "task/-2147483648/children"];
    uint64_t pid;

    snprintf(name, sizeof name, "task/%d/children", tid);

    Text children = process_file(tid, name);

    for (Slice rest = text_slice(&children); parse_unsigned(take_word(&rest), &pid);)
        if (!watched_process(watch, (pid_t)pid)->checked_at)
            list_threads(watch, (pid_t)pid, since);
    array_free(&children);
}

void census_revisit(Watch *watch, size_t index, int64_t since)
{
    const WatchedThread *thread = &watch->threads.items[index];

    if (watch->source.take)
        return;

    WatchedProcess *process = watched_process(watch, thread->key.pid);

    process->ran_at = since + (thread->read_at - since) / 2;
    tell_of_name(watch, thread, since);
    tell_of_code(watch, thread, process, since);
    find_children(watch, thread->key.tid, since);
}
