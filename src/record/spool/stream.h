/* Puts one process's messages from the spool into the log, with names for their addresses. */
#ifndef PROWL_RECORD_SPOOL_STREAM_H
#define PROWL_RECORD_SPOOL_STREAM_H

#include "record/naming/samples.h"
#include "record/recorder.h"
#include "record/spool/messages.h"
#include "util/text.h"

typedef struct SpoolStream SpoolStream;

/* All zeros but for the first three to begin with. Metrics are defined when first needed. */
typedef struct {
    const Recorder *recorder;
    SampleTally samples;
    void (*spell_class)(Text *out, Slice name); /* if its agent tells of classes */
    LogId time_metric, calls_metric, heap_metrics[HEAP_VALUES];
} SpoolShared;

SpoolStream *stream_new(SpoolShared *shared, const SpoolBatch *first);
void stream_free(SpoolStream *stream);
int64_t stream_id(const SpoolStream *stream);

/* Whether the code that ran until then can be named yet. */
bool stream_has_names(const SpoolStream *stream, int64_t time);

/* False once the process has ended. A message that makes no sense is skipped. */
bool stream_take(SpoolStream *stream, Slice messages);

#endif
