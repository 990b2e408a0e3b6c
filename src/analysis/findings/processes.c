/* Findings about the processes of a build. */
#include "analysis/costs/builds.h"
#include "analysis/costs/trees.h"
#include "analysis/findings/rules.h"

#define LEAST_PART 0.20 /* of the whole */

void find_costliest_file(Inquiry *inquiry)
{
    const View *view = inquiry->view;

    if (view->total <= 0 || view->profile->processes.count < 2 || is_narrowed(&view->options))
        return;

    Tree *tree = view_processes(view);
    BuildTool tool = main_build_tool(tree);
    const Label *label = tree_node(tree, tool.costliest)->label;
    double part = part_of(tool.cost, view->total);

    if (part >= LEAST_PART)
        report_finding(inquiry,
                       (Finding){ .weight = part * inquiry->cost_weight,
                                  .evidence = SEE_PROCESSES,
                                  .label_key = label->key },
                       "%s is in %s, which ran for %zu files; %.*s cost most, %s.",
                       figure_share(tool.cost, view->total).text, name_of(inquiry, label),
                       tool.files, SLICE_SHOWN(tool.file),
                       tree_figure(tree, tool.costliest, COLUMN_SELF, inquiry->style).text);
    tree_free(tree);
}

static const char *text_at(const Tree *tree, NodeId row, const char *column)
{
    return tree_text(tree, row, tree_find_column(tree, column));
}

/* Earlier failures may have been expected, as those of configure's trials are. */
static NodeId last_failure_beneath(const Tree *tree, NodeId parent)
{
    NodeId row = (NodeId)tree->nodes.count;

    while (--row > parent) {
        const char *status = text_at(tree, row, "status");

        if (tree_node(tree, row)->parent == parent && *status && strcmp(status, "0") != 0)
            return row;
    }
    return 0;
}

void find_failed_step(Inquiry *inquiry)
{
    enum { DEEPEST = 100 };
    const View *view = inquiry->view;
    ProgramEnding ending = view->profile->ending;

    if (ending.kind != ENDING_EXITED || ending.code == 0 || view->profile->processes.count < 2 ||
        is_narrowed(&view->options))
        return;

    Tree *tree = view_processes(view);
    NodeId first = last_failure_beneath(tree, 0), step = first;

    for (int depth = 0; step && depth < DEEPEST; depth++) {
        NodeId deeper = last_failure_beneath(tree, step);

        if (!deeper)
            break;
        step = deeper;
    }
    if (step != first) {
        const Label *label = tree_node(tree, step)->label;
        const char *files = text_at(tree, step, "files"), *status = text_at(tree, step, "status");

        report_finding(inquiry,
                       (Finding){ .weight = 1, .evidence = SEE_PROCESSES, .label_key = label->key },
                       "%s failed after %s%s%s ended with %s%s.",
                       name_of(inquiry, tree_node(tree, first)->label), name_of(inquiry, label),
                       *files ? " " : "", files, is_digit(*status) ? "status " : "", status);
    }
    tree_free(tree);
}
