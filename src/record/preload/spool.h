/* Follows the file that preloaded agents append to, and hands each batch to its stream. */
#ifndef PROWL_RECORD_PRELOAD_SPOOL_H
#define PROWL_RECORD_PRELOAD_SPOOL_H

#include "record/preload/stream.h"

typedef struct Spool Spool;

/* Creates the file. Borrows `shared`. */
Spool *spool_new(SpoolShared *shared, Error *err);

void spool_free(Spool *spool);

/* Logs the batches that have arrived, and gives their room on disk back. */
void spool_work(Spool *spool);

/* How many processes have loaded the recorder. */
size_t spool_process_count(const Spool *spool);

#endif
