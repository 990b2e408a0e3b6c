/* For binary formats that only their own tool can read: runs the tool and reads what it prints. */
#ifndef PROWL_IMPORT_COMMON_CONVERTER_H
#define PROWL_IMPORT_COMMON_CONVERTER_H

#include "import/import.h"

/* Stands for the file among a converter's arguments. */
#define CONVERTER_INPUT "/dev/fd/3"

typedef struct {
    const char *const *arguments; /* the program first, NULL last */
    const char *package;          /* Debian's, for when the program is missing */
    const Importer *reader;
} Converter;

/* Has the contract of an Importer's `read`. */
bool read_converted(const Converter *converter, Source *in, Builder *out,
                    const ImportOptions *options, Error *err);

#endif
