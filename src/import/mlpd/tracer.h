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

/* After the last batch: puts a part of what is left into an empty one. False if nothing is. */
bool tracer_drain(Tracer *tracer, Batch *batch);
void tracer_free(Tracer *tracer);

#endif
