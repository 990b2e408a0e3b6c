#include "cli/printing.h"

#include <langinfo.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TEXT_ROWS = 20 };

enum { VIEW, OF, FORMAT, TOP, SNAPSHOT, SINCE, OUTPUT };

static const char *view_name(size_t index)
{
    return tree_kind(index) ? tree_kind(index)->name : NULL;
}

static const Option printing_table[] = {
    { VIEW, "view", "NAME", "what to show", .choice = view_name },
    { OF, "of", "NAME",
      .help =
          "the function, request, class or kind of event that the view is about: its full name, or "
          "a unique part of one" },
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

const OptionGroup printing_options = { "Printing", printing_table, LENGTH(printing_table),
                                       take_printing };

static bool locale_is_utf8(void)
{
    return setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* 0 unless the report goes to one. */
static int terminal_width(const Printing *printing)
{
    struct winsize size;

    return !printing->output && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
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
    if (printing->format->is_picture)
        output_share(&output);
    if (strcmp(printing->format->name, "quickfix") == 0 && !names_files(report->view->profile))
        warn("the profile names no source files; record with prowl, and build with debug "
             "information");
    printing->format->write(report, output.stream);
    if (report->tree->note && !printing->format->shows_note)
        warn(report->tree->note);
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

/* So that the words which listed a call also narrow to it. */
static void give_subject_to_call(Printing *printing, ViewOptions *options)
{
    bool lists_calls = strcmp(printing->kind->name, "slowest") == 0;

    if (!options->call)
        return;
    if (!options->call_of && (lists_calls || !(printing->kind->obeys & CHOICE_OF))) {
        options->call_of = printing->request.of;
        printing->request.of = NULL;
    }
    if (lists_calls && !printing->request.of)
        printing->request.of = options->call_of;
}

/* A picture is of the call tree, unless the user names another that adds up. */
static bool choose_picture(Printing *printing, Error *err)
{
    const char *dot = printing->output ? strrchr(printing->output, '.') : NULL;

    if (!printing->format && dot && strcmp(dot, ".svg") == 0)
        printing->format = report_format((size_t)parse_choice(dot + 1, report_format_name, err));
    if (!printing->format || !printing->format->is_picture)
        return true;
    printing->kind = printing->kind ? printing->kind : tree_kind_named("tree");
    if (printing->top_given)
        return fail(err, "--top does not go with a picture; try --threshold");
    return printing->kind == tree_kind_named("tree") ||
           printing->kind == tree_kind_named("allocations") ||
           fail(err, "a picture is of --view tree or --view allocations");
}

int print_job(const Command *command, Job *job, Printing *printing, size_t baselines, Tree **tree)
{
    Error err;

    if (!choose_picture(printing, &err))
        return usage_error(command, "%s", err.message);
    printing->kind = printing->kind ? printing->kind : tree_kind(0);
    give_subject_to_call(printing, &job->options);

    Choices made = choices_made(&job->options) | request_choices(&printing->request);
    if (!printing->format && printing->output)
        warn_of_extension(printing->output);
    printing->format = printing->format ? printing->format : report_format(0);
    if (printing->kind->needs_subject && !printing->request.of)
        return usage_error(command, "--view %s needs --of NAME", printing->kind->name);
    if (!tree_kind_check(printing->kind, NULL, made, &err))
        return usage_error(command, "%s", err.message);
    job->import.costs_only =
        printing->kind->costs_only && !job->options.ranged && !job->options.call;

    int status = job_load(job, command, baselines);
    if (status != EXIT_DONE)
        return status;
    if (!tree_kind_check(printing->kind, job->profile, made, &err))
        return usage_error(command, "%s", err.message);

    Report report = { printing->kind->name, job->view, .top = printing->request.top,
                      .style = { job->settings.time_style,
                                 job->settings.ascii || !locale_is_utf8() },
                      .width = terminal_width(printing) };
    if (strcmp(report.name, "summary") == 0) {
        printing->request.top = printing->top_given ? report.top : job->settings.summary_rows;
        report.top = 0;
    } else if (!printing->top_given && printing->format == report_format(0)) {
        report.top = TEXT_ROWS;
    }
    printing->request.style = report.style;
    *tree = report.tree = printing->kind->build(job->view, &printing->request, &err);
    if (report.tree && report.tree->is_listing && !printing->top_given)
        report.top = 0;
    if (report.tree)
        return write_report(job, &report, printing);
    fail_within(&err, "%s", *array_last(&job->files));
    return failure(&err);
}
