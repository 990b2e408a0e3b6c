/* Finds debug files by build id, for the code that a recording could not name or place. */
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
