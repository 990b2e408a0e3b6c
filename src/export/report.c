#include "export/report.h"

#include "export/report_rows.h"

const ReportFormat *report_format(size_t index)
{
    static const ReportFormat formats[] = {
        { "text", write_text_report },         { "csv", write_csv_report },
        { "json", write_json_report },         { "xml", write_xml_report },
        { "quickfix", write_quickfix_report },
    };

    return index < LENGTH(formats) ? &formats[index] : NULL;
}

/* A binary heap of the rows that could be taken next, with the heaviest on top. */
typedef struct {
    const Tree *tree;
    ARRAY(NodeId) rows;
} Frontier;

static bool heavier(const Tree *tree, NodeId a, NodeId b)
{
    int64_t first = tree_size(tree, a), second = tree_size(tree, b);

    return first != second ? first > second : a < b;
}

static void frontier_add(Frontier *frontier, NodeId row)
{
    size_t at = frontier->rows.count;

    array_push(&frontier->rows, row);
    for (NodeId *rows = frontier->rows.items;
         at && heavier(frontier->tree, row, rows[(at - 1) / 2]); at = (at - 1) / 2)
        rows[at] = rows[(at - 1) / 2];
    frontier->rows.items[at] = row;
}

static NodeId frontier_take(Frontier *frontier)
{
    NodeId *rows = frontier->rows.items, top = rows[0], last = rows[--frontier->rows.count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < frontier->rows.count; at = child) {
        child += child + 1 < frontier->rows.count &&
                 heavier(frontier->tree, rows[child + 1], rows[child]);
        if (!heavier(frontier->tree, rows[child], last))
            break;
        rows[at] = rows[child];
    }
    rows[at] = last;
    return top;
}

/* Marks the heaviest rows whose parents are marked too. Returns whether any others remain. */
static bool mark_heaviest(Tree *tree, size_t count, Map *marked)
{
    Frontier frontier = { .tree = tree };

    for (NodeId row = 0;; map_put(marked, row = frontier_take(&frontier), 1)) {
        bool deep = tree->brief_depth && tree_node(tree, row)->depth >= tree->brief_depth;

        for (NodeId child = deep ? 0 : tree_first_child(tree, row); child;
             child = tree_node(tree, child)->next_sibling)
            frontier_add(&frontier, child);
        if (frontier.rows.count == 0 || marked->count == count)
            break;
    }

    bool more = frontier.rows.count > 0;
    array_free(&frontier.rows);
    return more;
}

ReportRows report_rows(const Report *report)
{
    Tree *tree = report->tree;
    bool in_order = !report->top || tree->flat || tree->sort_column != COLUMN_TOTAL;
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
