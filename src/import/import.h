/* Opens a profile of any format. Content picks the reader; a file's name never does. */
#ifndef PROWL_IMPORT_IMPORT_H
#define PROWL_IMPORT_IMPORT_H

#include "import/importer.h"

/* NULL after the last. */
const Importer *importer_at(size_t index);

/* Reads one file, or standard input for "-", into an empty profile. */
bool import_into(Builder *builder, const char *path, const ImportOptions *options, Error *err);

/* Reads a file and merges it into a profile, to add to it or to be compared with it. */
bool import_more(Builder *builder, const char *path, bool as_baseline, const ImportOptions *options,
                 Error *err);

/* Reads and merges one or more files into an empty profile. */
bool import_all(Builder *builder, char *const *paths, size_t count, const ImportOptions *options,
                Error *err);

#endif
