#include "record/mono/agent/heap/lifetimes.h"

/* Sums of times may wrap; their differences are right all the same. */
typedef struct {
    uint64_t objects, bytes, collections, time;
} FateSums;

/* For the dead, `sums` holds ages. For the living it holds births, so that they age for free. */
typedef struct {
    TableKey key; /* the birth node and the fate */
    FateSums sums, written;
} FateRow;

/* The control thread is never suspended, and never calls Mono while it holds this. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HashTable rows = { .entry_size = sizeof(FateRow) };
static uint64_t last_cycle, last_time;
static bool unwritten;

static bool is_alive(Fate fate)
{
    return fate == FATE_ALIVE_YOUNG || fate == FATE_ALIVE_OLD;
}

void lifetimes_begin_collection(uint32_t cycle)
{
    pthread_mutex_lock(&lock);
    last_cycle = cycle;
    last_time = (uint64_t)clock_now();
    unwritten = true;
}

void lifetimes_end_collection(void)
{
    pthread_mutex_unlock(&lock);
}

void lifetimes_count(const TrackedObject *object, Fate fate, int change)
{
    if (!object->birth)
        return;

    FateRow *row = table_enter(&rows, (TableKey){ (uintptr_t)object->birth, fate });
    uint64_t times = (uint64_t)(int64_t)change;
    uint64_t cycle = object->birth_cycle, time = (uint64_t)object->birth_time;
    if (!row)
        return;
    row->sums.objects += times;
    row->sums.bytes += times * object->size;
    row->sums.collections += times * (is_alive(fate) ? cycle : last_cycle - cycle);
    row->sums.time += times * (is_alive(fate) ? time : last_time - time);
}

/* An age counts the collections survived. */
static FateSums figures_of(const FateRow *row)
{
    FateSums figures = row->sums;

    if (is_alive((Fate)row->key.second)) {
        figures.collections = figures.objects * (last_cycle + 1) - figures.collections;
        figures.time = figures.objects * last_time - figures.time;
    }
    return figures;
}

/* False if the row must wait, since its stack is in a batch that has not been harvested. */
static bool write_row(FateRow *row, bool ages_too)
{
    const ContextNode *birth = (const ContextNode *)(uintptr_t)row->key.first;
    FateSums now = figures_of(row), before = row->written;

    if (now.objects == before.objects && (!ages_too || memcmp(&now, &before, sizeof now) == 0))
        return true;
    if (!birth->id)
        return false;
    log_lifetime(stream, (LogLifetime){
                             .type = birth->id,
                             .stack = birth->parent->id,
                             .fate = (Fate)row->key.second,
                             .objects = (int64_t)(now.objects - before.objects),
                             .bytes = (int64_t)(now.bytes - before.bytes),
                             .age_collections = (int64_t)(now.collections - before.collections),
                             .age_time = (int64_t)(now.time - before.time),
                         });
    row->written = now;
    return true;
}

void lifetimes_write(bool ages_too)
{
    pthread_mutex_lock(&lock);
    if (unwritten || ages_too) {
        unwritten = false;
        for (size_t slot = 0; slot < rows.capacity; slot++) {
            FateRow *row = table_slot(&rows, slot);

            unwritten |= row && !write_row(row, ages_too);
        }
    }
    pthread_mutex_unlock(&lock);
}
