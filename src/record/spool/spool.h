/* Follows the file that a recorder's agents append to, and hands each batch to its stream. */
#ifndef PROWL_RECORD_SPOOL_SPOOL_H
#define PROWL_RECORD_SPOOL_SPOOL_H

#include "record/spool/stream.h"

typedef struct Spool Spool;

/* Creates the file. Borrows `shared`. */
Spool *spool_new(SpoolShared *shared, Error *err);

void spool_free(Spool *spool);

/* Logs the batches that have arrived, and gives their room on disk back. False if it has stopped at
 * one whose runtime has yet to name its code. */
bool spool_work(Spool *spool, bool waits_for_names);

/* How many processes have loaded the recorder. */
size_t spool_process_count(const Spool *spool);

#endif
