/* Finds debug files and copies of programs, for the modules of a profile that has been read. */
#ifndef PROWL_IMPORT_LATE_SEARCH_H
#define PROWL_IMPORT_LATE_SEARCH_H

#include "import/common/shelf.h"
#include "model/builder.h"

typedef struct {
    Shelf shelf;     /* its owner frees it */
    bool has_helped; /* with names, lines or machine code */
} SymbolSearch;

/*
 * `place` is a folder, or DEBUGINFOD. The profile changes only after the last call of the shelf's
 * watcher, so that may draw it.
 */
bool name_from_symbols(Builder *builder, const char *place, SymbolSearch *search, Error *err);

#endif
