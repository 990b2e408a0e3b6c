/* `prowl export`. */
#include "export/export.h"

#include <unistd.h>

#include "cli/commands.h"
#include "cli/input_options.h"
#include "cli/job.h"
#include "cli/view_options.h"
#include "export/report.h"

typedef struct {
    const Exporter *exporter;
    const char *output;
    bool flatten;
} Destination;

enum { TO, OUTPUT, FLATTEN };

static const char *exporter_name(size_t index)
{
    return exporters[index].name;
}

static const Option options[] = {
    { TO, "to", "FORMAT", "the format, unless the output's extension tells it",
      .choice = exporter_name },
    { OUTPUT, "output", "FILE", "write to this file, and not to standard output", .letter = 'o' },
    { FLATTEN, "flatten",
      .help = "hide system nodes and idle time, as the panes do; dot and svg always start so" },
};

static bool take_option(void *context, int id, const char *value, Error *err)
{
    Destination *target = context;

    if (id == TO && !exporter_find(value) && parse_choice(value, report_format_name, err) >= 0)
        return fail(err, "%s is a format of reports; try prowl report --view tree --format %s",
                    value, value);
    if (id == TO && parse_choice(value, exporter_name, err) < 0)
        return false;
    if (id == TO)
        target->exporter = exporter_find(value);
    else if (id == OUTPUT)
        target->output = value;
    else
        target->flatten = true;
    return true;
}

static const OptionGroup target_options = { "Writing", options, LENGTH(options), take_option };

static bool would_empty_a_file(const Destination *target, const Job *job)
{
    bool is_empty = job->narrowed && job->profile->samples.count ? !view_counts_anything(job->view)
                                                                 : !profile_has_data(job->profile);

    return is_empty && target->output && file_has_content(target->output);
}

static int write_export(const Destination *target, const Job *job)
{
    View *view = job->view;
    size_t earlier = view->warnings.count;
    Output output;
    Error err;

    if (would_empty_a_file(target, job)) {
        fail(&err, "there is nothing to export, so %s is left as it is", target->output);
        return failure(&err);
    }
    if (!exporter_fits(target->exporter, view->profile, &err) ||
        !job_open_output(job, &output, target->output, target->exporter->name, &err) ||
        !export_view(target->exporter, view, &output, &err))
        return failure(&err);
    for (size_t i = earlier; i < view->warnings.count; i++)
        warn(view->warnings.items[i]);
    return EXIT_DONE;
}

static int convert(Job *job, Destination *target)
{
    bool to_standard_output = !target->output || strcmp(target->output, "-") == 0;

    if (!target->exporter && target->output)
        target->exporter = exporter_for_path(target->output);
    if (!target->exporter)
        return usage_error(&export_command, "say which format with --to");
    if (target->exporter->is_binary && to_standard_output && isatty(STDOUT_FILENO))
        return usage_error(&export_command, "%s is not text; name a file with -o",
                           target->exporter->name);

    Choices made = choices_made(&job->options),
            ignored = made & ~exporter_obeys(target->exporter, target->flatten);
    if (ignored)
        return usage_error(&export_command, "%s does not go with --to %s%s", choice_name(ignored),
                           target->exporter->name,
                           ignored & ~(Choices)CHOICES_OF_OWNERS ? "" : ", unless with --flatten");
    job->narrowed = target->flatten || made & ~(Choices)CHOICE_METRIC;
    if (!target->exporter->is_picture && !target->flatten)
        job->options.system = job->options.idle = true;
    if (target->exporter->need == NEEDS_SPANS || target->exporter->need == NEEDS_TIMES)
        job->import.span_budget = EXPORT_SPAN_BUDGET;

    int status = job_load(job, &export_command, 0);

    if (status == EXIT_DONE && target->exporter->need == NEEDS_TIMES && job->options.metric &&
        view_scale(job->view).unit != UNIT_NS)
        return usage_error(&export_command,
                           "--metric does not go with --to %s, unless it is a time",
                           target->exporter->name);
    return status == EXIT_DONE ? write_export(target, job) : status;
}

static int export(int argc, char **argv)
{
    Job job = { 0 };
    Destination target = { 0 };
    int status;

    if (command_parse(&export_command, argc, argv, (void *[]){ &target, &job.options, &job.import },
                      &job.files, &status))
        status = convert(&job, &target);
    job_free(&job);
    return status;
}

const Command export_command = {
    .name = "export",
    .usage = "FILE... --to FORMAT [-o OUT] [OPTION...]",
    .summary = "Convert profiles to another format. Several files are merged. An export holds the "
               "whole profile, unflattened, unless an option narrows it.",
    .examples = "prowl export output.mlpd --to prowl -o shop.prowl\n"
                "prowl export host*.prowl --to pprof -o fleet.pb.gz\n"
                "prowl export app.prowl --to dot --focus Checkout | dot -Tsvg > calls.svg",
    .groups = { &target_options, &view_options, &input_options },
    .run = export,
};
