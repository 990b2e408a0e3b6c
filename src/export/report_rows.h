/* What the formats of a report share. */
#ifndef PROWL_EXPORT_REPORT_ROWS_H
#define PROWL_EXPORT_REPORT_ROWS_H

#include "export/report.h"

typedef struct {
    ARRAY(NodeId) shown; /* depth first */
    bool more;           /* some rows were left out */
} ReportRows;

/* Free `shown` with array_free. */
ReportRows report_rows(const Report *report);

/*
 * For formats that need each row only once. Take the rows before writing the head, since growing a
 * tree can give it a note; visiting frees them.
 */
ReportRows report_rows_for_one_pass(const Report *report);
void report_visit(const Report *report, ReportRows *rows, RowVisitor *visit, void *context);

void write_text_report(const Report *report, FILE *out);
void write_csv_report(const Report *report, FILE *out);
void write_json_report(const Report *report, FILE *out);
void write_xml_report(const Report *report, FILE *out);
void write_quickfix_report(const Report *report, FILE *out);

#endif
