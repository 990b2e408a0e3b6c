/* A descriptor that becomes readable at intervals. */
#ifndef PROWL_UTIL_TICKER_H
#define PROWL_UTIL_TICKER_H

#include <stdint.h>

#include "util/error.h"

/* -1 on failure. Close it when done. */
int ticker_open(int64_t interval, Error *err);
void ticker_set(int ticker, int64_t interval);

/* From a half to one and a half of it, so that what recurs does not keep step with a program. */
int64_t jittered(int64_t interval);

/* Makes it unreadable until the next tick. */
void ticker_take(int ticker);

#endif
