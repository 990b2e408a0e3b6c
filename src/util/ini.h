/* INI files, read by inih, with each mistake named by its line. */
#ifndef PROWL_UTIL_INI_H
#define PROWL_UTIL_INI_H

#include "util/error.h"

typedef struct {
    const char *section, *name, *value;
    int line;
} IniEntry;

/* Says what is wrong with the entry; the reader adds the file and the line. */
typedef bool (*IniHandler)(void *context, const IniEntry *entry, Error *err);

/* Stops at the first mistake. Comments take a line of their own, so a value may hold ; and #. */
bool ini_read(const char *path, IniHandler handler, void *context, Error *err);

/* yes, true, on or 1, and their opposites. */
bool ini_boolean(const char *value, bool *result, Error *err);

#endif
