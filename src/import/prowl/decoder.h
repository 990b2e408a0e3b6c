/* Turns a log's bytes into a profile, in pieces as they arrive. */
#ifndef PROWL_IMPORT_PROWL_DECODER_H
#define PROWL_IMPORT_PROWL_DECODER_H

#include "log/writer.h"
#include "model/builder.h"

typedef struct Decoder Decoder;

Decoder *decoder_new(Builder *builder);
void decoder_free(Decoder *decoder);

/* Leaves out single calls, and the times of a saved profile's samples. */
void decoder_keep_costs_only(Decoder *decoder);

/* Returns how many bytes it used. Offer the rest again once more have come. */
size_t decoder_feed(Decoder *decoder, Slice bytes);

/* A log that is decoded as it is written. Close it first. NULL, with errno, on failure. */
LogWriter *decoder_open_log(Decoder *decoder);

/* Keeps memory flat where threads never stop coming, at the price of telling minor ones apart. */
void decoder_pool_threads(Decoder *decoder);

/* False if the log is of a later version, or the builder has failed. */
bool decoder_ok(const Decoder *decoder, Error *err);

/* Warns of whatever the log left unfinished. `unused` is what the last feed left over. */
void decoder_finish(Decoder *decoder, size_t unused, bool still_written);

/* Whether some writer has this file open. */
bool log_has_writer(int fd);

#endif
