/* `prowl report` and `prowl diff`. */
#include "export/report.h"

#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

#include "analysis/catalog/catalog.h"
#include "analysis/view/setting.h"
#include "cli/commands.h"
#include "cli/input_options.h"
#include "cli/job.h"
#include "cli/view_options.h"
#include "util/file.h"

enum { TEXT_ROWS = 20 };

typedef struct {
    const TreeKind *kind;
    const ReportFormat *format;
    TreeRequest request;
    bool top_given;
    const char *output;
} Printing;

enum { VIEW, OF, FORMAT, TOP, SNAPSHOT, SINCE, OUTPUT };

static const char *view_name(size_t index)
{
    return tree_kind(index) ? tree_kind(index)->name : NULL;
}

static const Option printing_table[] = {
    { VIEW, "view", "NAME", "what to show", .choice = view_name },
    { OF, "of", "NAME",
      .help = "the function or class for callers, callees and retainers: its full name, or a "
              "unique part of one" },
    { FORMAT, "format", "NAME", "how to print it", .choice = report_format_name },
    { TOP, "top", "N",
      .help = "only the N heaviest rows, or all if 0; by default 20 as text and all otherwise" },
    { SNAPSHOT, "snapshot", "N", .help = "the heap snapshot, counted from 1; by default the last" },
    { SINCE, "since", "N", .help = "only what the heap has gained since this snapshot" },
    { OUTPUT, "output", "FILE", "write to this file", .letter = 'o' },
};

static bool take_printing(void *target, int id, const char *value, Error *err)
{
    Printing *printing = target;
    uint64_t number = 0;
    bool taken = true;

    switch (id) {
    case VIEW:
        printing->kind = tree_kind((size_t)parse_choice(value, view_name, err));
        return printing->kind != NULL;
    case FORMAT:
        printing->format = report_format((size_t)parse_choice(value, report_format_name, err));
        return printing->format != NULL;
    case OF:
        printing->request.of = value;
        break;
    case TOP:
        taken = printing->top_given = parse_count(value, 0, UINT32_MAX, &number, err);
        printing->request.top = number;
        break;
    case SNAPSHOT:
        taken = parse_count(value, 1, UINT32_MAX, &number, err);
        printing->request.snapshot = number;
        break;
    case SINCE:
        taken = parse_count(value, 1, UINT32_MAX, &number, err);
        printing->request.since = number;
        break;
    default:
        printing->output = value;
    }
    return taken;
}

static const OptionGroup printing_options = { "Printing", printing_table, LENGTH(printing_table),
                                              take_printing };

static bool locale_is_utf8(void)
{
    return setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static bool names_files(const Profile *profile)
{
    for (size_t i = 1; i < profile->frames.count; i++)
        if (profile->frames.items[i].file ||
            profile->functions.items[profile->frames.items[i].function].file)
            return true;
    return false;
}

static int write_report(const Job *job, const Report *report, const Printing *printing)
{
    Output output;
    Error err;

    if (!job_open_output(job, &output, printing->output, printing->format->name, &err))
        return failure(&err);
    if (strcmp(printing->format->name, "quickfix") == 0 && !names_files(report->view->profile))
        warn("the profile names no source files; record with prowl, and build with debug "
             "information");
    printing->format->write(report, output.stream);
    return output_commit(&output, &err) ? EXIT_DONE : failure(&err);
}

static void warn_of_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    Error hint;

    if (dot && parse_choice(dot + 1, report_format_name, &hint) > 0) {
        fail(&hint, "%s gets plain text; --format %s changes that", path, dot + 1);
        warn(hint.message);
    }
}

/* Loads the job and prints its tree, which the caller frees. */
static int print(const Command *command, Job *job, Printing *printing, size_t baselines,
                 Tree **tree)
{
    Error err;

    printing->kind = printing->kind ? printing->kind : tree_kind(0);
    if (!printing->format && printing->output)
        warn_of_extension(printing->output);
    printing->format = printing->format ? printing->format : report_format(0);
    if (printing->kind->needs_subject && !printing->request.of)
        return usage_error(command, "--view %s needs --of NAME", printing->kind->name);
    if (printing->request.since && !printing->kind->takes_since)
        return usage_error(command, "--since does not go with --view %s", printing->kind->name);
    job->import.costs_only = printing->kind->costs_only && !job->options.ranged;

    int status = job_load(job, command, baselines);
    if (status != EXIT_DONE)
        return status;

    Report report = { printing->kind->name, job->view, .top = printing->request.top,
                      .style = { job->settings.time_style,
                                 job->settings.ascii || !locale_is_utf8() } };
    if (strcmp(report.name, "summary") == 0) {
        printing->request.top = printing->top_given ? report.top : job->settings.summary_rows;
        report.top = 0;
    } else if (!printing->top_given && printing->format == report_format(0)) {
        report.top = TEXT_ROWS;
    }
    printing->request.style = report.style;
    *tree = report.tree = printing->kind->build(job->view, &printing->request, &err);
    if (report.tree)
        return write_report(job, &report, printing);
    fail_within(&err, "%s", *array_last(&job->files));
    return failure(&err);
}

