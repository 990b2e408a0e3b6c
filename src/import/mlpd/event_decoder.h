/* Where the decoding of a batch stands. */
#ifndef PROWL_IMPORT_MLPD_EVENT_DECODER_H
#define PROWL_IMPORT_MLPD_EVENT_DECODER_H

#include "import/mlpd/batch.h"
#include "import/mlpd/fields.h"

typedef struct {
    Fields in;
    Batch *batch;
    unsigned version;
} EventDecoder;

#endif
