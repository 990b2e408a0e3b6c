/* What the readers of text formats share. */
#ifndef PROWL_IMPORT_COMMON_LINES_H
#define PROWL_IMPORT_COMMON_LINES_H

#include "import/importer.h"

/* Lines that a reader could not use. All zeros is none. */
typedef struct {
    uint64_t count, first;
} Skipped;

/* Notes the line that the source returned last. */
void skip_line(Skipped *skipped, const Source *in);

/* `expected` completes "is not ...". Says nothing if no line was skipped. */
void warn_of_skipped(const Skipped *skipped, Builder *out, const char *expected);

/* For a last line that has no end and shows that more should follow. A whole one needs no end. */
void warn_of_cut(const Source *in, Builder *out);

/* A probe's head without a last line that may have been cut; empty if the head is not text. */
Slice whole_lines(Slice head);

/*
 * A line without what terminals and web pages add: colour codes, NULs, and no-break spaces for
 * blanks. The result may lie in `clean`.
 */
Slice without_noise(Slice line, Text *clean);

/* Takes the last word, and the blanks around it, from the end of `text`. */
Slice take_last_word(Slice *text);

/* A decimal number that is the whole of `text` and fits a line number. */
bool parse_line_number(Slice text, uint32_t *line);

/* Takes ":LINE" from the end of a path. 0 if it has none. */
uint32_t take_line_suffix(Slice *path);

/* Adds a number that may have a fraction, giving the metric the decimals that it needs. */
bool add_decimal(Builder *out, Sample where, int metric, Slice number);

#endif
