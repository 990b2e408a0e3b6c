/* Reports for programs. Names are whole, and figures exact. */
#include "export/report_rows.h"

/* How a format writes one field of a row. Fields with nothing in them have an empty value. */
typedef void FieldWriter(FILE *out, const char *key, const char *value, bool is_text);

static const char *cell_of(const Tree *tree, NodeId row, int column, Figure *figure)
{
    int64_t value = tree_value(tree, row, column);

    if (tree->columns[column].kind == CELL_TEXT)
        return tree_text(tree, row, column);
    if (value == NO_VALUE)
        return "";
    *figure = figure_exact(value, tree->columns[column].scale);
    return figure->text;
}

/* All but the name, which comes first. */
static void write_fields(const Tree *tree, NodeId row, FieldWriter *write, FILE *out)
{
    const Node *node = tree_node(tree, row);
    const Label *label = node->label;
    const Scale whole = { 0 };
    Figure figure;

    write(out, "module", label->module, true);
    if (!tree->flat)
        write(out, "depth", figure_exact(node->depth, whole).text, false);
    for (int i = 0; i < tree->column_count; i++) {
        int column = i == COLUMN_TOTAL ? COLUMN_SELF : i == COLUMN_SELF ? COLUMN_TOTAL : i;

        write(out, tree->columns[column].key, cell_of(tree, row, column, &figure),
              tree->columns[column].kind == CELL_TEXT);
    }
    write(out, "file", label->file, true);
    if (tree_find_column(tree, "line") < 0)
        write(out, "line", label->line ? figure_exact(label->line, whole).text : "", false);
}

static void write_head(const Report *report, FieldWriter *write, FILE *out)
{
    const Tree *tree = report->tree;
    Scale scale = tree->columns[COLUMN_TOTAL].scale;
    Figure figure;

    write(out, "metric", tree->metric, true);
    write(out, "unit", unit_name(scale.unit), true);
    write(out, "total", cell_of(tree, 0, COLUMN_TOTAL, &figure), false);
    for (int column = 0; column < tree->column_count; column++)
        if (strcmp(tree->columns[column].key, "before") == 0 ||
            strcmp(tree->columns[column].key, "after") == 0 ||
            (column && column == tree->margin_column))
            write(out, tree->columns[column].key, cell_of(tree, 0, column, &figure), false);
    if (report->view->idle && strcmp(tree->metric, view_metric_name(report->view)) == 0)
        write(out, "idle", figure_exact(report->view->idle, view_scale(report->view)).text, false);
    write(out, "note", tree->note ? tree->note : "", true);
}

static void write_json_field(FILE *out, const char *key, const char *value, bool is_text)
{
    if (!*value)
        return;
    fprintf(out, ", \"%s\": ", key);
    if (is_text)
        write_json(out, slice_of(value));
    else
        fputs(value, out);
}

typedef struct {
    FILE *out;
    bool begun;
} JsonRows;

static void write_json_row(const Tree *tree, NodeId row, void *context)
{
    JsonRows *rows = context;

    fputs(rows->begun ? ",\n  {\"name\": " : "\n  {\"name\": ", rows->out);
    write_json(rows->out, slice_of(tree_node(tree, row)->label->name));
    write_fields(tree, row, write_json_field, rows->out);
    fputc('}', rows->out);
    rows->begun = true;
}

void write_json_report(const Report *report, FILE *out)
{
    ReportRows rows = report_rows(report);
    const char *warning;

    fprintf(out, "{\"view\": \"%s\"", report->name);
    write_head(report, write_json_field, out);
    fputs(", \"warnings\": [", out);
    for (size_t i = 0; (warning = view_warning(report->view, i)); i++) {
        fputs(i ? ", " : "", out);
        write_json(out, slice_of(warning));
    }
    fputs("],\n \"rows\": [", out);
    report_visit(report, &rows, write_json_row, &(JsonRows){ .out = out });
    array_free(&rows.shown);
    fputs("]}\n", out);
}

static void write_xml_field(FILE *out, const char *key, const char *value, bool is_text)
{
    (void)is_text;
    if (!*value)
        return;
    fprintf(out, " %s=\"", key);
    write_xml(out, slice_of(value));
    fputc('"', out);
}

static void write_xml_row(const Tree *tree, NodeId row, void *out)
{
    fputs("  <row", out);
    write_xml_field(out, "name", tree_node(tree, row)->label->name, true);
    write_fields(tree, row, write_xml_field, out);
    fputs("/>\n", out);
}

void write_xml_report(const Report *report, FILE *out)
{
    ReportRows rows = report_rows(report);
    const char *warning;

    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<report view=\"%s\"", report->name);
    write_head(report, write_xml_field, out);
    fputs(">\n", out);
    for (size_t i = 0; (warning = view_warning(report->view, i)); i++) {
        fputs("  <warning>", out);
        write_xml(out, slice_of(warning));
        fputs("</warning>\n", out);
    }
    report_visit(report, &rows, write_xml_row, out);
    array_free(&rows.shown);
    fputs("</report>\n", out);
}

/* An apostrophe keeps a spreadsheet from running text as a formula. */
static void write_csv_text(FILE *out, const char *value)
{
    Slice text = slice_of(value), start = slice_trim(text);
    bool quoted = strpbrk(value, ",;\"") != NULL;

    fputs(quoted ? "\"" : "", out);
    if (start.length && strchr("=+-@", *start.data))
        fputc('\'', out);
    for (size_t at; (at = slice_find(text, "\"")) != SLICE_NOT_FOUND;
         text = slice_tail(text, at + 1)) {
        write_plain(out, slice_head(text, at));
        fputs("\"\"", out);
    }
    write_plain(out, text);
    fputs(quoted ? "\"" : "", out);
}

static void write_csv_field(FILE *out, const char *key, const char *value, bool is_text)
{
    (void)key;
    fputc(',', out);
    if (is_text)
        write_csv_text(out, value);
    else
        fputs(value, out);
}

static void write_csv_key(FILE *out, const char *key, const char *value, bool is_text)
{
    (void)value, (void)is_text;
    fprintf(out, ",%s", key);
}

static void write_csv_row(const Tree *tree, NodeId row, void *out)
{
    write_csv_text(out, tree_node(tree, row)->label->name);
    write_fields(tree, row, write_csv_field, out);
    fputc('\n', out);
}

void write_csv_report(const Report *report, FILE *out)
{
    ReportRows rows = report_rows(report);

    fputs("name", out);
    write_fields(report->tree, 0, write_csv_key, out);
    fputc('\n', out);
    report_visit(report, &rows, write_csv_row, out);
    array_free(&rows.shown);
}
