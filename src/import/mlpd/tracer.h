/*
 * Follows each thread's stack from stretch to stretch, and adds its calls up by path until their
 * slice of time is over: a log has dozens of calls to each sample. It must see the batches in
 * order, but leaves the profile alone, so any thread can run it.
 */
#ifndef PROWL_IMPORT_MLPD_TRACER_H
#define PROWL_IMPORT_MLPD_TRACER_H

#include "import/mlpd/batch.h"

typedef struct Tracer Tracer;

Tracer *tracer_new(void);
void tracer_run(Tracer *tracer, Batch *batch);

/* Ends the calls still open, puts all that is left into an empty batch, and frees the tracer. */
void tracer_finish(Tracer *tracer, Batch *last);

#endif
