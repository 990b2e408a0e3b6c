/* The report as a table for people. */
#include "analysis/catalog/summary.h"
#include "export/report_rows.h"

/* Deeper rows give their depth as a number, or 100,000 frames would take gigabytes of blanks. */
enum { MOST_INDENTS = 60, SHARE_WIDTH = 6 };

static void write_heading(const Report *report, FILE *out)
{
    const Tree *tree = report->tree;
    const View *view = report->view;
    int before = tree_find_column(tree, "before"), after = tree_find_column(tree, "after");
    Text line = { 0 };

    text_format(&line, "%s: %s", *tree->metric ? tree->metric : "total",
                tree_figure(tree, 0, COLUMN_TOTAL, report->style).text);
    if (before >= 0 && after >= 0)
        text_format(&line, ", from %s to %s", tree_figure(tree, 0, before, report->style).text,
                    tree_figure(tree, 0, after, report->style).text);
    if (view->idle && strcmp(tree->metric, view_metric_name(view)) == 0)
        text_format(&line, "; %s idle left out (--idle)",
                    figure_share(view->idle, view->idle + view->unfocused).text);
    if (view->flattened)
        text_format(&line, "; system nodes hidden (--system)");
    if (view->no_user_code)
        text_format(&line, "; no user code, so system nodes are shown");
    if (tree->note)
        text_format(&line, "; %s", tree->note);
    write_plain(out, text_slice(&line));
    fputs("\n\n", out);
    array_free(&line);
}

static Slice cell_of(const Report *report, NodeId row, int column, Text *out)
{
    const Tree *tree = report->tree;
    const Column *about = &tree->columns[column];
    int64_t value = tree_value(tree, row, column);

    if (about->kind == CELL_TEXT)
        return slice_of(tree_text(tree, row, column));
    out->count = 0;
    text_add(out, slice_of(tree_figure(tree, row, column, report->style).text));
    if (about->kind == CELL_SHARE && value != NO_VALUE)
        text_format(out, " %*s", SHARE_WIDTH, figure_share(value, tree_total(tree, 0)).text);
    return text_slice(out);
}

/* 0 for a column that is not shown or has nothing in it. */
static int column_width(const Report *report, const ReportRows *rows, int column, Text *scratch)
{
    const char *title = report->tree->columns[column].title;
    int width = 0;

    for (size_t i = 0; title && i < rows->shown.count; i++) {
        int needed = slice_width(cell_of(report, rows->shown.items[i], column, scratch));

        width = MAX(width, needed);
    }
    return width ? MAX(width, slice_width(slice_of(title))) : 0;
}

static void write_cell(FILE *out, Slice text, int width, CellKind kind)
{
    int padding = MAX(width - slice_width(text), 0);

    if (width == 0)
        return;
    fprintf(out, "%*s", kind == CELL_TEXT ? 0 : padding, "");
    write_plain(out, text);
    fprintf(out, "%*s  ", kind == CELL_TEXT ? padding : 0, "");
}

static void write_name(const Node *node, FILE *out)
{
    fprintf(out, "%*s", 2 * (int)MIN(node->depth, MOST_INDENTS), "");
    if (node->depth > MOST_INDENTS)
        fprintf(out, "[%u] ", (unsigned)node->depth);
    write_plain(out, slice_of(node->label->name));
    fputc('\n', out);
}

typedef struct {
    const Report *report;
    FILE *out;
    int widths[MOST_COLUMNS];
    Text scratch;
} Table;

static void write_row(const Tree *tree, NodeId row, void *context)
{
    Table *table = context;

    for (int i = 0; i < tree->column_count; i++)
        write_cell(table->out, cell_of(table->report, row, i, &table->scratch), table->widths[i],
                   tree->columns[i].kind);
    write_name(tree_node(tree, row), table->out);
}

static void write_table(const Report *report, FILE *out)
{
    const Tree *tree = report->tree;
    ReportRows rows = report_rows(report);
    Table table = { report, .out = out };

    write_heading(report, out);
    for (int i = 0; i < tree->column_count; i++) {
        table.widths[i] = column_width(report, &rows, i, &table.scratch);
        write_cell(out, slice_of(tree->columns[i].title), table.widths[i], tree->columns[i].kind);
    }
    write_plain(out, slice_of(tree->title));
    fputs(rows.shown.count ? "\n" : ": none\n", out);
    report_visit(report, &rows, write_row, &table);
    if (rows.more)
        fputs("\nThere are more rows; --top 0 shows all.\n", out);
    array_free(&rows.shown);
    array_free(&table.scratch);
}

static void write_summary_row(const Tree *tree, NodeId row, FILE *out)
{
    const Node *node = tree_node(tree, row);
    Section section = tree_node(tree, node->parent)->label->id;
    Slice name = slice_of(node->label->name), value = slice_of(tree_text(tree, row, SUMMARY_VALUE));
    bool has_share = value.length && tree->columns[COLUMN_TOTAL].kind == CELL_SHARE;

    fputs("  ", out);
    if (section == SECTION_RECORDING || section == SECTION_LIST) {
        write_cell(out, name, MAX(slice_width(name), 14), CELL_TEXT);
        name = value;
    } else if (section != SECTION_WARNINGS) {
        write_cell(out, value, MAX(slice_width(value), 10), CELL_AMOUNT);
        fprintf(out, "%*s  ", SHARE_WIDTH,
                has_share ? figure_share(tree_total(tree, row), tree_total(tree, node->parent)).text
                          : "");
    }
    write_plain(out, name);
    fputc('\n', out);
}

static void write_summary(Tree *tree, FILE *out)
{
    for (NodeId row = 0; (row = tree_next(tree, row, true));) {
        if (tree_node(tree, row)->depth)
            write_summary_row(tree, row, out);
        else
            fprintf(out, "%s%s\n", row > 1 ? "\n" : "", tree_node(tree, row)->label->name);
    }
}

void write_text_report(const Report *report, FILE *out)
{
    if (strcmp(report->name, "summary") == 0)
        write_summary(report->tree, out);
    else
        write_table(report, out);
}
