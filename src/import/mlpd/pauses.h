/*
 * Turns the collector's phases into events, one for each time that the world stops. A stop can
 * hold several collections, and a concurrent collection spans several stops.
 */
#ifndef PROWL_IMPORT_MLPD_PAUSES_H
#define PROWL_IMPORT_MLPD_PAUSES_H

#include "import/mlpd/batch.h"

/* Set `builder` and zero the rest. */
typedef struct {
    Builder *builder;
    int64_t heap_size;
    struct Pause {
        Event event; /* has a name once a collection has been seen */
        bool begun;
        int64_t stopped;
    } current, last;
} Pauses;

/* Takes a RECORD_GC_PHASE. */
void pauses_take(Pauses *pauses, const MlpdRecord *record, ThreadId thread);

/* `shut_down`: the log reaches the program's end. */
void pauses_finish(Pauses *pauses, bool shut_down);

#endif
