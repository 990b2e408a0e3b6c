/* One event's samples, added up by stack and thread until they are written. */
#ifndef PROWL_RECORD_SAMPLES_H
#define PROWL_RECORD_SAMPLES_H

#include "log/writer.h"
#include "util/hash.h"
#include "util/memory.h"

/* All zeros is empty. The metrics are defined with the first sample. */
typedef struct {
    const char *event; /* borrowed; NULL is CPU time, whose one metric is `samples` */
    bool is_default;
    LogId samples_metric, events_metric;
    Map by_place;
    ARRAY(struct TallyEntry) entries;
} Tally;

/* All that are added between two flushes must be of one period. */
void tally_add(Tally *tally, LogSample where, int64_t samples, int64_t events);
void tally_flush(Tally *tally, LogWriter *log);
void tally_free(Tally *tally);

#endif
