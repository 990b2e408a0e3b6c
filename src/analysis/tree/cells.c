/* A tree's cells as people read them, and how sure they are. */
#include <math.h>

#include "analysis/tree/tree.h"

/* Chance moves an estimate by less than so many standard deviations, 19 times in 20. */
#define MARGIN_DEVIATIONS 1.96

void tree_add_note(Tree *tree, const char *caveat)
{
    if (caveat && tree->note)
        tree->note = tree_keep_text(tree, "%s%s %s", tree->note,
                                    slice_ends(slice_of(tree->note), ".") ? "" : ";", caveat);
    else if (caveat)
        tree->note = caveat;
}

void tree_add_margins(Tree *tree)
{
    Scale scale = tree->columns[COLUMN_TOTAL].scale;

    tree->margin_column = tree_add_column(
        tree,
        (Column){
            "margin", "Margin",
            "How far chance alone can move a total that is estimated or sampled, 19 times in 20.",
            CELL_MARGIN, scale, 1 });
    tree_add_column(tree, (Column){ .key = "self_margin", .kind = CELL_MARGIN, .scale = scale });
}

static int64_t margin_of(double variance)
{
    return variance >= 1 ? (int64_t)fmin(ceil(MARGIN_DEVIATIONS * sqrt(variance)), 9e18) : NO_VALUE;
}

void tree_set_variances(Tree *tree, NodeId node, double of_total, double of_self)
{
    if (!tree->margin_column)
        return;
    tree_set(tree, node, tree->margin_column, margin_of(of_total));
    tree_set(tree, node, tree->margin_column + 1, margin_of(of_self));
}

bool tree_is_noise(const Tree *tree, NodeId node, int column)
{
    return tree->margin_column && column <= COLUMN_SELF &&
           tree->columns[column].kind == CELL_CHANGE &&
           llabs(tree_value(tree, node, column)) <=
               MAX(tree_value(tree, node, tree->margin_column + column), 0);
}

/* The columns before the margins derive from the values, but for counted calls and their times. */
static Figure marked(const Tree *tree, NodeId node, int column, Figure figure)
{
    bool is_estimate = !tree->is_sampled && column < tree->margin_column &&
                       (!tree->first_exact_column || column < tree->first_exact_column) &&
                       tree_value(tree, node, tree->margin_column + (column == COLUMN_SELF)) > 0;

    return is_estimate ? figure_after("~", figure) : figure;
}

Figure tree_figure(const Tree *tree, NodeId node, int column, FigureStyle style)
{
    const Column *about = &tree->columns[column];
    int64_t value = tree_value(tree, node, column);

    if (value == NO_VALUE)
        return (Figure){ "" };
    switch (about->kind) {
    case CELL_ID:
        return figure_exact(value, about->scale);
    case CELL_SERIAL:
        return figure_serial(value);
    case CELL_MARGIN:
        return figure_after(style.ascii ? "+-" : "±", figure_amount(value, about->scale, style));
    case CELL_CHANGE:
        return marked(tree, node, column, figure_change(value, about->scale, style));
    default:
        return marked(tree, node, column, figure_amount(value, about->scale, style));
    }
}

Figure tree_share(const Tree *tree, NodeId node, int column)
{
    int64_t value = tree_value(tree, node, column), whole = tree_total(tree, 0);
    Figure share = figure_share(value, whole);

    /* The whole is all of itself, however large it is; and there is no room for a mark. */
    return slice_starts(slice_of(share.text), "100.") ? share : marked(tree, node, column, share);
}
