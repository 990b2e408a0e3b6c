#include "import/mlpd/threads.h"

#include "util/search.h"

static Thread *model_of(const Threads *threads, const MlpdThread *thread)
{
    return &builder_profile(threads->builder)->threads.items[thread->id];
}

static MlpdThread *add_bearer(Threads *threads, ThreadList *bearers, uint64_t id)
{
    MlpdThread *thread = xcalloc(1, sizeof *thread);

    thread->id = builder_thread(threads->builder, (Thread){ .tid = id, .pid = threads->pid });
    thread->started = thread->ended = TIME_NONE;
    array_push(bearers, thread);
    return thread;
}

/* Never empty. */
static ThreadList *bearers_of(Threads *threads, uint64_t id)
{
    uint32_t number = map_get(&threads->ids, id);

    if (number)
        return &threads->bearers.items[number - 1];
    array_push(&threads->bearers, (ThreadList){ 0 });
    map_put(&threads->ids, id, (uint32_t)threads->bearers.count);
    add_bearer(threads, array_last(&threads->bearers), id);
    return array_last(&threads->bearers);
}

MlpdThread *threads_current(Threads *threads, uint64_t id)
{
    const ThreadList *bearers = bearers_of(threads, id);

    return *array_last(bearers);
}

static bool ended_before(const void *bearer, const void *time)
{
    int64_t ended = (*(MlpdThread *const *)bearer)->ended;

    return ended != TIME_NONE && ended < *(const int64_t *)time;
}

MlpdThread *threads_at(Threads *threads, uint64_t id, int64_t time)
{
    ThreadList *bearers = bearers_of(threads, id);
    size_t gone = array_count_before(bearers, &time, ended_before);

    return gone < bearers->count ? bearers->items[gone] : add_bearer(threads, bearers, id);
}

static void start_thread(Threads *threads, const MlpdRecord *record)
{
    ThreadList *bearers = bearers_of(threads, record->id);
    MlpdThread *thread = *array_last(bearers);

    if (thread->ended != TIME_NONE)
        thread = add_bearer(threads, bearers, record->id);
    thread->started = record->time;
    if (!threads->first || thread->started < threads->first->started)
        threads->first = thread;
}

static void name_thread(Threads *threads, const MlpdRecord *record)
{
    Slice name = slice_of(record->text);
    StringId id = builder_string(threads->builder, name);
    Thread *thread = model_of(threads, threads_at(threads, record->id, record->time));

    thread->name = id;
    thread->hidden = slice_starts(name, "Profiler ");
}

void threads_change(Threads *threads, const MlpdRecord *record)
{
    switch ((LifeChange)record->detail) {
    case CHANGE_NAMED:
        name_thread(threads, record);
        break;
    case CHANGE_LOADED:
        start_thread(threads, record);
        break;
    case CHANGE_UNLOADED:
        threads_current(threads, record->id)->ended = record->time;
        break;
    }
}

bool threads_were_cut_off(const Threads *threads)
{
    return !threads->first || threads->first->ended == TIME_NONE;
}

static void finish_thread(Threads *threads, MlpdThread *thread)
{
    Thread model = *model_of(threads, thread);
    Event event = { .kind = EVENT_THREAD, .name = model.name, .thread = thread->id };

    for (event.value = 1; event.value >= 0 && !model.hidden; event.value--) {
        event.time = event.value ? thread->started : thread->ended;
        if (event.time != TIME_NONE)
            builder_add_event(threads->builder, event);
    }
    free(thread);
}

void threads_finish(Threads *threads)
{
    for (size_t i = 0; i < threads->bearers.count; i++) {
        ThreadList *bearers = &threads->bearers.items[i];

        for (size_t j = 0; j < bearers->count; j++)
            finish_thread(threads, bearers->items[j]);
        array_free(bearers);
    }
    array_free(&threads->bearers);
    map_free(&threads->ids);
}
