/* Joins a batch's stretches to the stacks that their threads really had. */
#ifndef PROWL_IMPORT_MLPD_GRAFT_H
#define PROWL_IMPORT_MLPD_GRAFT_H

#include "import/mlpd/methods.h"
#include "import/mlpd/threads.h"

/* Set `methods`, and the metrics before the first stretch; zero the rest. */
typedef struct {
    Methods *methods;
    int time_metric, calls_metric;

    const Batch *batch;
    uint32_t next_call, next_long_call;

    LogThread *thread; /* of the stretch under way; else NULL */
    int64_t start;
    uint32_t last_path;
    struct Level {
        StackId stack;
        uint32_t path;   /* 0 if the call does not both begin and end in the stretch */
        int64_t callees; /* their time, for such a call */
    } levels[DEEPEST_IN_STRETCH + 1];
} Graft;

void graft_begin_batch(Graft *graft, const Batch *batch);

/* These take a RECORD_STRETCH, a RECORD_STRETCH_END and a RECORD_LEAVE. */
void graft_begin_stretch(Graft *graft, LogThread *thread, const Record *record);
void graft_end_stretch(Graft *graft, const Record *record);
void graft_leave(Graft *graft, LogThread *thread, const Record *record);

/* A thread's stack at the position of the record being replayed. */
StackId graft_stack(Graft *graft, const LogThread *thread, Position position);

#endif
