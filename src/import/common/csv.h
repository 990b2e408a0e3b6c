/* Cells and numbers, as programs and spreadsheets in any locale write them. */
#ifndef PROWL_IMPORT_COMMON_CSV_H
#define PROWL_IMPORT_COMMON_CSV_H

#include "util/text.h"

/* Set `separator` and zero the rest. */
typedef struct {
    char separator;
    ARRAY(Slice) cells; /* trimmed and unquoted; they hold until the next split */
    Text unquoted;
} CsvRow;

/* False if a quote is left open. */
bool csv_split(CsvRow *row, Slice line);

/* Empty for a column that the row lacks. */
Slice csv_cell(const CsvRow *row, size_t column);
void csv_free(CsvRow *row);

/*
 * A number with its digits in groups or not, times 10^decimals. `decimal_mark` decides `1,234` and
 * `1.234`, which are thousands if it is NUL.
 */
bool parse_grouped(Slice text, char decimal_mark, int decimals, int64_t *value);

/* The number's decimal mark if its shape tells, else NUL. */
char decimal_mark_of(Slice text);

#endif
