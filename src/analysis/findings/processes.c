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
