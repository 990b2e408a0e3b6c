/* The Callgrind format. As in Callgrind's own files, `name'2` is a function's recursive calls. */
#include <ctype.h>
#include <inttypes.h>

#include "export/call_sites.h"
#include "export/writers.h"

typedef struct {
    const View *view;
    const Profile *profile;
    FILE *out;
    int calls_metric;
    int events[MOST_METRICS], event_count;
    Map named; /* the names that have been spelled out, by table and id */
} CallgrindWriter;

/* Counts of calls go on the calls, unless they are what the view measures. */
static void choose_events(CallgrindWriter *writer)
{
    int chosen = writer->view->metric, calls = profile_metric_by_role(writer->profile, ROLE_CALLS);

    writer->calls_metric = calls == chosen ? NO_METRIC : calls;
    writer->events[writer->event_count++] = chosen;
    for (int metric = 0; metric < writer->profile->metric_count; metric++)
        if (metric != chosen && metric != calls)
            writer->events[writer->event_count++] = metric;
}

/* Costs are whole, so a metric with two decimals is written as NAME_x100. */
static void write_event(const CallgrindWriter *writer, const Metric *metric)
{
    const char *letter = profile_string(writer->profile, metric->name);

    fputs(*letter ? " " : " cost", writer->out);
    for (; *letter; letter++)
        fputc(isalnum((unsigned char)*letter) || strchr(".-", *letter) ? *letter : '_',
              writer->out);
    if (metric->decimals)
        fprintf(writer->out, "_x1%0*d", metric->decimals, 0);
}

static void write_header(const CallgrindWriter *writer)
{
    fputs("# callgrind format\nversion: 1\ncreator: prowl\npositions: line\nevents:", writer->out);
    for (int i = 0; i < writer->event_count; i++)
        write_event(writer, &writer->profile->metrics[writer->events[i]]);
    fputc('\n', writer->out);
}

typedef enum { TABLE_OBJECT, TABLE_FILE, TABLE_FUNCTION } NameTable;

/* Returns whether the name was spelled out; the line is left open. */
static bool write_name(CallgrindWriter *writer, const char *key, NameTable table, uint32_t id,
                       Slice name)
{
    bool is_new = !map_get(&writer->named, pack_pair(table, id));

    fprintf(writer->out, "\n%s=(%" PRIu32 ")", key, id + 1);
    if (is_new) {
        map_put(&writer->named, pack_pair(table, id), 1);
        fputc(' ', writer->out);
        write_plain(writer->out, name.length ? name : slice_of("???"));
    }
    return is_new;
}

static void write_function(CallgrindWriter *writer, Level level, bool is_callee)
{
    const Profile *profile = writer->profile;
    const Function *function = &profile->functions.items[level / 2];
    Slice name = exported_name(writer->view, profile, level / 2);

    write_name(writer, is_callee ? "cob" : "ob", TABLE_OBJECT, function->module,
               profile->strings.items[profile->modules.items[function->module].path]);
    write_name(writer, is_callee ? "cfi" : "fl", TABLE_FILE, function->file,
               profile->strings.items[function->file]);
    if (write_name(writer, is_callee ? "cfn" : "fn", TABLE_FUNCTION, level, name) && level % 2)
        fputs("'2", writer->out);
}

static void write_costs(const CallgrindWriter *writer, const int64_t *costs)
{
    for (int i = 0; i < writer->event_count; i++)
        fprintf(writer->out, " %" PRId64, costs[writer->events[i]]);
}

/* Samples tell no count, and to callgrind_annotate the cost of zero calls is self cost. */
static void write_call(CallgrindWriter *writer, Level callee, const int64_t *costs)
{
    int64_t calls = writer->calls_metric == NO_METRIC ? 0 : costs[writer->calls_metric];

    write_function(writer, callee, true);
    fprintf(writer->out, "\ncalls=%" PRId64 " %" PRIu32, MAX(calls, 1),
            writer->profile->functions.items[callee / 2].line);
}

static void write_sites(CallgrindWriter *writer, const CallSites *sites)
{
    int64_t totals[MOST_METRICS] = { 0 };

    for (size_t i = 0; i < sites->sites.count; i++) {
        const Site *site = &sites->sites.items[i];
        const int64_t *costs = sites->costs.items + site->costs;

        if (i == 0 || site->level != site[-1].level) {
            fputs(i ? "\n" : "", writer->out);
            write_function(writer, site->level, false);
        }
        if (site->callee != NO_CALLEE)
            write_call(writer, site->callee, costs);
        for (int metric = 0; site->callee == NO_CALLEE && metric < writer->profile->metric_count;
             metric++)
            totals[metric] += costs[metric];
        fprintf(writer->out, "\n%" PRIu32, site->line);
        write_costs(writer, costs);
    }
    fputs("\n\ntotals:", writer->out);
    write_costs(writer, totals);
    fputc('\n', writer->out);
}

bool write_callgrind(View *view, FILE *out, Error *err)
{
    CallgrindWriter writer = { .view = view, .profile = view_profile(view), .out = out };
    bool positive = true;

    choose_events(&writer);

    CallSites sites = call_sites_of(writer.profile, writer.calls_metric);
    for (size_t i = 0; i < sites.costs.count; i++)
        positive &= sites.costs.items[i] >= 0;
    if (positive) {
        write_header(&writer);
        write_sites(&writer, &sites);
    }
    call_sites_free(&sites);
    map_free(&writer.named);
    return positive || refuse_negative("callgrind", err);
}
