/* `prowl diff`. */
#include <unistd.h>

#include "analysis/costs/trees.h"
#include "analysis/view/setting.h"
#include "cli/commands.h"
#include "cli/input_options.h"
#include "cli/printing.h"
#include "cli/view_options.h"

typedef struct {
    ViewOptions *options;
    bool has_limit, allows_partial;
    double limit;
} Comparing;

enum { SHARES, PER_SECOND, BASELINE_PERIOD, FAIL_ABOVE, ALLOW_PARTIAL };

static const Option comparing_table[] = {
    { SHARES, "shares", .help = "compare percentages of each side's total, and not amounts" },
    { PER_SECOND, "per-second", .help = "compare rates, for periods or runs of unequal length" },
    { BASELINE_PERIOD, "baseline-period", "N",
      .help = "within one file: compare this period with --period, or with all others" },
    { FAIL_ABOVE, "fail-above", "PERCENT",
      .help = "exit with 3 if the total grew by more than this, and than its margin" },
    { ALLOW_PARTIAL, "allow-partial",
      .help = "compare even a damaged profile, or that of a program which crashed" },
};

static bool take_comparing(void *target, int id, const char *value, Error *err)
{
    Comparing *comparing = target;
    uint64_t number;

    if (id == SHARES)
        return comparing->options->shares = true;
    if (id == PER_SECOND)
        return comparing->options->per_second = true;
    if (id == ALLOW_PARTIAL)
        return comparing->allows_partial = true;
    if (id == FAIL_ABOVE)
        return comparing->has_limit = parse_percent(value, &comparing->limit, err);
    if (!parse_count(value, 1, UINT16_MAX, &number, err))
        return false;
    comparing->options->baseline_period = (uint16_t)number;
    return true;
}

static const OptionGroup comparing_options = { "Comparing", comparing_table,
                                               LENGTH(comparing_table), take_comparing };

/* The functions or classes that account for it. */
static void tell_what_grew(Tree *tree)
{
    enum { MOST_NAMED = 5, NAME_WIDTH = 100 };
    int column = tree->flat ? COLUMN_SELF : COLUMN_TOTAL, named = 0;
    Text name = { 0 };

    tree_sort(tree, column, false);
    for (NodeId row = 0; named < MOST_NAMED && (row = tree_next(tree, row, false));) {
        if (tree_value(tree, row, column) <= 0 || (named && tree_is_noise(tree, row, column)))
            continue;
        fprintf(stderr, "  %10s  ",
                tree_figure(tree, row, column, (FigureStyle){ .ascii = true }).text);
        write_plain(stderr, label_fit(tree_node(tree, row)->label, NAME_FULL, NAME_WIDTH, &name));
        fputc('\n', stderr);
        named++;
    }
    array_free(&name);
}

static int judge_growth(Tree *tree, double limit)
{
    int64_t before = tree_value(tree, 0, tree_find_column(tree, "before")),
            growth = tree_total(tree, 0);

    if (100 * (double)growth <= limit * (double)llabs(before))
        return EXIT_DONE;
    if (tree_is_noise(tree, 0, COLUMN_TOTAL)) {
        warn("the total grew past the limit, but within its margin, so that may be chance; longer "
             "recordings would tell");
        return EXIT_DONE;
    }
    if (before)
        fprintf(stderr, "prowl: the total grew by %s, which is more than %g%%\n",
                figure_share(growth, llabs(before)).text, limit);
    else
        fputs("prowl: the total grew from nothing\n", stderr);
    tell_what_grew(tree);
    return EXIT_THRESHOLD;
}

/*
 * Shares always add up to the same, so it takes the amounts to judge growth. Most views have the
 * same total as the stats, which say best what grew.
 */
static int judge_amounts(Job *job, const Printing *printing, bool by_stats, double limit)
{
    Error err;

    job->view->options.shares = false;

    Tree *tree = by_stats ? view_stats(job->view)
                          : printing->kind->build(job->view, &printing->request, &err);
    int status = tree ? judge_growth(tree, limit) : failure(&err);
    tree_free(tree);
    return status;
}

