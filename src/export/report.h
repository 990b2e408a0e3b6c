/* Writes a tree as text for people, or as CSV, JSON or XML for programs. */
#ifndef PROWL_EXPORT_REPORT_H
#define PROWL_EXPORT_REPORT_H

#include "analysis/view/view.h"

typedef struct {
    const char *name; /* of the view, such as "stats" */
    const View *view;
    Tree *tree;
    size_t top; /* how many rows, or 0 for all; a tree keeps its heaviest */
    FigureStyle style;
    int width; /* of text, in columns; 0 for the usual */
} Report;

typedef struct {
    const char *name;
    void (*write)(const Report *report, FILE *out);
    bool shows_note;
    bool is_picture; /* of a tree whose totals add up */
} ReportFormat;

/* NULL after the last. The first is text. */
const ReportFormat *report_format(size_t index);
const char *report_format_name(size_t index);

#endif
