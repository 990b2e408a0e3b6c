/* A call graph for Graphviz: the costliest functions, redder the more they cost. */
#include <inttypes.h>
#include <math.h>

#include "analysis/costs/trees.h"
#include "export/writers.h"

/* Past about this many, dot is slow and the picture unreadable. */
enum { MOST_NODES = 100, NAME_COLUMNS = 48, EDGES_FINER_BY = 5 };
#define DEFAULT_PERCENT 0.5

typedef struct {
    const View *view;
    FILE *out;
    Tree *stats;
    ARRAY(NodeId) shown;
    Map rows; /* of those shown, by label key */
    size_t hidden;
    double least_share;
    Text name;
} DotGraph;

static double share_of(const DotGraph *graph, int64_t value)
{
    double whole = fabs((double)tree_total(graph->stats, 0));

    return whole > 0 ? fmin(fabs((double)value) / whole, 1) : 0;
}

static void write_escaped(DotGraph *graph, Slice text)
{
    Text plain = { 0 };

    text_add_plain(&plain, text);
    for (size_t i = 0; i < plain.count; i++) {
        if (plain.items[i] == '"' || plain.items[i] == '\\')
            fputc('\\', graph->out);
        fputc(plain.items[i], graph->out);
        /* Graphviz expands entities even in plain labels. */
        if (plain.items[i] == '&')
            fputs("amp;", graph->out);
    }
    array_free(&plain);
}

static void write_cost(const DotGraph *graph, const Tree *tree, NodeId row, int column)
{
    fprintf(graph->out, "%s (%s)", tree_figure(tree, row, column, (FigureStyle){ 0 }).text,
            figure_share(tree_value(tree, row, column), tree_total(graph->stats, 0)).text);
}

static void write_calls(const DotGraph *graph, const Tree *tree, NodeId row)
{
    int column = tree_find_column(tree, "calls");

    if (column >= 0 && tree_value(tree, row, column) > 0)
        fprintf(graph->out, "\\n%s×", tree_figure(tree, row, column, (FigureStyle){ 0 }).text);
}

/* From a greyish yellow to red, as hue, saturation and value in thousandths. */
static void write_colour(const DotGraph *graph, const char *key, double share, bool pale)
{
    double heat = sqrt(share);

    fprintf(graph->out, " %s=\"0.%03d 0.%03d %s\"", key, (int)(140 * (1 - heat)),
            (int)(pale ? 40 + 400 * heat : 100 + 850 * heat), pale ? "1.0" : "0.7");
}

static void write_node(DotGraph *graph, NodeId row)
{
    enum { SMALLEST_FONT = 10, FONT_GROWTH = 14, MOST_NAME_BYTES = 1000 };
    const Label *label = tree_node(graph->stats, row)->label;
    double share = share_of(graph, tree_total(graph->stats, row));
    int64_t self = tree_value(graph->stats, row, COLUMN_SELF);

    fprintf(graph->out, "  n%" PRIu32 " [label=\"", row);
    write_escaped(graph, slice_head(label_fit(label, NAME_QUALIFIED, NAME_COLUMNS, &graph->name),
                                    MOST_NAME_BYTES));
    fputs("\\n", graph->out);
    write_cost(graph, graph->stats, row, COLUMN_TOTAL);
    if (self) {
        fputs("\\nself ", graph->out);
        write_cost(graph, graph->stats, row, COLUMN_SELF);
    }
    write_calls(graph, graph->stats, row);
    fputs("\" tooltip=\"", graph->out);
    write_escaped(graph, slice_head(slice_of(label->name), MOST_NAME_BYTES));
    fprintf(graph->out, "\" fontsize=%d",
            SMALLEST_FONT + (int)(FONT_GROWTH * sqrt(share_of(graph, self))));
    write_colour(graph, "color", share, false);
    write_colour(graph, "fillcolor", share, true);
    fputs(label->system ? " style=\"filled,rounded,dashed\"]\n" : "]\n", graph->out);
}

static void write_edges(DotGraph *graph, NodeId caller)
{
    enum { WIDEST_PEN = 6 };
    Tree *callees =
        view_neighbours(graph->view, tree_node(graph->stats, caller)->label->key, CALLEES);

    for (NodeId row = 0; (row = tree_next(callees, row, false));) {
        NodeId callee = map_get(&graph->rows, tree_node(callees, row)->label->key);
        double share = share_of(graph, tree_total(callees, row));

        if (!callee || share < graph->least_share / EDGES_FINER_BY)
            continue;
        fprintf(graph->out, "  n%" PRIu32 " -> n%" PRIu32 " [label=\" %s", caller, callee,
                tree_figure(callees, row, COLUMN_TOTAL, (FigureStyle){ 0 }).text);
        write_calls(graph, callees, row);
        fprintf(graph->out, "\" penwidth=%d weight=%d", 1 + (int)((WIDEST_PEN - 1) * share),
                1 + (int)(100 * share));
        write_colour(graph, "color", share, false);
        fputs("]\n", graph->out);
    }
    tree_free(callees);
}

static void choose_nodes(DotGraph *graph)
{
    graph->stats->least = 0;
    tree_sort(graph->stats, COLUMN_TOTAL, false);
    for (NodeId row = 0; (row = tree_next(graph->stats, row, false));) {
        if (graph->shown.count == MOST_NODES ||
            share_of(graph, tree_total(graph->stats, row)) < graph->least_share) {
            graph->hidden++;
            continue;
        }
        array_push(&graph->shown, row);
        map_put(&graph->rows, tree_node(graph->stats, row)->label->key, row);
    }
}

static void write_heading(DotGraph *graph)
{
    fputs("digraph profile {\n  graph [fontname=Helvetica labelloc=t labeljust=l label=\"",
          graph->out);
    write_escaped(graph, slice_of(graph->stats->metric));
    fprintf(graph->out, ": %s in all\\l",
            tree_figure(graph->stats, 0, COLUMN_TOTAL, (FigureStyle){ 0 }).text);
    if (graph->hidden)
        fprintf(graph->out, "the costliest %zu of %zu functions\\l", graph->shown.count,
                graph->shown.count + graph->hidden);
    fputs("\"]\n  node [fontname=Helvetica shape=box style=\"filled,rounded\"]\n"
          "  edge [fontname=Helvetica fontsize=10]\n",
          graph->out);
}

bool write_dot(View *view, FILE *out, Error *err)
{
    DotGraph graph = { .view = view, .out = out, .stats = view_stats(view) };

    (void)err;
    graph.least_share = (view->threshold > 0 ? view->threshold : DEFAULT_PERCENT) / 100;
    choose_nodes(&graph);
    write_heading(&graph);
    for (size_t i = 0; i < graph.shown.count; i++)
        write_node(&graph, graph.shown.items[i]);
    for (size_t i = 0; i < graph.shown.count; i++)
        write_edges(&graph, graph.shown.items[i]);
    fputs("}\n", out);
    tree_free(graph.stats);
    array_free(&graph.shown);
    array_free(&graph.name);
    map_free(&graph.rows);
    return true;
}
