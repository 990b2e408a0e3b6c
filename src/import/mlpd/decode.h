/* The layouts of events, in every data version. */
#ifndef PROWL_IMPORT_MLPD_DECODE_H
#define PROWL_IMPORT_MLPD_DECODE_H

#include "import/mlpd/event_decoder.h"

/* Whether a time follows this event code. */
bool event_has_time(unsigned version, uint8_t code);

/*
 * Reads the fields after the time, of any event but an entry or exit, into `record`, which stays
 * RECORD_NONE if prowl has no use for it. Counter events add their own records to the batch.
 * False if the event is unknown.
 */
bool decode_event(EventDecoder *decoder, uint8_t code, MlpdRecord *record);

#endif
