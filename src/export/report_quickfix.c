/* The report as an editor's list of places: `file:line: cost name`. */
#include <inttypes.h>

#include "analysis/lines.h"
#include "export/report_rows.h"

/* A function's hottest line, or else its head. False if the row has no place in a file. */
static bool write_place(const View *view, const Label *label, const FrameId *hottest, FILE *out)
{
    const Profile *profile = view->profile;
    Frame frame = profile->frames.items[label->kind == LABEL_FUNCTION ? hottest[label->id] : 0];
    const Label *owner = frame.function ? &view->labels.items[frame.function] : label;
    const char *file = frame.file ? profile_string(profile, frame.file) : owner->file;

    if (!*file || (view->flattened && owner->system))
        return false;
    write_plain(out, slice_of(file));
    fprintf(out, ":%" PRIu32 ": ", frame.line ? frame.line : MAX(owner->line, 1));
    return true;
}

void write_quickfix_report(const Report *report, FILE *out)
{
    const Tree *tree = report->tree;
    FrameId *hottest = view_hottest_frames(report->view);
    Report all = *report;
    int column = tree->sort_column == COLUMN_SELF ? COLUMN_SELF : COLUMN_TOTAL;
    size_t written = 0;

    all.top = tree->flat ? 0 : report->top;

    ReportRows rows = report_rows(&all);
    for (size_t i = 0; i < rows.shown.count && (!report->top || written < report->top); i++) {
        NodeId row = rows.shown.items[i];
        const Label *label = tree_node(tree, row)->label;
        Figure cost = tree->columns[column].kind == CELL_SHARE
                          ? figure_share(tree_value(tree, row, column), tree_total(tree, 0))
                          : tree_figure(tree, row, column, report->style);

        if (!write_place(report->view, label, hottest, out))
            continue;
        fprintf(out, "%s ", cost.text);
        write_plain(out, slice_of(label->name));
        fputc('\n', out);
        written++;
    }
    array_free(&rows.shown);
    free(hottest);
}
