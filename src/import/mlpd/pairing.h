/*
 * Pairs a batch's entries with their exits, stretch by stretch.
 *
 * The stack that a stretch starts from is unknown here, so an exit that does not match its latest
 * entry ends the stretch, and is left for the tracer to judge.
 */
#ifndef PROWL_IMPORT_MLPD_PAIRING_H
#define PROWL_IMPORT_MLPD_PAIRING_H

#include "import/mlpd/batch.h"
#include "import/mlpd/fields.h"

enum { CODE_LEAVE = 0x13, CODE_ENTER = 0x23, CODE_UNWIND = 0x33 };

/* Set `batch` and zero the rest. */
typedef struct {
    Batch *batch;
    bool in_stretch;
    uint64_t thread;
    int64_t now, deadline;
    unsigned depth;
    struct OpenEntry {
        int64_t time;
        Call *call;
    } open[DEEPEST_IN_STRETCH];
} Pairing;

/* Takes one entry or exit, whose code and time have been read, and perhaps many that follow. */
void pair_calls(Pairing *pairing, Fields *in, uint8_t code);
void pairing_end_stretch(Pairing *pairing);

static inline StretchPosition pairing_position(const Pairing *pairing)
{
    return (StretchPosition){ (uint32_t)pairing->batch->calls.count, (uint16_t)pairing->depth };
}

#endif
