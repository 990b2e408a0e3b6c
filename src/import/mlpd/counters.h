/* The runtime's counters, which are logged once a second if they have changed. */
#ifndef PROWL_IMPORT_MLPD_COUNTERS_H
#define PROWL_IMPORT_MLPD_COUNTERS_H

#include "import/mlpd/batch.h"
#include "util/hash.h"

/* Set `builder` and zero the rest. */
typedef struct {
    Builder *builder;
    Map numbers; /* from the log's index to 1 + ours */
    ARRAY(struct KnownCounter {
        StringId name;
        uint8_t unit;
        bool absolute;
        uint64_t bits; /* the last value */
    }) known;
} Counters;

/* These take a RECORD_COUNTER and a RECORD_READING. */
void counters_define(Counters *counters, const MlpdRecord *record);
void counters_read(Counters *counters, const MlpdRecord *record);
void counters_free(Counters *counters);

#endif
