/*
 * Folds a batch's entries and exits into stretches.
 *
 * The stack that a stretch starts from is unknown here, so an exit that does not match its latest
 * entry ends the stretch, and is left for the replay to judge.
 */
#ifndef PROWL_IMPORT_MLPD_FOLD_H
#define PROWL_IMPORT_MLPD_FOLD_H

#include "import/mlpd/batch.h"
#include "import/mlpd/fields.h"
#include "util/hash.h"

enum { CODE_LEAVE = 0x13, CODE_ENTER = 0x23, CODE_UNWIND = 0x33 };

/* Set `batch` and zero the rest. */
typedef struct {
    Batch *batch;
    Stretch stretch; /* under way if `open_call` is not 0 */
    uint64_t thread;
    int64_t slice_end;
    Index children;
} Folder;

/* Takes one entry or exit, whose code and time have been read, and perhaps many that follow. */
void fold_calls(Folder *folder, Fields *in, uint8_t code);

/* The call that is open on that thread, as an index into the batch's; 0 outside a stretch. */
static inline uint32_t fold_open_call(const Folder *folder, uint64_t thread)
{
    return thread == folder->thread ? folder->stretch.open_call : 0;
}

void fold_end_stretch(Folder *folder);
void fold_finish(Folder *folder);

#endif
