/* Finds debug files by build id, for the code that a recording could not name or place. */
#ifndef PROWL_IMPORT_LATE_SEARCH_H
#define PROWL_IMPORT_LATE_SEARCH_H

#include "model/builder.h"
#include "util/source.h"

#define DEBUGINFOD "debuginfod"

typedef struct {
    /* Is told of the bytes of a folder's files, with no size; or of so many downloads, of all. */
    Watcher watcher;
    bool is_quiet;   /* else a download shows its progress on standard error */
    bool is_stopped; /* by the watcher; what was found until then is still used */
    size_t named;    /* frames */
} SymbolSearch;

/*
 * `place` is a folder to search for files of any name, or DEBUGINFOD. The profile changes only
 * after the watcher's last call, so that may draw it.
 */
bool name_from_symbols(Builder *builder, const char *place, SymbolSearch *search, Error *err);

#endif
