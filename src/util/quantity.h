/* Amounts as people type them. */
#ifndef PROWL_UTIL_QUANTITY_H
#define PROWL_UTIL_QUANTITY_H

#include "util/error.h"
#include "util/slice.h"

/* A positive number, and perhaps k, M, G or T as powers of `base`. */
bool take_prefixed(Slice *text, double base, uint64_t *value);

bool parse_size(Slice text, uint64_t *bytes, Error *err);

/* With its unit, such as 500ms. */
bool parse_duration(Slice text, int64_t *nanoseconds, Error *err);

#endif
