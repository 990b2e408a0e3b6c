/* Prints one view of a job, for `prowl report` and `prowl diff`. */
#ifndef PROWL_CLI_PRINTING_H
#define PROWL_CLI_PRINTING_H

#include "analysis/catalog/catalog.h"
#include "cli/job.h"
#include "export/report.h"

/* All zeros to start with. */
typedef struct {
    const TreeKind *kind;
    const ReportFormat *format;
    TreeRequest request;
    bool top_given;
    const char *output;
} Printing;

extern const OptionGroup printing_options;

/* Loads the job and prints its tree, which the caller frees. Returns an ExitStatus. */
int print_job(const Command *command, Job *job, Printing *printing, size_t baselines, Tree **tree);

#endif
