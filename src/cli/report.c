/* `prowl report`. */
#include "cli/commands.h"
#include "cli/input_options.h"
#include "cli/printing.h"
#include "cli/view_options.h"

static int report(int argc, char **argv)
{
    Job job = { 0 };
    Printing printing = { 0 };
    Tree *tree = NULL;
    int status;

    if (command_parse(&report_command, argc, argv,
                      (void *[]){ &printing, &job.options, &job.import }, &job.files, &status))
        status = print_job(&report_command, &job, &printing, 0, &tree);
    tree_free(tree);
    job_free(&job);
    return status;
}

const Command report_command = {
    .name = "report",
    .usage = "FILE... [OPTION...]",
    .summary = "Print a view of a profile, for people or for programs. Several files are merged.",
    .examples = "prowl report output.mlpd --view summary\n"
                "prowl report app.prowl --view callers --of Regex.IsMatch\n"
                "prowl report perf.data --view tree --focus parse --format json",
    .groups = { &printing_options, &view_options, &input_options },
    .run = report,
};
