/* The report as an editor's list of places: `file:line: cost name`. */
#include <inttypes.h>

#include "analysis/costs/lines.h"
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

typedef struct {
    const Report *report;
    FILE *out;
    FrameId *hottest;
    size_t written;
} Quickfix;

static void write_row(const Tree *tree, NodeId row, void *context)
{
    Quickfix *listing = context;
    const Report *report = listing->report;
    const Label *label = tree_node(tree, row)->label;
    int column = tree->sort_column == COLUMN_SELF ? COLUMN_SELF : COLUMN_TOTAL;

    if ((report->top && listing->written == report->top) ||
        !write_place(report->view, label, listing->hottest, listing->out))
        return;

    Figure cost = tree->columns[column].kind == CELL_SHARE
                      ? tree_share(tree, row, column)
                      : tree_figure(tree, row, column, report->style);
    fprintf(listing->out, "%s ", cost.text);
    write_plain(listing->out, slice_of(label->name));
    fputc('\n', listing->out);
    listing->written++;
}

void write_quickfix_report(const Report *report, FILE *out)
{
    Quickfix listing = { report, out, .hottest = view_hottest_frames(report->view) };
    Report all = *report;

    all.top = report->tree->flat ? 0 : report->top;

    ReportRows rows = report_rows(&all);
    report_visit(&all, &rows, write_row, &listing);
    array_free(&rows.shown);
    free(listing.hottest);
}
