/* Plays decoded batches into a profile, in the order of the file. */
#ifndef PROWL_IMPORT_MLPD_REPLAY_H
#define PROWL_IMPORT_MLPD_REPLAY_H

#include "import/mlpd/batch.h"

typedef struct Replay Replay;

/* Following each object to its death is half the work on a log of allocations. */
Replay *replay_new(Builder *builder, const LogHeader *header, bool follow_objects);

/* The profile fills as the batches come, a little behind them. */
void replay_batch(Replay *replay, const Batch *batch);

/* Whether the program was not seen to end. */
bool replay_was_cut_off(const Replay *replay);

/* Completes the profile, and frees the replay. */
void replay_finish(Replay *replay);

#endif
