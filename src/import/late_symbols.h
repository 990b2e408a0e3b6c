/* Names the functions that a recording knew only by their module's build id and their address. */
#ifndef PROWL_IMPORT_LATE_SYMBOLS_H
#define PROWL_IMPORT_LATE_SYMBOLS_H

#include "model/builder.h"

#define DEBUGINFOD "debuginfod"

/*
 * `place` is a folder to search for files of any name, or DEBUGINFOD. Adds to `named`. A download
 * shows its progress on standard error unless it is `quiet`.
 */
bool name_from_symbols(Builder *builder, const char *place, bool quiet, size_t *named, Error *err);

#endif
