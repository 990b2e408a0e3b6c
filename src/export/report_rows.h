/* What the formats of a report share. */
#ifndef PROWL_EXPORT_REPORT_ROWS_H
#define PROWL_EXPORT_REPORT_ROWS_H

#include "export/report.h"

typedef struct {
    NodeList shown; /* depth first */
    bool more;      /* some rows were left out */
    bool preview;   /* there are too many to hold, and `shown` has only some */
} ReportRows;

/* Free `shown` with array_free. Growing the rows can give the tree a note, so this comes first. */
ReportRows report_rows(const Report *report);

/* All the rows, also beyond a preview. It can be called once. */
void report_visit(const Report *report, const ReportRows *rows, RowVisitor *visit, void *context);

void write_text_report(const Report *report, FILE *out);
void write_csv_report(const Report *report, FILE *out);
void write_json_report(const Report *report, FILE *out);
void write_xml_report(const Report *report, FILE *out);
void write_svg_report(const Report *report, FILE *out);
void write_quickfix_report(const Report *report, FILE *out);

#endif
