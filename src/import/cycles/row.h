/* Parses the lines of a cycle trace, as firmware prints them or a spreadsheet saves them. */
#ifndef PROWL_IMPORT_CYCLES_ROW_H
#define PROWL_IMPORT_CYCLES_ROW_H

#include "util/text.h"

typedef enum { FIELD_CYCLES, FIELD_EVENT, FIELD_FUNCTION, FIELD_CONTEXT, FIELD_KINDS } RowField;

/* All zeros until a heading or a first row has shown it. */
typedef struct {
    char separator;
    int columns[FIELD_KINDS]; /* -1 for a context that is missing */
    bool function_is_last;
} RowLayout;

typedef struct {
    uint64_t counter;
    bool is_entry;
    Slice cycles, function, context;
} CycleRow;

typedef enum {
    LINE_ROW,
    LINE_BAD_COUNTER, /* a row in all but that */
    LINE_HEADING,
    LINE_SHORT_HEADING, /* lacks a column that is needed */
    LINE_EMPTY,
    LINE_OTHER,
} LineKind;

/* The row may point into `scratch`. */
LineKind parse_trace_line(RowLayout *layout, Slice line, Text *scratch, CycleRow *row);

#endif
