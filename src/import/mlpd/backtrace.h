/* Decodes the lists of methods that events carry into a batch's `frames`. */
#ifndef PROWL_IMPORT_MLPD_BACKTRACE_H
#define PROWL_IMPORT_MLPD_BACKTRACE_H

#include "import/mlpd/event_decoder.h"

/* Both fill the record's `words` and `backtrace`. */
void decode_backtrace(EventDecoder *decoder, MlpdRecord *record);
void decode_sample_frames(EventDecoder *decoder, MlpdRecord *record);

#endif
