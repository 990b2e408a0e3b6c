#include "ui/panes/pictures/figures.h"

Figure cost_figure(const Browser *browser, const Tree *tree, NodeId node, int column)
{
    if (tree->columns[column].kind != CELL_SHARE || browser->amounts)
        return tree_figure(tree, node, column, browser->figures);
    return tree_share(tree, node, column);
}

void describe_cost(const Browser *browser, const Tree *tree, NodeId node, Text *out)
{
    FigureStyle style = browser->figures;
    int before = tree_find_column(tree, "before"), after = tree_find_column(tree, "after");

    text_add(out, slice_of(tree_figure(tree, node, COLUMN_TOTAL, style).text));
    if (before >= 0 && after >= 0)
        text_format(out, ", from %s to %s", tree_figure(tree, node, before, style).text,
                    tree_figure(tree, node, after, style).text);
    else
        text_format(out, ", %s", tree_share(tree, node, COLUMN_TOTAL).text);
    if (tree->margin_column && tree_value(tree, node, tree->margin_column) > 0)
        text_format(out, ", %s", tree_figure(tree, node, tree->margin_column, style).text);
}
