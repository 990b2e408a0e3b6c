/*
 * Steps through the top level of a pprof message. Unpacking it in one piece would take many times
 * its size, and could not look at a file's head or save what precedes a cut.
 */
#ifndef PROWL_IMPORT_PPROF_FIELDS_H
#define PROWL_IMPORT_PPROF_FIELDS_H

#include "util/cursor.h"

enum {
    PPROF_SAMPLE_TYPE = 1,
    PPROF_SAMPLE = 2,
    PPROF_MAPPING = 3,
    PPROF_LOCATION = 4,
    PPROF_FUNCTION = 5,
    PPROF_STRING = 6,
    PPROF_DROP_FRAMES = 7,
    PPROF_KEEP_FRAMES = 8,
    PPROF_DURATION = 10,
    PPROF_PERIOD_TYPE = 11,
    PPROF_PERIOD = 12,
    PPROF_COMMENT = 13,
    PPROF_DEFAULT_TYPE = 14,
};

typedef struct {
    uint64_t number;
    uint64_t value;
    Slice bytes;
} PprofField;

/* False at the end and at damage; at a cut, the cursor is also overrun. */
bool pprof_next_field(Cursor *cursor, PprofField *field);

/* Takes the first of the profiles that were appended to each other, or else the whole file. */
Slice take_pprof_profile(Slice *file);

#endif
