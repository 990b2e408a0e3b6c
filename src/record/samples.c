#include "record/samples.h"

typedef struct TallyEntry {
    LogSample where;
    int64_t samples, events;
} TallyEntry;

void tally_add(Tally *tally, LogSample where, int64_t samples, int64_t events)
{
    uint64_t place = pack_pair(where.stack, where.thread);

    if (!map_get(&tally->by_place, place)) {
        array_push(&tally->entries, (TallyEntry){ .where = where });
        map_put(&tally->by_place, place, (uint32_t)tally->entries.count);
    }

    TallyEntry *entry = &tally->entries.items[map_get(&tally->by_place, place) - 1];

    entry->samples += samples;
    entry->events += events;
}

static void define_metrics(Tally *tally, LogWriter *log)
{
    LogMetric metric = { .name = slice_of(tally->event ? tally->event : "samples"),
                         .is_default = tally->is_default };

    if (!tally->event) {
        tally->samples_metric = log_metric(log, metric);
        return;
    }

    char *name = xformat("%s.samples", tally->event);

    tally->events_metric = log_metric(log, metric);
    tally->samples_metric = log_metric(log, (LogMetric){ .name = slice_of(name) });
    free(name);
}

void tally_flush(Tally *tally, LogWriter *log)
{
    if (tally->entries.count > 0 && !tally->samples_metric)
        define_metrics(tally, log);
    for (size_t i = 0; i < tally->entries.count; i++) {
        const TallyEntry *entry = &tally->entries.items[i];
        LogValue values[] = { { tally->samples_metric, entry->samples },
                              { tally->events_metric, entry->events } };

        log_sample(log, entry->where, values, tally->event ? 2 : 1, NULL);
    }
    tally->entries.count = 0;
    map_free(&tally->by_place);
}

void tally_free(Tally *tally)
{
    map_free(&tally->by_place);
    array_free(&tally->entries);
}