static bool wants_panes(const Printing *printing, const Comparing *comparing)
{
    return isatty(STDOUT_FILENO) && !printing->kind && !printing->format && !printing->output &&
           !printing->top_given && !comparing->has_limit && !request_choices(&printing->request);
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

/* A side with no sample in the chosen threads and times would pass, or fail, whatever happened. */
static bool has_both_sides(const View *view)
{
    const Profile *profile = view->profile;
    bool after = false, before = false;

    for (size_t i = 0; i < profile->samples.count; i++) {
        Sample sample = profile->samples.items[i];

        if (sample.baseline ||
            (view->options.baseline_period && sample.period == view->options.baseline_period))
            before |= view->threads[sample.thread];
        else
            after |= view_selects(view, sample.thread, sample.period, sample.time);
    }
    return after && before;
}

static int judge(Job *job, const Printing *printing, const Tree *tree, double limit)
{
    const View *view = job->view;
    bool of_costs = printing->kind->obeys & CHOICE_METRIC;
    Error err;

    if (view->unmatched)
        return usage_error(&diff_command,
                           "a pattern matches nothing, so --fail-above has nothing to judge");
    if (of_costs && strcmp(tree->metric, view_metric_name(view)) == 0 &&
        !view_can_compare(view, view->metric, &err))
        return failure(&err);
    if (of_costs && !has_both_sides(view)) {
        fail(&err,
             "one side has no figures in what was selected, so --fail-above has nothing to judge");
        return failure(&err);
    }
    return judge_amounts(job, printing,
                         tree_find_column(tree, "before") < 0 ||
                             (of_costs && strcmp(printing->kind->name, "allocations") != 0),
                         limit);
}

static int compare(Job *job, Printing *printing, const Comparing *comparing)
{
    const TreeKind *kind = printing->kind ? printing->kind : tree_kind(0);
    bool of_snapshots =
        kind->obeys & CHOICE_SINCE && job->files.count == 1 && !job->options.baseline_period;
    size_t wanted = job->options.baseline_period || of_snapshots || job->options.call ? 1 : 2;
    Tree *tree = NULL;
    Error err;

    if (job->options.call && (job->files.count != 1 || job->options.baseline_period))
        return usage_error(
            &diff_command,
            "--call compares with the usual call; name one profile, and no other baseline");
    job->options.compare = wanted == 2 || job->options.call;
    if (printing->kind && !tree_kind_check(kind, NULL, choices_made(&job->options), &err))
        return usage_error(&diff_command, "%s", err.message);
    if (kind->needs_subject && comparing->has_limit)
        return usage_error(&diff_command, "--view %s has no total for --fail-above; try %s",
                           kind->name, kind->obeys & CHOICE_SINCE ? "--view heap" : "--focus");
    if (job->files.count != wanted)
        return usage_error(&diff_command, "name two profiles, or one and --baseline-period");
    job->import.rigour = comparing->allows_partial ? RIGOUR_ALLOW_PARTIAL
                         : comparing->has_limit    ? RIGOUR_VERDICT
                                                   : RIGOUR_USUAL;
    if (wants_panes(printing, comparing))
        return compare_in_panes(job);
    if (of_snapshots && !printing->request.since)
        printing->request.since = 1;

    int status = print_job(&diff_command, job, printing, wanted - 1, &tree);
    if (status == EXIT_DONE && comparing->has_limit)
        status = judge(job, printing, tree, comparing->limit);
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
                "prowl diff old.prowl new.prowl -o change.svg\n"
                "prowl diff app.prowl --call 1 --view tree\n"
                "prowl diff app.prowl --view heap --since 2 --snapshot 5",
    .groups = { &comparing_options, &printing_options, &view_options, &input_options },
    .run = diff,
};
