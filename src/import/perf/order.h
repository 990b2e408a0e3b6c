/*
 * Hands out the kernel's records in order of time, while holding few of them.
 *
 * perf copies each processor's buffer in turn, and marks the end of each such round. No record is
 * older than the newest of two rounds before, so all up to that one can be let go. With --threads
 * each buffer has a file of its own, and these are merged.
 */
#ifndef PROWL_IMPORT_PERF_ORDER_H
#define PROWL_IMPORT_PERF_ORDER_H

#include "import/perf/file.h"

typedef struct RecordOrder RecordOrder;

/* Borrows both. NULL if the files of a folder cannot be opened. */
RecordOrder *order_new(PerfFile *file, Source *in, Watcher watcher, Error *err);
void order_free(RecordOrder *order);

/* False after the last. The record holds until the next call. */
bool order_next(RecordOrder *order, PerfRecord *record, uint64_t *time);

/* False if reading a file of a folder has failed or was cancelled. */
bool order_ok(const RecordOrder *order, Error *err);

#endif
