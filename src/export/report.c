#include "export/report.h"

#include "export/report_rows.h"

const ReportFormat *report_format(size_t index)
{
    static const ReportFormat formats[] = {
        { "text", write_text_report, .shows_note = true },
        { "csv", write_csv_report, .shows_note = false },
        { "json", write_json_report, .shows_note = true },
        { "xml", write_xml_report, .shows_note = true },
        { "quickfix", write_quickfix_report, .shows_note = false },
        { "svg", write_svg_report, .shows_note = true, .is_picture = true },
    };

    return index < LENGTH(formats) ? &formats[index] : NULL;
}

const char *report_format_name(size_t index)
{
    return report_format(index) ? report_format(index)->name : NULL;
}

typedef struct {
    NodeId row;
    int64_t weight;
    size_t serial; /* the earlier of two wins a tie */
} Candidate;

/* A binary heap of the rows that could be taken next, with the heaviest on top. */
typedef struct {
    ARRAY(Candidate) heap;
    size_t added;
} Frontier;

static bool heavier(Candidate a, Candidate b)
{
    return a.weight != b.weight ? a.weight > b.weight : a.serial < b.serial;
}

static void frontier_add(Frontier *frontier, NodeId row, int64_t weight)
{
    const Candidate added = { row, weight, frontier->added++ };
    size_t at = frontier->heap.count;

    array_push(&frontier->heap, added);
    for (Candidate *heap = frontier->heap.items; at && heavier(added, heap[(at - 1) / 2]);
         at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    frontier->heap.items[at] = added;
}

static Candidate frontier_take(Frontier *frontier)
{
    Candidate *heap = frontier->heap.items, top = heap[0], last = heap[--frontier->heap.count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < frontier->heap.count; at = child) {
        child += child + 1 < frontier->heap.count && heavier(heap[child + 1], heap[child]);
        if (!heavier(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

/* Where the total is not what a tree is sorted by, the top rows go first and then take turns. */
static void add_children(Frontier *frontier, Tree *tree, Candidate parent)
{
    int64_t turn = parent.weight;

    for (NodeId child = tree_first_child(tree, parent.row); child;
         child = tree_node(tree, child)->next_sibling) {
        turn -= parent.row != 0;
        frontier_add(frontier, child,
                     tree->sort_column == COLUMN_TOTAL || tree->is_listing ? tree_size(tree, child)
                                                                           : turn);
    }
}

/* Marks the heaviest rows whose parents are marked too. Returns whether any others remain. */
static bool mark_heaviest(Tree *tree, size_t count, Map *marked)
{
    Frontier frontier = { 0 };
    bool more = false;

    add_children(&frontier, tree, (Candidate){ 0 });
    while (frontier.heap.count && marked->count < count) {
        Candidate taken = frontier_take(&frontier);

        map_put(marked, taken.row, true);
        if (!tree->brief_depth || tree_node(tree, taken.row)->depth < tree->brief_depth)
            add_children(&frontier, tree, taken);
        else
            more |= tree_has_children(tree, taken.row);
    }
    more |= frontier.heap.count > 0;
    array_free(&frontier.heap);
    return more;
}

/* A whole inverted tree has a row for each frame of each stack, which can be too much to hold. */
static ReportRows rows_within_patience(Tree *tree)
{
    Patience patience = tree_patience(tree);
    ReportRows rows = { 0 };

    for (NodeId row = 0; (row = tree_next(tree, row, tree_may_open(tree, row, &patience)));)
        array_push(&rows.shown, row);
    rows.preview = patience.ran_out;
    return rows;
}

static ReportRows chosen_rows(const Report *report)
{
    Tree *tree = report->tree;
    bool in_order = !report->top || (tree->sort_column == SORT_AS_ADDED && !tree->is_listing);
    ReportRows rows = { 0 };
    Map marked = { 0 };
    bool wanted = true;

    if (!in_order)
        rows.more = mark_heaviest(tree, report->top, &marked);
    for (NodeId row = 0; (row = tree_next(tree, row, wanted));) {
        if (in_order && report->top && rows.shown.count == report->top) {
            rows.more = true;
            break;
        }
        wanted = in_order || map_get(&marked, row);
        if (wanted)
            array_push(&rows.shown, row);
    }
    map_free(&marked);
    return rows;
}

static ReportRows top_of_list(Tree *tree, size_t top)
{
    ReportRows rows = { .shown = tree_first_rows(tree, top + 1) };

    rows.more = rows.shown.count > top;
    rows.shown.count -= rows.more;
    return rows;
}

ReportRows report_rows(const Report *report)
{
    if (report->top && report->tree->flat && !report->tree->is_listing)
        return top_of_list(report->tree, report->top);
    return !report->top && report->tree->grower.prunable ? rows_within_patience(report->tree)
                                                         : chosen_rows(report);
}

void report_visit(const Report *report, const ReportRows *rows, RowVisitor *visit, void *context)
{
    if (rows->preview) {
        tree_visit_once(report->tree, visit, context);
        return;
    }
    for (size_t i = 0; i < rows->shown.count; i++)
        visit(report->tree, rows->shown.items[i], context);
}
