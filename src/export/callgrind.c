/*
 * The Callgrind format. As in Callgrind's own files, `name'2` and so on are levels of recursion.
 * callgrind_annotate knows a function by its file and name alone, so namesakes get `'@place`.
 */
#include <ctype.h>
#include <inttypes.h>

#include "export/call_sites.h"
#include "export/writers.h"

typedef enum { TABLE_OBJECT, TABLE_FILE, TABLE_FUNCTION, NAME_TABLES } NameTable;

typedef struct {
    const View *view;
    const Profile *profile;
    FILE *out;
    int calls_metric;
    int events[MOST_METRICS], event_count;
    Map numbers[NAME_TABLES]; /* of the names that have been spelled out */
    Map namesakes;            /* how many functions have a file and name */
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
    fputs("# callgrind format\nversion: 1\ncreator: prowl\n", writer->out);
    if (writer->calls_metric == NO_METRIC)
        fputs("desc: Calls: not counted\n", writer->out);
    fputs("positions: line\nevents:", writer->out);
    for (int i = 0; i < writer->event_count; i++)
        write_event(writer, &writer->profile->metrics[writer->events[i]]);
    fputc('\n', writer->out);
}

/* Returns whether the name was spelled out; the line is left open. */
static bool write_name(CallgrindWriter *writer, const char *key, NameTable table, uint64_t id,
                       Slice name)
{
    Map *numbers = &writer->numbers[table];
    bool is_new = !map_get(numbers, id);

    if (is_new)
        map_put(numbers, id, (uint32_t)numbers->count + 1);
    fprintf(writer->out, "\n%s=(%" PRIu32 ")", key, map_get(numbers, id));
    if (is_new) {
        fputc(' ', writer->out);
        write_plain(writer->out, name.length ? name : slice_of("???"));
    }
    return is_new;
}

static uint64_t namesake_key(const CallgrindWriter *writer, FunctionId id)
{
    return hash_mix(hash_slice(exported_name(writer->view, writer->profile, id)),
                    writer->profile->functions.items[id].file);
}

static void count_namesakes(CallgrindWriter *writer)
{
    for (FunctionId id = 1; id < writer->profile->functions.count; id++) {
        uint64_t key = namesake_key(writer, id);

        map_put(&writer->namesakes, key, map_get(&writer->namesakes, key) + 1);
    }
}

static void write_place(const CallgrindWriter *writer, FunctionId id)
{
    const Profile *profile = writer->profile;
    const Function *function = &profile->functions.items[id];

    fputs("'@", writer->out);
    write_plain(writer->out, profile->strings.items[profile->modules.items[function->module].name]);
    if (function->line)
        fprintf(writer->out, ":%" PRIu32, function->line);
    fprintf(writer->out, "#%" PRIu32, id);
}

static void write_level(CallgrindWriter *writer, const char *key, Level level)
{
    FunctionId id = level_function(level);
    Slice name =
        level == ROOT_LEVEL ? slice_of("[root]") : exported_name(writer->view, writer->profile, id);

    if (!write_name(writer, key, TABLE_FUNCTION, level, name) || !id)
        return;
    if (level_depth(level))
        fprintf(writer->out, "'%" PRIu32, level_depth(level) + 1);
    if (map_get(&writer->namesakes, namesake_key(writer, id)) > 1)
        write_place(writer, id);
}

static void write_object(CallgrindWriter *writer, const char *key, ModuleId module)
{
    write_name(writer, key, TABLE_OBJECT, module,
               writer->profile->strings.items[writer->profile->modules.items[module].path]);
}

static void write_file(CallgrindWriter *writer, const char *key, StringId file)
{
    write_name(writer, key, TABLE_FILE, file, writer->profile->strings.items[file]);
}

static void write_caller(CallgrindWriter *writer, Level level)
{
    const Function *function = &writer->profile->functions.items[level_function(level)];

    write_object(writer, "ob", function->module);
    write_file(writer, "fl", function->file);
    write_level(writer, "fn", level);
}

/* callgrind_annotate takes its working folder off `fl=` but not `cfi=`, and then sees two files. */
static void write_callee(CallgrindWriter *writer, const Site *site)
{
    const Function *functions = writer->profile->functions.items;
    const Function *callee = &functions[level_function(site->callee)];

    write_object(writer, "cob", callee->module);
    if (callee->file != functions[level_function(site->level)].file)
        write_file(writer, "cfi", callee->file);
    write_level(writer, "cfn", site->callee);
}

static void write_costs(const CallgrindWriter *writer, const int64_t *costs)
{
    for (int i = 0; i < writer->event_count; i++)
        fprintf(writer->out, " %" PRId64, costs[writer->events[i]]);
}

/* Samples tell no count, and to callgrind_annotate the cost of zero calls is self cost. */
static void write_call(CallgrindWriter *writer, const Site *site, const int64_t *costs)
{
    int64_t calls = writer->calls_metric == NO_METRIC ? 0 : costs[writer->calls_metric];

    write_callee(writer, site);
    fprintf(writer->out, "\ncalls=%" PRId64 " %" PRIu32, MAX(calls, 1),
            writer->profile->functions.items[level_function(site->callee)].line);
}

static void write_sites(CallgrindWriter *writer, const CallSites *sites)
{
    int64_t totals[MOST_METRICS] = { 0 };

    for (size_t i = 0; i < sites->sites.count; i++) {
        const Site *site = &sites->sites.items[i];
        const int64_t *costs = sites->costs.items + site->costs;

        if (i == 0 || site->level != site[-1].level) {
            fputs(i ? "\n" : "", writer->out);
            write_caller(writer, site->level);
        }
        if (site->callee != NO_CALLEE)
            write_call(writer, site, costs);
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
    count_namesakes(&writer);

    CallSites sites = call_sites_of(writer.profile, writer.calls_metric);
    for (size_t i = 0; i < sites.costs.count; i++)
        positive &= sites.costs.items[i] >= 0;
    if (positive) {
        write_header(&writer);
        write_sites(&writer, &sites);
    }
    call_sites_free(&sites);
    for (int table = 0; table < NAME_TABLES; table++)
        map_free(&writer.numbers[table]);
    map_free(&writer.namesakes);
    return positive || refuse_negative("callgrind", err);
}
