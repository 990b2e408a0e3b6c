#include "record/waits/waits.h"

#include "record/processes/running.h"
#include "record/waits/accounts.h"
#include "record/waits/locks.h"
#include "symbols/namer.h"

struct Waits {
    Tasks *tasks;
    Watch *watch;
    bool keeps_tasks, is_on;
    uint16_t period; /* the last that was on */
    NewsList news;
    size_t taken;         /* of the news */
    ARRAY(Entry) unnamed; /* until a runtime has told of its code */
    WaitLedger ledger;
};

Waits *waits_new(Tasks *tasks, const SwitchSource *source, Error *err)
{
    RecordContext *context = tasks->recorder->context;
    Watch *watch = watch_new(source, err);

    if (!watch)
        return NULL;

    Waits *waits = xcalloc(1, sizeof *waits);

    *waits = (Waits){
        .tasks = tasks,
        .watch = watch,
        .keeps_tasks = !source,
        .ledger = { tasks, .tally = { &context->modules, context->stacks, context->journal->log,
                                      .event = NULL } },
    };
    return waits;
}

void waits_add_thread(Waits *waits, const Task *task)
{
    watch_add(waits->watch, (ThreadKey){ task->process->pid, task->tid });
}

void waits_set_period(Waits *waits, uint16_t period)
{
    const Tasks *tasks = waits->tasks;

    waits->is_on = period != 0;
    if (!period) {
        watch_stop(waits->watch);
        return;
    }
    waits->period = period;
    watch_start(waits->watch);
    for (size_t i = 0; i < tasks->all.count; i++)
        if (tasks->all.items[i].process)
            waits_add_thread(waits, &tasks->all.items[i]);
}

void waits_collect(Waits *waits)
{
    NewsList *news = &waits->news;

    for (size_t i = waits->taken; i < news->count; i++)
        news->items[i - waits->taken] = news->items[i];
    news->count -= waits->taken;
    waits->taken = 0;
    watch_collect(waits->watch, news);
}

static void on_name(Tasks *tasks, const ThreadNews *news)
{
    if (!tasks_find(tasks, news->pid))
        tasks_add_process(tasks, news->pid, news->text);
    if (!tasks_find(tasks, news->tid))
        tasks_fork(tasks, news->pid, news->pid, news->tid, news->time);
    if (!slice_is(news->text, tasks_find(tasks, news->tid)->name))
        tasks_rename(tasks, news->tid, news->text);
}

static void on_maps(Tasks *tasks, const ThreadNews *news)
{
    const Task *task = tasks_find(tasks, news->tid);
    Slice maps = news->text, program = take_until(&maps, '\0');

    if (!task)
        return;

    SampledProcess *process = task->process;
    Task before = *task;
    Slice path = former_path(program);

    /* It has called exec. */
    if (news->tid == news->pid && !slice_is(path, process->program ? process->program : ""))
        process = tasks_add_process(tasks, news->pid, slice_of(before.name));
    running_map(tasks, process, program, maps);
}

static bool is_wanted(const Task *task)
{
    return task->process->has_waits &&
           (task->tid == task->process->pid || strcmp(task->name, AGENT_THREAD_NAME) != 0);
}

static bool awaits_names(const Waits *waits, const Entry *entry)
{
    const CodeNamer *namer = modules_namer(waits->ledger.tally.modules, entry->news.pid);

    return namer && (entry->news.kind == NEWS_LOOK || entry->worked.count) &&
           !namer->is_ready(namer->context, entry->news.time);
}

static void enter(Waits *waits, Entry *entry)
{
    accounts_enter(&waits->ledger, entry);
    news_free(&entry->news);
    if (entry->process)
        sampled_process_release(entry->process);
    free(entry->holder);
    array_free(&entry->worked);
}

static void describe_thread(Waits *waits, Task *task, Entry *entry)
{
    const ThreadNews *news = &entry->news;
    const Backtrace *worked = &task->last_whole;

    entry->process = task->process;
    entry->process->users++;
    entry->thread = task_log_id(waits->tasks, task, news->time);
    entry->holder = locks_name_holder(waits->tasks, task->process, news->look.holder);
    for (size_t i = 0; news->kind == NEWS_PREEMPTED && i < worked->count; i++)
        if (worked->items[i].module->kind != CODE_KERNEL)
            array_push(&entry->worked, worked->items[i]);
}

static void take(Waits *waits, ThreadNews *news)
{
    bool is_census = news->kind == NEWS_NAME || news->kind == NEWS_MAPS;
    Entry entry = { .news = *news, .period = waits->period };

    if (news->kind == NEWS_NAME)
        on_name(waits->tasks, news);
    else if (news->kind == NEWS_MAPS)
        on_maps(waits->tasks, news);

    Task *task = tasks_find(waits->tasks, news->tid);

    if (is_census || (news->kind != NEWS_GONE && task && !is_wanted(task)) ||
        (news->kind == NEWS_RAN && !(waits->keeps_tasks && task && task->process->is_owned))) {
        news_free(news);
        return;
    }
    if (task && news->kind != NEWS_GONE)
        describe_thread(waits, task, &entry);
    if (waits->keeps_tasks && news->kind == NEWS_GONE && !process_is_alive(news->tid))
        tasks_exit(waits->tasks, news->tid);
    array_push(&waits->unnamed, entry);
}

void waits_advance(Waits *waits, int64_t time)
{
    while (waits->taken < waits->news.count && waits->news.items[waits->taken].time <= time)
        take(waits, &waits->news.items[waits->taken++]);
}

static void enter_named(Waits *waits, bool is_last)
{
    Map held = { 0 }; /* processes, whose later entries must not pass those that wait */
    size_t kept = 0;

    for (size_t i = 0; i < waits->unnamed.count; i++) {
        Entry *entry = &waits->unnamed.items[i];

        if (!is_last && (map_get(&held, (uint64_t)entry->news.pid) || awaits_names(waits, entry))) {
            map_put(&held, (uint64_t)entry->news.pid, true);
            waits->unnamed.items[kept++] = *entry;
        } else {
            enter(waits, entry);
        }
    }
    waits->unnamed.count = kept;
    map_free(&held);
}

void waits_flush(Waits *waits, bool all)
{
    enter_named(waits, false);
    samples_flush(&waits->ledger.tally, all);
}

bool waits_are_owed(const Waits *waits)
{
    return waits->unnamed.count > 0 &&
           (!waits->is_on || waits->unnamed.items->period != waits->period);
}

void waits_finish(Waits *waits)
{
    waits_set_period(waits, 0);
    waits_collect(waits);
    waits_advance(waits, INT64_MAX);
    enter_named(waits, true);
    samples_flush(&waits->ledger.tally, true);
}

void waits_free(Waits *waits)
{
    if (!waits)
        return;
    watch_free(waits->watch);
    array_free(&waits->news);
    array_free(&waits->unnamed);
    accounts_free(&waits->ledger);
    free(waits);
}
