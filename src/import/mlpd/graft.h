/* Joins a batch's stretches to the stacks that their threads really had. */
#ifndef PROWL_IMPORT_MLPD_GRAFT_H
#define PROWL_IMPORT_MLPD_GRAFT_H

#include "import/mlpd/methods.h"
#include "import/mlpd/threads.h"

typedef struct {
    Methods *methods;
    Threads *threads;
    int time_metric, calls_metric;
    Batch *batch;
    uint32_t placed; /* the batch's calls before this one have their stacks */
} Graft;

void graft_begin(Graft *graft, Batch *batch);

/* The stack of a call in the stretch that is next to be grafted. */
StackId graft_stack(Graft *graft, uint32_t call);

void graft_stretch(Graft *graft, const Stretch *stretch);

/* Takes a RECORD_LEAVE. */
void graft_leave(Graft *graft, LogThread *thread, const Record *record);

#endif