static int report(int argc, char **argv)
{
    Job job = { 0 };
    Printing printing = { 0 };
    Tree *tree = NULL;
    int status;

    if (command_parse(&report_command, argc, argv,
                      (void *[]){ &printing, &job.options, &job.import }, &job.files, &status))
        status = print(&report_command, &job, &printing, 0, &tree);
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

typedef struct {
    ViewOptions *options;
    bool has_limit;
    double limit;
} Comparing;

enum { SHARES, BASELINE_PERIOD, FAIL_ABOVE };

static const Option comparing_table[] = {
    { SHARES, "shares", .help = "compare percentages of each side's total, and not amounts" },
    { BASELINE_PERIOD, "baseline-period", "N",
      .help = "within one file: compare this period with --period, or with all others" },
    { FAIL_ABOVE, "fail-above", "PERCENT",
      .help = "exit with 3 if the total grew by more than this" },
};

static bool take_comparing(void *target, int id, const char *value, Error *err)
{
    Comparing *comparing = target;
    uint64_t number;

    if (id == SHARES)
        return comparing->options->shares = true;
    if (id == FAIL_ABOVE)
        return comparing->has_limit = parse_percent(value, &comparing->limit, err);
    if (!parse_count(value, 1, UINT16_MAX, &number, err))
        return false;
    comparing->options->baseline_period = (uint16_t)number;
    return true;
}

static const OptionGroup comparing_options = { "Comparing", comparing_table,
                                               LENGTH(comparing_table), take_comparing };

/* The summary has no such columns, and is about the view's own totals. */
static int judge_growth(const Tree *tree, const View *view, double limit)
{
    int before_column = tree_find_column(tree, "before");
    int64_t before = before_column >= 0 ? tree_value(tree, 0, before_column) : view->total_before;
    int64_t growth = before_column >= 0 ? tree_total(tree, 0) : view->total - before;

    if (100 * (double)growth <= limit * (double)llabs(before))
        return EXIT_DONE;
    if (before)
        fprintf(stderr, "prowl: the total grew by %s, which is more than %g%%\n",
                figure_share(growth, llabs(before)).text, limit);
    else
        fputs("prowl: the total grew from nothing\n", stderr);
    return EXIT_THRESHOLD;
}

/* Shares always add up to the same, so it takes the amounts to judge growth. */
static int judge_amounts(Job *job, const Printing *printing, double limit)
{
    Error err;

    job->view->options.shares = false;

    Tree *tree = printing->kind->build(job->view, &printing->request, &err);
    int status = tree ? judge_growth(tree, job->view, limit) : failure(&err);
    tree_free(tree);
    return status;
}

static bool wants_panes(const Printing *printing, const Comparing *comparing)
{
    return isatty(STDOUT_FILENO) && !printing->kind && !printing->format && !printing->output &&
           !printing->top_given && !comparing->has_limit;
}

static int compare_in_panes(Job *job)
{
    UiStart start = {
        .baseline = job->files.count > 1 ? job->files.items[0] : NULL,
        .import = job->import,
        .view = job->options,
    };

    strings_add(&start.files, *array_last(&job->files));

    int status = show_screen(&start);
    job->options.transforms = start.view.transforms;
    strings_free(&start.files);
    return status;
}

static int compare(Job *job, Printing *printing, const Comparing *comparing)
{
    bool of_snapshots = printing->kind && printing->kind->takes_since && job->files.count == 1 &&
                        !job->options.baseline_period;
    size_t wanted = job->options.baseline_period || of_snapshots ? 1 : 2;
    Tree *tree = NULL;

    if (printing->kind && printing->kind->one_sided)
        return usage_error(&diff_command, "--view %s cannot be compared; prowl report shows it",
                           printing->kind->name);
    if (printing->kind && printing->kind->needs_subject && comparing->has_limit)
        return usage_error(&diff_command, "--view %s has no total for --fail-above; try %s",
                           printing->kind->name,
                           printing->kind->takes_since ? "--view heap" : "--focus");
    if (job->files.count != wanted)
        return usage_error(&diff_command, "name two profiles, or one and --baseline-period");
    job->options.compare = wanted == 2;
    if (wants_panes(printing, comparing))
        return compare_in_panes(job);
    if (of_snapshots && !printing->request.since)
        printing->request.since = 1;

    int status = print(&diff_command, job, printing, wanted - 1, &tree);
    if (status == EXIT_DONE && comparing->has_limit && job->view->unmatched)
        status = usage_error(&diff_command,
                             "a pattern matches nothing, so --fail-above has nothing to judge");
    else if (status == EXIT_DONE && comparing->has_limit)
        status = job->options.shares ? judge_amounts(job, printing, comparing->limit)
                                     : judge_growth(tree, job->view, comparing->limit);
    tree_free(tree);
    return status;
}

static int diff(int argc, char **argv)
{
    Job job = { 0 };
    Printing printing = { 0 };
    Comparing comparing = { .options = &job.options };
    int status;

    if (command_parse(&diff_command, argc, argv,
                      (void *[]){ &comparing, &printing, &job.options, &job.import }, &job.files,
                      &status))
        status = compare(&job, &printing, &comparing);
    job_free(&job);
    return status;
}

const Command diff_command = {
    .name = "diff",
    .usage = "BEFORE AFTER [OPTION...]",
    .summary = "Compare two profiles. On a terminal this opens the panes; piped, or with --format, "
               "it prints. Functions match by name across builds.",
    .examples = "prowl diff old.prowl new.prowl\n"
                "prowl diff old.prowl new.prowl --view allocations --fail-above 5\n"
                "prowl diff app.prowl --view heap --since 2 --snapshot 5",
    .groups = { &comparing_options, &printing_options, &view_options, &input_options },
    .run = diff,
};
