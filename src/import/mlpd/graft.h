/* Puts what the tracer found into the profile. */
#ifndef PROWL_IMPORT_MLPD_GRAFT_H
#define PROWL_IMPORT_MLPD_GRAFT_H

#include "import/mlpd/methods.h"
#include "import/mlpd/threads.h"

/* Set the first two fields, and the metrics before the first call; zero the rest. */
typedef struct {
    Methods *methods;
    Threads *threads;
    int time_metric, calls_metric;
    ARRAY(StackId) stacks; /* by path, less 1 */

    const Batch *batch;
    size_t next_path, next_sum, next_span;
} Graft;

void graft_begin_batch(Graft *graft, const Batch *batch);
StackId graft_stack(Graft *graft, PathId path);

/* Publishes the batch's sums and spans up to these counts. */
void graft_publish(Graft *graft, size_t sums, size_t spans);

void graft_end_batch(Graft *graft);
void graft_free(Graft *graft);

#endif
