/* The report as a table for people. */
#include "analysis/catalog/summary.h"
#include "export/report_rows.h"

enum { USUAL_WIDTH = 160, SHARE_WIDTH = 6, CELL_GAP = 2, NAME_ROOM = 28 };

static int width_of(const Report *report)
{
    return report->width ? report->width : USUAL_WIDTH;
}

/* Where a line ends that has so much room: after a clause if it can, and else after a word. */
static size_t line_end(Slice text, int room)
{
    size_t clause = 0, word = 0, at = 0;

    for (Slice rest = text; rest.length; at = text.length - rest.length) {
        if (at && text.data[at] == ' ')
            *(strchr(".;", text.data[at - 1]) ? &clause : &word) = at;
        if ((room -= character_width(take_character(&rest))) < 0 && at)
            return clause ? clause : word ? word : at;
    }
    return text.length;
}

/* The first line starts where the stream is, which is `indent` columns in. */
static void write_wrapped(const Report *report, FILE *out, int indent, Slice text)
{
    do {
        size_t end = line_end(text, MAX(width_of(report) - indent, NAME_ROOM));

        write_plain(out, slice_head(text, end));
        text = slice_tail(text, end);
        take_blanks(&text);
        fprintf(out, "\n%*s", text.length ? indent : 0, "");
    } while (text.length);
}

/* Ends the line. */
static void write_label(const Report *report, FILE *out, const Label *label, int used)
{
    Text name = { 0 };
    Slice rest =
        label_fit(label, NAME_FULL, MAX(width_of(report) - used, NAME_ROOM / 2 + 2), &name);
    size_t gap = report->style.ascii ? slice_find(rest, "…") : SLICE_NOT_FOUND;

    write_plain(out, slice_head(rest, gap));
    if (gap != SLICE_NOT_FOUND) {
        fputc('~', out);
        write_plain(out, slice_tail(rest, gap + strlen("…")));
    }
    fputc('\n', out);
    array_free(&name);
}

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
    if (before >= 0 && view->options.per_second)
        text_format(&line, " per second");
    if (view->idle && strcmp(tree->metric, view_metric_name(view)) == 0)
        text_format(&line, "; %s idle left out (--idle)",
                    figure_share(view->idle, view->idle + view->unfocused).text);
    if (view->flattened)
        text_format(&line, "; system nodes hidden (--system)");
    if (view->no_user_code)
        text_format(&line, "; no user code, so system nodes are shown");
    if (tree->note)
        text_format(&line, "; %s", tree->note);
    write_wrapped(report, out, 0, text_slice(&line));
    fputc('\n', out);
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

typedef struct {
    const Report *report;
    FILE *out;
    int widths[MOST_COLUMNS];
    int names_x;
    Text scratch;
} Table;

/* Rows too deep to indent give their depth as a number. */
static void write_name(const Table *table, const Node *node)
{
    int room = width_of(table->report) - table->names_x;
    uint32_t most_indents = (uint32_t)MAX(room - MAX(NAME_ROOM, room / 3), 0) / 2;
    int used = fprintf(table->out, "%*s", 2 * (int)MIN(node->depth, most_indents), "");

    if (node->depth > most_indents)
        used += fprintf(table->out, "[%u] ", (unsigned)node->depth);
    write_label(table->report, table->out, node->label, table->names_x + used);
}

/* Leaves out the columns that can best be spared, until the names have room. */
static void fit_columns(Table *table)
{
    const Tree *tree = table->report->tree;

    for (;;) {
        int sparest = -1;

        table->names_x = 0;
        for (int i = 0; i < tree->column_count; i++) {
            table->names_x += table->widths[i] ? table->widths[i] + CELL_GAP : 0;
            if (table->widths[i] && tree->columns[i].spare && i != tree->sort_column &&
                (sparest < 0 || tree->columns[i].spare >= tree->columns[sparest].spare))
                sparest = i;
        }
        if (sparest < 0 || table->names_x + NAME_ROOM <= width_of(table->report))
            return;
        table->widths[sparest] = 0;
    }
}

static void write_row(const Tree *tree, NodeId row, void *context)
{
    Table *table = context;

    for (int i = 0; i < tree->column_count; i++)
        write_cell(table->out, cell_of(table->report, row, i, &table->scratch), table->widths[i],
                   tree->columns[i].kind);
    write_name(table, tree_node(tree, row));
}

static void write_table(const Report *report, FILE *out)
{
    const Tree *tree = report->tree;
    ReportRows rows = report_rows(report);
    Table table = { report, .out = out };

    write_heading(report, out);
    for (int i = 0; i < tree->column_count; i++)
        table.widths[i] = column_width(report, &rows, i, &table.scratch);
    fit_columns(&table);
    for (int i = 0; i < tree->column_count; i++)
        write_cell(out, slice_of(tree->columns[i].title), table.widths[i], tree->columns[i].kind);

    Label title = label_of_text(
        tree_keep_text(report->tree, "%s%s", tree->title, rows.shown.count ? "" : ": none"));
    write_label(report, out, &title, table.names_x);
    report_visit(report, &rows, write_row, &table);
    if (rows.more)
        fputs("\nThere are more rows; --top 0 shows all.\n", out);
    array_free(&rows.shown);
    array_free(&table.scratch);
}

static void write_summary_row(const Report *report, NodeId row, FILE *out)
{
    enum { INDENT = 2, KEY_WIDTH = 14, VALUE_WIDTH = 10 };
    const Tree *tree = report->tree;
    const Node *node = tree_node(tree, row);
    Section section = tree_node(tree, node->parent)->label->id;
    Slice name = slice_of(node->label->name), value = slice_of(tree_text(tree, row, SUMMARY_VALUE));
    bool has_share = value.length && tree->columns[COLUMN_TOTAL].kind == CELL_SHARE;

    fprintf(out, "%*s", INDENT, "");
    if (section_is_prose(section)) {
        write_wrapped(report, out, INDENT, name);
    } else if (section == SECTION_RECORDING || section == SECTION_LIST) {
        Text key = { 0 };
        int width = MAX(slice_width(label_fit(node->label, NAME_FULL, width_of(report) / 2, &key)),
                        KEY_WIDTH);

        write_cell(out, text_slice(&key), width, CELL_TEXT);
        array_free(&key);
        write_wrapped(report, out, INDENT + width + CELL_GAP, value);
    } else {
        int width = MAX(slice_width(value), VALUE_WIDTH);

        write_cell(out, value, width, CELL_AMOUNT);
        fprintf(out, "%*s  ", SHARE_WIDTH,
                has_share ? figure_share(tree_total(tree, row), tree_total(tree, node->parent)).text
                          : "");
        write_label(report, out, node->label, INDENT + width + SHARE_WIDTH + 2 * CELL_GAP);
    }
}

static void write_summary(const Report *report, FILE *out)
{
    Tree *tree = report->tree;

    for (NodeId row = 0; (row = tree_next(tree, row, true));) {
        if (tree_node(tree, row)->depth)
            write_summary_row(report, row, out);
        else
            fprintf(out, "%s%s\n", row > 1 ? "\n" : "", tree_node(tree, row)->label->name);
    }
}

void write_text_report(const Report *report, FILE *out)
{
    if (strcmp(report->name, "summary") == 0)
        write_summary(report, out);
    else
        write_table(report, out);
}
