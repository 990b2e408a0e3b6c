/* Puts one process's messages from the spool into the log, with names for their addresses. */
#ifndef PROWL_RECORD_PRELOAD_STREAM_H
#define PROWL_RECORD_PRELOAD_STREAM_H

#include "record/preload/spool_format.h"
#include "record/stacks.h"

typedef struct Stream Stream;

/* All zeros but for the first two to begin with. Metrics are defined when first needed. */
typedef struct {
    Modules *modules;
    Stacks *stacks;
    LogId samples_metric, time_metric, calls_metric, heap_metrics[HEAP_VALUES];
} StreamShared;

Stream *stream_new(StreamShared *shared, const SpoolBatch *first);
void stream_free(Stream *stream);
int64_t stream_id(const Stream *stream);

/* False once the process has ended. A message that makes no sense is skipped. */
bool stream_take(Stream *stream, Slice messages);

#endif
