/* Follows the file that preloaded recorders append to, and hands each batch to its stream. */
#ifndef PROWL_RECORD_PRELOAD_SPOOL_H
#define PROWL_RECORD_PRELOAD_SPOOL_H

#include "record/stacks.h"

typedef struct Spool Spool;

/* Creates the file. Borrows the modules and the stacks. */
Spool *spool_new(const char *run_folder, Modules *modules, Stacks *stacks, Error *err);

void spool_free(Spool *spool);

/* Logs the batches that have arrived, and gives their room on disk back. */
void spool_work(Spool *spool);

bool spool_has_samples(const Spool *spool);
bool spool_has_calls(const Spool *spool);

/* How many processes have loaded the recorder. */
size_t spool_process_count(const Spool *spool);

#endif
